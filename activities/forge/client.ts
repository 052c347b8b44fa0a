import { LRUCache } from "lru-cache";
import * as z from "zod";
import { type Answer, contentOf, nextPageQuery } from "../../domain/forge/answer.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { findForge } from "./address.ts";
import { barePath, type Call, loginKey, noUsableAnswer } from "./gh.ts";
import { request } from "./request.ts";

/**
 * One GitHub repository's REST API. A path is relative to /repos/owner/name ("" is the repository itself) unless it
 * starts with a slash. An empty body reaches the schema as undefined.
 */
export interface Forge {
  readonly host: string;
  /** `owner/name`. */
  readonly repo: string;
  get<T>(path: string, schema: z.ZodType<T>): Promise<T>;
  /** Every page. Past the page limit it refuses, and never gives a part as the whole. */
  list<T>(path: string, item: z.ZodType<T>): Promise<T[]>;
  /** After `forge-unreachable` the write may have happened. After any other refusal it has not. */
  send<T>(method: "POST" | "PATCH", path: string, body: unknown, schema: z.ZodType<T>): Promise<T>;
}

export const PAGE_SIZE = 100;
const MOST_PAGES = 50;

/** Answers that carry an ETag. Each use is checked with the forge, and a 304 costs nothing of the primary limit. */
const remembered = new LRUCache<string, Answer>({
  max: 500,
  maxSize: 16_000_000,
  sizeCalculation: ({ body }) => body.length + 1,
});

/** Makes no network call. */
export async function openForge(checkout: Checkout): Promise<Forge> {
  const { host, repo } = await findForge(checkout);
  const callTo = (method: Call["method"], path: string): Call => ({
    host,
    method,
    path: path.startsWith("/") ? path.slice(1) : `repos/${repo}${path && `/${path}`}`,
  });
  return {
    host,
    repo,
    async get(path, schema) {
      const call = callTo("GET", path);
      return checked(call, await getIfChanged(call), schema);
    },
    list: (path, item) => everyPage(callTo("GET", path), item),
    async send(method, path, body, schema) {
      const call = { ...callTo(method, path), body };
      return checked(call, await request(call), schema);
    },
  };
}

function cacheKey({ host, path }: Call): string {
  return `${loginKey(host)} ${path}`;
}

async function getIfChanged(call: Call): Promise<Answer> {
  const known = remembered.get(cacheKey(call));
  const answer = await request({ ...call, etag: known?.headers.get("etag") });
  if (known && answer.status === 304) return known;
  if (answer.headers.has("etag")) remembered.set(cacheKey(call), answer);
  return answer;
}

async function everyPage<T>(first: Call, item: z.ZodType<T>): Promise<T[]> {
  const [path, filters] = first.path.split("?");
  const items: T[] = [];
  let query: string | undefined = filters ?? "";
  for (let pages = 0; query !== undefined; pages++) {
    if (pages === MOST_PAGES) {
      throw refusal("forge-list-too-long", { host: first.host, path: barePath(first), limit: MOST_PAGES * PAGE_SIZE });
    }
    const parameters = new URLSearchParams(query);
    parameters.set("per_page", String(PAGE_SIZE));
    const call = { ...first, path: `${path}?${parameters}` };
    const answer = await getIfChanged(call);
    const page = checked(call, answer, z.array(item));
    items.push(...page);
    query = nextPageQuery(answer);
    // An ETag covers one page's body. A full last page stays "not modified" when a new page starts after it.
    if (query === undefined && page.length >= PAGE_SIZE) remembered.delete(cacheKey(call));
  }
  return items;
}

function checked<T>(call: Call, answer: Answer, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(contentOf(answer));
  if (parsed.success) return parsed.data;
  const firstIssue = new z.ZodError(parsed.error.issues.slice(0, 1));
  throw noUsableAnswer(call, `The answer is not what GitHub documents:\n${z.prettifyError(firstIssue)}`);
}
