import * as z from "zod";
import { oneLine } from "../../domain/text.ts";

/** One HTTP response. Header names are in lower case. */
export interface ApiResponse {
  readonly status: number;
  readonly headers: ReadonlyMap<string, string>;
  readonly body: string;
}

const UNSTATED_WAIT_MS = 60_000;
const SHORTEST_WAIT_MS = 1_000;
// The primary limit is counted by the hour, so a longer wait is a faulty header.
const LONGEST_WAIT_MS = 3_600_000;
const LONGEST_COMPLAINT = 1_000;

const Complaint = z.object({
  // GitLab gives the faults of each field here.
  message: z.union([z.string(), z.union([z.array(z.json()), z.record(z.string(), z.json())]).transform(asJson)]),
  errors: z.array(z.union([z.string(), z.record(z.string(), z.unknown())])).catch([]),
});

function asJson(value: unknown): string {
  return JSON.stringify(value);
}

/** Reads what `gh api --include` and `glab api --include` print, after any warning. Undefined when no response came. */
export function parseResponse(output: string): ApiResponse | undefined {
  const [, status, head = "", body = ""] = /^HTTP\/[\d.]+ (\d{3})(.*?)\r?\n\r?\n(.*)/ms.exec(output) ?? [];
  if (!status) return undefined;
  const fields = [...head.matchAll(/^([\w-]+): *(.*)$/gm)];
  const headers = new Map(fields.map(([, name = "", value = ""]) => [name.toLowerCase(), value]));
  return { status: Number(status), headers, body };
}

/** The body's JSON. Undefined for an empty body, and the text itself where it is not JSON. */
export function contentOf({ body }: ApiResponse): unknown {
  try {
    return body.trim() === "" ? undefined : JSON.parse(body);
  } catch {
    return body;
  }
}

/** The forge's own words for a failure. A proxy's may be plain text. */
export function complaintIn(answer: ApiResponse): string {
  const { data } = Complaint.safeParse(contentOf(answer));
  if (!data) return oneLine(answer.body, LONGEST_COMPLAINT);
  const errors = data.errors.map((error) =>
    typeof error === "string" ? error : (error.message ?? Object.values(error).join(" ")),
  );
  return oneLine([data.message, ...errors].join(": "), LONGEST_COMPLAINT);
}

/** How long a rate limit asks for silence. Undefined when the answer is no rate limit. */
export function rateLimitWaitMs(answer: ApiResponse, nowMs: number): number | undefined {
  const { status, headers } = answer;
  if (status !== 403 && status !== 429) return undefined;
  const limit = (name: string): string | undefined =>
    headers.get(`x-ratelimit-${name}`) ?? headers.get(`ratelimit-${name}`);
  const isSpent = limit("remaining") === "0";
  const saysSo = status === 429 || /rate limit|abuse detection/i.test(complaintIn(answer));
  if (!headers.has("retry-after") && !isSpent && !saysSo) return undefined;
  // The reset time is on the forge's clock, which this machine's may not match.
  const forgeNowMs = Date.parse(headers.get("date") ?? "") || nowMs;
  const stated = [
    Number(headers.get("retry-after")) * 1000,
    Date.parse(headers.get("retry-after") ?? "") - forgeNowMs,
    isSpent ? Number(limit("reset")) * 1000 - forgeNowMs : Number.NaN,
  ].find(Number.isFinite);
  return Math.min(Math.max(stated ?? UNSTATED_WAIT_MS, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
}

/**
 * The query that asks for the next page. The rest of the link is dropped: it names the repository by number, where a
 * session's proxy knows it by name, and it could name another host.
 */
export function nextPageQuery({ headers }: ApiResponse): string | undefined {
  return /<[^>?]*\?([^>]*)>;\s*rel="next"/.exec(headers.get("link") ?? "")?.[1];
}
