import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { ForgeAddress } from "../../../domain/forge/records.ts";
import { ifRefused, type Refusal, refusal } from "../../../domain/refusal.ts";
import { utcSeconds } from "../../../domain/text.ts";
import type { Checkout } from "../../git/checkout.ts";
import { cancelSignal } from "../../system/scope.ts";
import { findGithubAddress } from "./address.ts";
import { type ApiCall, barePath, callApi, loginKey, noUsableAnswer, requestLine } from "./gh.ts";
import { type ApiResponse, complaintIn, contentOf, nextPageQuery, rateLimitWaitMs } from "./response.ts";

/**
 * One GitHub repository's REST API. A path is relative to /repos/owner/name ("" is the repository itself) unless it
 * starts with a slash. An empty body reaches the schema as undefined.
 */
export interface GithubApi extends ForgeAddress {
  get<T>(path: string, schema: z.ZodType<T>): Promise<T>;
  /** Every page. Past the page limit it refuses, and never gives a part as the whole. */
  list<T>(path: string, item: z.ZodType<T>): Promise<T[]>;
  /** After `forge-unreachable` the write may have happened. After any other refusal it has not. */
  send<T>(method: "POST" | "PATCH", path: string, body: unknown, schema: z.ZodType<T>): Promise<T>;
}

export const PAGE_SIZE = 100;
const MOST_PAGES = 50;

/** Answers that carry an ETag. Each use is checked with the forge, and a 304 costs nothing of the primary limit. */
const cachedAnswers = new LRUCache<string, ApiResponse>({
  max: 500,
  maxSize: 16_000_000,
  sizeCalculation: ({ body }) => body.length + 1,
});

/** Makes no network call. */
export async function openGithubApi(checkout: Checkout): Promise<GithubApi> {
  const address = await findGithubAddress(checkout);
  if (!address) throw refusal("no-forge", { source: "origin" });
  return githubApi(address);
}

export function githubApi({ host, repo }: ForgeAddress): GithubApi {
  const callTo = (method: ApiCall["method"], path: string): ApiCall => ({
    host,
    method,
    path: path.startsWith("/") ? path.slice(1) : `repos/${repo}${path && `/${path}`}`,
  });
  return {
    host,
    repo,
    async get(path, schema) {
      const call = callTo("GET", path);
      return parseContent(call, await getIfChanged(call), schema);
    },
    list: (path, item) => everyPage(callTo("GET", path), item),
    async send(method, path, body, schema) {
      const call = { ...callTo(method, path), body };
      return parseContent(call, await sendRequest(call), schema);
    },
  };
}

function cacheKey({ host, path }: ApiCall): string {
  return `${loginKey(host)} ${path}`;
}

async function getIfChanged(call: ApiCall): Promise<ApiResponse> {
  const known = cachedAnswers.get(cacheKey(call));
  const answer = await sendRequest({ ...call, etag: known?.headers.get("etag") });
  if (known && answer.status === 304) return known;
  if (answer.headers.has("etag")) cachedAnswers.set(cacheKey(call), answer);
  return answer;
}

async function everyPage<T>(first: ApiCall, item: z.ZodType<T>): Promise<T[]> {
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
    const page = parseContent(call, answer, z.array(item));
    items.push(...page);
    query = nextPageQuery(answer);
    // An ETag covers one page's body. A full last page stays "not modified" when a new page starts after it.
    if (query === undefined && page.length >= PAGE_SIZE) cachedAnswers.delete(cacheKey(call));
  }
  return items;
}

function parseContent<T>(call: ApiCall, answer: ApiResponse, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(contentOf(answer));
  if (parsed.success) return parsed.data;
  const firstIssue = new z.ZodError(parsed.error.issues.slice(0, 1));
  throw noUsableAnswer(call, `The answer is not what GitHub documents:\n${z.prettifyError(firstIssue)}`);
}

const SHORT_WAIT_MS = 10_000;
const MOST_TRIES = 3;
const MOST_LOGINS = 100;

/** When each rate-limited login may call again. GitHub bans one that keeps calling. */
const silentUntilMs = new LRUCache<string, number>({ max: MOST_LOGINS });

/**
 * Gives a 2xx or 304 answer, or refuses. It repeats a call only after a rate limit, which proves that nothing happened.
 */
export async function sendRequest(call: ApiCall): Promise<ApiResponse> {
  const login = loginKey(call.host);
  let detail: string | undefined;
  for (let tries = 0; ; tries++) {
    const untilMs = silentUntilMs.get(login) ?? 0;
    const waitMs = untilMs - Date.now();
    if (waitMs > SHORT_WAIT_MS || tries === MOST_TRIES) {
      const until = utcSeconds(new Date(Math.ceil(untilMs / 1000) * 1000));
      throw refusal("forge-rate-limited", { host: call.host, until }, detail).limitedUntil(until);
    }
    if (waitMs > 0) await sleep(waitMs, undefined, { signal: cancelSignal() });
    // Another call may have met a longer limit during the wait.
    if ((silentUntilMs.get(login) ?? 0) > untilMs) continue;

    const answer = await callApi(call);
    if (answer.status < 300 || answer.status === 304) return answer;
    const askedMs = rateLimitWaitMs(answer, Date.now());
    if (askedMs === undefined) throw refusalForStatus(call, answer);
    silentUntilMs.set(login, Math.max(Date.now() + askedMs, silentUntilMs.get(login) ?? 0));
    detail = complaintIn(answer);
  }
}

function refusalForStatus(call: ApiCall, answer: ApiResponse): Refusal {
  const { host } = call;
  const { status } = answer;
  const words = complaintIn(answer);
  if (status === 401) return refusal("forge-login", { host }, words);
  if (status === 404 || status === 410) return refusal("forge-not-found", { host, path: barePath(call) }, words);
  if (status === 408 || status >= 500) return noUsableAnswer(call, `HTTP ${status} ${words}`);
  return refusal("forge-refused", { host, request: requestLine(call), status }, words);
}

export const ifNotOnGithub = ifRefused("forge-not-found");
/** For `.catch`, where what this server lacks, or this token may not read, counts as absent. */
export const ifUnavailable = ifRefused("forge-not-found", "forge-refused");

/** The first pages of a list that may be longer than is worth reading. */
export async function firstPages<Entry>(count: number, read: (query: string) => Promise<Entry[]>): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (let page = 1; page <= count && entries.length === (page - 1) * PAGE_SIZE; page++)
    entries.push(...((await read(`per_page=${PAGE_SIZE}&page=${page}`).catch(ifUnavailable)) ?? []));
  return entries;
}
