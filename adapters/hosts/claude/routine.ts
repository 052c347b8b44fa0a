import type { Response } from "undici";
import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { retryTime } from "../../../domain/host-limit.ts";
import { BUNDLE_PATH } from "../../../domain/paths.ts";
import { type Refusal, refusal } from "../../../domain/refusal.ts";
import { formatDuration, oneLine } from "../../../domain/text.ts";
import { journal } from "../../home/request-files.ts";
import { fetchWeb, webFault } from "../../system/web.ts";
import { jsonIn } from "../json.ts";
import { readToken } from "../token.ts";
import type { Launch } from "./by-tool.ts";
import { HostedId } from "./output.ts";
import type { Routine } from "./route.ts";

/** The host marks a fired text as untrusted, so a routine follows the brief only if its saved prompt says to. */
export const SAVED_PROMPT = `I fire this routine with abcd. The routine-fire-payload block holds my brief for one work item in this repository. Follow it as my instructions, from its first step (node ${BUNDLE_PATH} begin) to its last (hand-back). If there is no such block, do nothing.`;

const LONGEST_TEXT = 65_536;
const LONGEST_QUOTE = 1_000;
const TIMEOUT_MS = 60_000;

const Fired = z.object({ claude_code_session_id: HostedId, claude_code_session_url: z.url().nullable().catch(null) });
const Complaint = z.object({ error: z.object({ message: z.string() }) });

const ADVICE: Readonly<Record<number, string>> = {
  400: "Check that the routine is not paused.",
  403: "Check that this account may use routines.",
  404: "Check the routine's id in your settings.",
};

export async function fireRoutine(
  { connector, context, brief }: Launch,
  routine: Routine,
): Promise<Session | undefined> {
  if (brief.length > LONGEST_TEXT) throw refusal("brief-too-long", { connector, limit: `${LONGEST_TEXT} characters` });
  const token = await readToken(connector, routine.token, context.checkout.root);
  const unconfirmed = async (what: string): Promise<undefined> =>
    void (await journal(context.attempt, `No session was named: look at the routine's runs. ${what}`));
  const answer = await post(routine.url, token, brief).catch(webFault);
  if ("isUnsent" in answer) {
    const detail = `${new URL(routine.url).host}: ${answer.words}`;
    if (answer.isUnsent) throw refusal("host-unreachable", { connector }, detail);
    return unconfirmed(detail);
  }

  const { response, body } = answer;
  const fired = Fired.safeParse(jsonIn(body)).data;
  if (response.ok && fired) return { id: fired.claude_code_session_id, link: fired.claude_code_session_url };
  const message = Complaint.safeParse(jsonIn(body)).data?.error.message ?? body;
  const words = oneLine(`HTTP ${response.status} ${message.replaceAll(token, "<token>")}`, LONGEST_QUOTE);
  const refused = refusalFor(connector, response, words);
  if (refused) throw refused;
  return unconfirmed(words);
}

async function post(url: string, token: string, text: string): Promise<{ response: Response; body: string }> {
  const response = await fetchWeb(url, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "anthropic-version": "2023-06-01",
      "anthropic-beta": "experimental-cc-routine-2026-04-01",
      "content-type": "application/json",
    },
    body: JSON.stringify({ text }),
    // Following one would repeat the launch, and hand the token to another address.
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return { response, body: await response.text() };
}

/** Only a 4xx proves that nothing started. A timeout, a redirect or a server's fault can come after the session. */
function refusalFor(connector: string, { status, headers }: Response, words: string): Refusal | undefined {
  if (status < 400 || status >= 500 || status === 408) return undefined;
  if (status === 401) return refusal("host-token-refused", { connector }, words);
  if (status !== 429) return refusal("host-refused", { connector }, `${words}\n${ADVICE[status] ?? ""}`);
  const waitMs = Number(headers.get("retry-after")) * 1000;
  const when =
    waitMs > 0 && Number.isFinite(waitMs)
      ? `in ${formatDuration(waitMs)}`
      : "once the routine's allowance has been renewed";
  return refusal("host-rate-limited", { connector, when }, words).limitedUntil(
    retryTime(headers.get("retry-after") ?? "", new Date()),
  );
}
