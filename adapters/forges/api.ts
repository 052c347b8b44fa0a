import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { ForgeAddress } from "../../domain/forge/records.ts";
import { ifRefused, type Refusal, refusal } from "../../domain/refusal.ts";
import { utcSeconds } from "../../domain/text.ts";
import { cancelSignal } from "../system/scope.ts";
import { type ApiResponse, complaintIn, contentOf, rateLimitWaitMs } from "./response.ts";

export interface ApiCall {
  readonly method: "GET" | "POST" | "PATCH" | "PUT";
  /** From the API's root, with its query and no leading slash. */
  readonly path: string;
  readonly body?: unknown;
  readonly etag?: string;
}

/** How one forge's REST API is reached, for one repository. */
export interface ApiServer extends ForgeAddress {
  readonly title: string;
  /** From the API's root. */
  readonly repoPath: string;
  readonly page: { readonly parameter: string; readonly size: number };
  /** A sentence each, for the refusals: how to log in, how to see the account, and what shows that the forge is up. */
  readonly advice: { readonly logIn: string; readonly seeAccount: string; readonly tryAgain: string };
  /** Keeps what is remembered for one login from another's, since one worker serves shells with different tokens. */
  loginKey(): string;
  /** Makes one request, and gives the response whatever its status. */
  call(call: ApiCall): Promise<ApiResponse | { readonly problem: string }>;
  /** The query for the page after `query`'s, if there is one. `count` entries were on it, and `total` up to its end. */
  nextPage(answer: ApiResponse, read: { query: URLSearchParams; count: number; total: number }): string | undefined;
}

/**
 * One repository's REST API. A path is relative to the repository's own ("" is the repository itself) unless it
 * starts with a slash. An empty body reaches the schema as undefined.
 */
export interface ForgeApi extends ForgeAddress {
  loginKey(): string;
  get<T>(path: string, schema: z.ZodType<T>): Promise<T>;
  headersOf(path: string): Promise<ApiResponse["headers"]>;
  /** Every page. Past the limit it refuses, and never gives a part as the whole. */
  list<T>(path: string, item: z.ZodType<T>): Promise<T[]>;
  /** After `forge-unreachable` the write may have happened. After any other refusal it has not. */
  send<T>(method: "POST" | "PATCH" | "PUT", path: string, body: unknown, schema: z.ZodType<T>): Promise<T>;
}

const MOST_ENTRIES = 5_000;

/** Answers that carry an ETag. Each use is checked with the forge, and a 304 costs nothing of GitHub's primary limit. */
const cachedAnswers = new LRUCache<string, ApiResponse>({
  max: 500,
  maxSize: 16_000_000,
  sizeCalculation: ({ body }) => body.length + 1,
});

export function forgeApi(server: ApiServer): ForgeApi {
  const callTo = (method: ApiCall["method"], path: string): ApiCall => ({
    method,
    path: path.startsWith("/") ? path.slice(1) : `${server.repoPath}${path && `/${path}`}`,
  });
  return {
    host: server.host,
    repo: server.repo,
    loginKey: server.loginKey,
    async get(path, schema) {
      const call = callTo("GET", path);
      return parseContent(server, call, await getIfChanged(server, call), schema);
    },
    headersOf: async (path) => (await sendRequest(server, callTo("GET", path))).headers,
    list: (path, item) => everyPage(server, callTo("GET", path), item),
    async send(method, path, body, schema) {
      const call = { ...callTo(method, path), body };
      return parseContent(server, call, await sendRequest(server, call), schema);
    },
  };
}

function cacheKey(server: ApiServer, { path }: ApiCall): string {
  return `${server.loginKey()} ${path}`;
}

async function getIfChanged(server: ApiServer, call: ApiCall): Promise<ApiResponse> {
  const known = cachedAnswers.get(cacheKey(server, call));
  const answer = await sendRequest(server, { ...call, etag: known?.headers.get("etag") });
  if (known && answer.status === 304) return known;
  if (answer.headers.has("etag")) cachedAnswers.set(cacheKey(server, call), answer);
  return answer;
}

async function everyPage<T>(server: ApiServer, first: ApiCall, item: z.ZodType<T>): Promise<T[]> {
  const { parameter, size } = server.page;
  const [path, filters] = first.path.split("?");
  const items: T[] = [];
  let next: string | undefined = filters ?? "";
  for (let pages = 0; next !== undefined; pages++) {
    if (pages * size >= MOST_ENTRIES)
      throw refusal("forge-list-too-long", { host: server.host, path: barePath(first), limit: MOST_ENTRIES });
    const query: URLSearchParams = new URLSearchParams(next);
    query.set(parameter, String(size));
    const call = { ...first, path: `${path}?${query}` };
    const answer = await getIfChanged(server, call);
    const page = parseContent(server, call, answer, z.array(item));
    items.push(...page);
    next = server.nextPage(answer, { query, count: page.length, total: items.length });
    // An ETag covers one page's body. A full last page stays "not modified" when a new page starts after it.
    if (next === undefined && page.length >= size) cachedAnswers.delete(cacheKey(server, call));
  }
  return items;
}

function parseContent<T>(server: ApiServer, call: ApiCall, answer: ApiResponse, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(contentOf(answer));
  if (parsed.success) return parsed.data;
  const firstIssue = z.prettifyError(new z.ZodError(parsed.error.issues.slice(0, 1)));
  throw noUsableAnswer(server, call, `The answer is not what ${server.title} documents:\n${firstIssue}`);
}

const SHORT_WAIT_MS = 10_000;
const MOST_TRIES = 3;
const MOST_LOGINS = 100;

/** When each rate-limited login may call again. A forge bans one that keeps calling. */
const silentUntilMs = new LRUCache<string, number>({ max: MOST_LOGINS });

/**
 * Gives a 2xx or 304 answer, or refuses. It repeats a call only after a rate limit, which proves that nothing happened.
 */
async function sendRequest(server: ApiServer, call: ApiCall): Promise<ApiResponse> {
  const login = server.loginKey();
  let detail: string | undefined;
  for (let tries = 0; ; tries++) {
    const untilMs = silentUntilMs.get(login) ?? 0;
    const waitMs = untilMs - Date.now();
    if (waitMs > SHORT_WAIT_MS || tries === MOST_TRIES) {
      const until = utcSeconds(new Date(Math.ceil(untilMs / 1000) * 1000));
      throw refusal("forge-rate-limited", { host: server.host, until }, detail).limitedUntil(until);
    }
    if (waitMs > 0) await sleep(waitMs, undefined, { signal: cancelSignal() });
    // Another call may have met a longer limit during the wait.
    if ((silentUntilMs.get(login) ?? 0) > untilMs) continue;

    const answer = await server.call(call);
    if ("problem" in answer) throw noUsableAnswer(server, call, answer.problem);
    if (answer.status < 300 || answer.status === 304) return answer;
    const askedMs = rateLimitWaitMs(answer, Date.now());
    if (askedMs === undefined) throw refusalForStatus(server, call, answer);
    silentUntilMs.set(login, Math.max(Date.now() + askedMs, silentUntilMs.get(login) ?? 0));
    detail = complaintIn(answer);
  }
}

function refusalForStatus(server: ApiServer, call: ApiCall, answer: ApiResponse): Refusal {
  const { host, advice } = server;
  const { status } = answer;
  const words = complaintIn(answer);
  if (status === 401) return refusal("forge-login", { host, ...advice }, words);
  if (status === 404 || status === 410)
    return refusal("forge-not-found", { host, path: barePath(call), ...advice }, words);
  if (status === 408 || status >= 500) return noUsableAnswer(server, call, `HTTP ${status} ${words}`);
  return refusal("forge-refused", { host, request: requestLine(call), status, ...advice }, words);
}

function noUsableAnswer({ host, advice }: ApiServer, call: ApiCall, detail: string): Refusal {
  return refusal("forge-unreachable", { host, request: requestLine(call), ...advice }, detail);
}

/** The path as a message names it. */
function barePath({ path }: ApiCall): string {
  return `/${path.replace(/\?.*/, "")}`;
}

function requestLine(call: ApiCall): string {
  return `${call.method} ${barePath(call)}`;
}

export const ifNotOnForge = ifRefused("forge-not-found");
/** For `.catch`, where what this server lacks, or this token may not read, counts as absent. */
export const ifUnavailable = ifRefused("forge-not-found", "forge-refused");

/** A forge gives null, or nothing, for a text that was left empty. */
export const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? "");

export function isSameName(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}
