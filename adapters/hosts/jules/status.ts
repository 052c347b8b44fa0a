import * as z from "zod";
import { limitIn } from "../../../domain/host-limit.ts";
import type { SessionStatus } from "../host.ts";
import type { WebApi } from "../web-api.ts";

const Text = z.string().catch("");
const Outputs = z
  .array(
    z.object({
      changeSet: z
        .object({
          gitPatch: z.object({ unidiffPatch: Text, baseCommitId: Text, suggestedCommitMessage: Text }).optional(),
        })
        .optional(),
    }),
  )
  .default([]);
const SessionState = z.object({ state: Text, outputs: Outputs });
const Activity = z.object({
  agentMessaged: z.object({ agentMessage: Text }).optional(),
  sessionFailed: z.object({ reason: Text }).optional(),
  artifacts: Outputs,
});

const AT_WORK: Readonly<Record<string, SessionStatus["state"]>> = {
  QUEUED: "queued",
  PLANNING: "running",
  IN_PROGRESS: "running",
};
const WAITS: Readonly<Record<string, string>> = {
  AWAITING_PLAN_APPROVAL: "Jules waits for you to approve its plan.",
  AWAITING_USER_FEEDBACK: "Jules waits for your answer.",
  PAUSED: "The session is paused. Resume it.",
};
const MOST_PAGES = 50;

/** Every entry of a list, under its key in each page. */
export async function listAll<Entry>(api: WebApi, path: string, entry: z.ZodType<Entry>): Promise<Entry[]> {
  const Page = z.looseObject({ nextPageToken: Text });
  const entries: Entry[] = [];
  let query = "";
  for (let pages = 0; pages < MOST_PAGES && (pages === 0 || query); pages++) {
    const page = await api.get(`${path}?pageSize=100${query}`, Page);
    entries.push(...z.array(entry).parse(page[path.slice(path.lastIndexOf("/") + 1)] ?? []));
    query = page.nextPageToken && `&pageToken=${encodeURIComponent(page.nextPageToken)}`;
  }
  return entries;
}

export async function readStatus(api: WebApi, id: string): Promise<SessionStatus> {
  const { state, outputs } = await api.get(`/sessions/${id}`, SessionState);
  const hasEnded = state === "COMPLETED" || state === "FAILED";
  if (!hasEnded && !WAITS[state]) return { state: AT_WORK[state] ?? "unknown" };

  const activities = await listAll(api, `/sessions/${id}/activities`, Activity);
  const words = activities.findLast((each) => each.agentMessaged)?.agentMessaged?.agentMessage;
  if (!hasEnded) return { state: "waiting", detail: [WAITS[state], words].filter(Boolean).join("\n") };

  const failure =
    state === "FAILED" ? (activities.findLast((each) => each.sessionFailed)?.sessionFailed?.reason ?? "") : undefined;
  // Each patch holds all the changes so far.
  const patch = [...activities.flatMap(({ artifacts }) => artifacts), ...outputs].findLast(
    ({ changeSet }) => changeSet?.gitPatch,
  )?.changeSet?.gitPatch;
  return {
    state: "ended",
    isFinished: failure === undefined,
    detail:
      [failure !== undefined && `The session failed. ${failure}`, words].filter(Boolean).join("\n") ||
      "Jules has finished.",
    retryAt: limitIn(failure ?? "", new Date()),
    work: patch?.unidiffPatch.trim()
      ? {
          patch: patch.unidiffPatch,
          base: patch.baseCommitId || undefined,
          message: patch.suggestedCommitMessage,
          assistedBy: "Google:Jules",
        }
      : undefined,
  };
}
