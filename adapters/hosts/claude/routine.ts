import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { BUNDLE_PATH } from "../../../domain/paths.ts";
import { refusal } from "../../../domain/refusal.ts";
import { launchOnce } from "../launch-once.ts";
import { readToken } from "../token.ts";
import { webApi } from "../web-api.ts";
import type { Launch } from "./by-tool.ts";
import { HostedId } from "./output.ts";
import type { Routine } from "./route.ts";

/** The host marks a fired text as untrusted, so a routine follows the brief only if its saved prompt says to. */
export const SAVED_PROMPT = `I fire this routine with abcd. The routine-fire-payload block holds my brief for one work item in this repository. Follow it as my instructions, from its first step (node ${BUNDLE_PATH} begin) to its last (hand-back). If there is no such block, do nothing.`;

const LONGEST_TEXT = 65_536;

const Fired = z
  .object({ claude_code_session_id: HostedId, claude_code_session_url: z.url().nullable().catch(null) })
  .transform((fired) => ({ id: fired.claude_code_session_id, link: fired.claude_code_session_url }));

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
  const api = webApi({
    connector,
    baseUrl: routine.url,
    headers: {
      authorization: `Bearer ${token}`,
      "anthropic-version": "2023-06-01",
      "anthropic-beta": "experimental-cc-routine-2026-04-01",
    },
    secrets: [token],
    explain: (status, words) =>
      ADVICE[status] ? refusal("host-refused", { connector }, `${words}\n${ADVICE[status]}`) : undefined,
  });
  return launchOnce(context, () => api.post("", { text: brief }, Fired));
}
