import type { Response } from "undici";
import * as z from "zod";
import { limitIn, retryTime } from "../../domain/host-limit.ts";
import { type Refusal, refusal } from "../../domain/refusal.ts";
import { formatDuration, oneLine } from "../../domain/text.ts";
import { fetchWeb, webFault } from "../system/web.ts";
import { jsonIn } from "./json.ts";

// A host's JSON API. No call is ever repeated, as the makers' own clients would repeat a launch.

/** A key goes to this address, so it is a personal setting and never the repository's. */
export const BaseUrl = z
  .url({ abort: true })
  .regex(
    /^(https:\/\/[^/@?#]+|http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?)(\/[^?#]*)?$/,
    "expected https, or http on loopback, with no login and no query",
  )
  .transform((url) => url.replace(/\/+$/, ""));

interface WebApiSettings {
  readonly connector: string;
  readonly baseUrl: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Never quoted, even where the host repeats them. */
  readonly secrets: readonly string[];
  /** The host's own meaning of a 4xx, where it has one. */
  readonly explain?: (status: number, words: string) => Error | undefined;
}

/** A call refuses only where the host has certainly done nothing. After any other error it may have. */
export interface WebApi {
  get<T>(path: string, schema: z.ZodType<T>): Promise<T>;
  post<T>(path: string, body: object, schema: z.ZodType<T>): Promise<T>;
}

const TIMEOUT_MS = 60_000;
const LONGEST_QUOTE = 1_000;

const Words = z.object({ message: z.string(), code: z.string().catch("") });
const Complaint = z.union([z.object({ error: Words }).transform(({ error }) => error), Words]);

export function webApi({ connector, baseUrl, headers, secrets, explain }: WebApiSettings): WebApi {
  async function exchange(path: string, body: object | undefined): Promise<{ response: Response; text: string }> {
    const response = await fetchWeb(baseUrl + path, {
      method: body ? "POST" : "GET",
      headers: { ...headers, ...(body && { "content-type": "application/json" }) },
      body: JSON.stringify(body),
      // Following one would repeat the call, and hand the key to another address.
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { response, text: await response.text() };
  }

  async function call<T>(path: string, body: object | undefined, schema: z.ZodType<T>): Promise<T> {
    const answer = await exchange(path, body).catch(webFault);
    if ("isUnsent" in answer) {
      const detail = `${new URL(baseUrl).host}: ${answer.words}`;
      throw answer.isUnsent ? refusal("host-unreachable", { connector }, detail) : new Error(detail);
    }
    const { response, text } = answer;
    const { ok, status } = response;
    const parsed = ok ? schema.safeParse(jsonIn(text)) : undefined;
    if (parsed?.success) return parsed.data;

    const { code = "", message = text } = Complaint.safeParse(jsonIn(text)).data ?? {};
    const masked = secrets.reduce((rest, secret) => rest.replaceAll(secret, "<token>"), `${code} ${message}`);
    const words = oneLine(`HTTP ${status} ${masked}`, LONGEST_QUOTE);
    // A timeout, a redirect or a server's fault can come after the work is done.
    if (status < 400 || status >= 500 || status === 408) throw new Error(words);
    throw explain?.(status, words) ?? refusalFor(connector, response, words);
  }
  return { get: (path, schema) => call(path, undefined, schema), post: call };
}

function refusalFor(connector: string, { status, headers }: Response, words: string): Refusal {
  if (status === 401) return refusal("host-token-refused", { connector }, words);
  const now = new Date();
  const named = limitIn(words, now);
  if (named === undefined && status !== 402) return refusal("host-refused", { connector }, words);
  const retryAt = retryTime(headers.get("retry-after") ?? "", now) ?? named ?? null;
  const waitMs = Date.parse(retryAt ?? "") - now.getTime();
  const when =
    waitMs > 0 ? `in ${formatDuration(waitMs)}` : "once its allowance has been renewed, or its plan paid for";
  return refusal("host-rate-limited", { connector, when }, words).limitedUntil(retryAt);
}
