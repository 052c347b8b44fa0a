import * as z from "zod";
import { BLAMES } from "../blame.ts";
import { CommitId, ItemId, RequestId } from "../ids.ts";
import { type Reason, reasonFor } from "../refusal.ts";
import { HandBackKind, ReportChannel, ReportState } from "../report.ts";
import { STATES } from "./states.ts";

export const Session = z.object({ id: z.string(), link: z.string().nullable() });
export type Session = z.infer<typeof Session>;

export const ReportSummary = z.object({
  state: ReportState,
  channel: ReportChannel,
  finishedAt: z.string(),
  summary: z.string(),
  kind: HandBackKind.optional(),
  blame: z.literal("host").optional(),
  retryAt: z.string().nullish(),
});
export type ReportSummary = z.infer<typeof ReportSummary>;

export const Landing = z.object({
  branch: z.string(),
  commit: CommitId,
  worktree: z.string(),
  receipt: z.string().nullable(),
});
export type Landing = z.infer<typeof Landing>;

export const StoredReason = z.object({
  code: z.string(),
  message: z.string(),
  fix: z.string(),
  blame: z.enum(BLAMES).optional(),
  retryAt: z.string().nullish(),
});

/** What one run of the hand-off workflow says of itself, in its memo and its `status` query. A stored format. */
export const Progress = z.object({
  request: RequestId,
  item: ItemId,
  title: z.string().nullable(),
  state: z.enum(STATES),
  reason: StoredReason.nullable(),
  connector: z.string().nullable(),
  attempt: z.string().nullable(),
  branch: z.string().nullable(),
  session: Session.nullable(),
  /** When the session first gave a sign of life. */
  startedAt: z.string().nullish(),
  report: ReportSummary.nullable(),
  /** The newest report that this run knew of. Another one on origin came later. */
  reportId: z.string().nullable(),
  /** What that report asks of the person. */
  needs: z.string().nullish(),
  landing: Landing.nullable(),
  deadline: z.string().nullable(),
  notes: z.array(z.string()),
  timeline: z.array(z.object({ state: z.enum(STATES), at: z.string() })),
  updatedAt: z.string(),
});
export type Progress = z.infer<typeof Progress>;

/** The last failure of something that the worker is still trying. */
export const OngoingFailure = z.object({
  request: RequestId,
  workflowId: z.string(),
  /** The step that failed, or else what the watcher could not look at. */
  source: z.string(),
  isStep: z.boolean(),
  /** With its detail. */
  reason: StoredReason,
});
export type OngoingFailure = z.infer<typeof OngoingFailure>;

export function whyStopped(item: ItemId, { blame, retryAt }: Pick<ReportSummary, "blame" | "retryAt">): Reason {
  const reason = reasonFor("session-stopped", { item });
  if (!blame) return reason;
  if (retryAt !== undefined) {
    const message = "The session was cut short by the host's rate limit, or because the plan's allowance is used up.";
    return {
      ...reason,
      blame,
      retryAt,
      message,
      fix: `Run \`abcd retry ${item}\` ${retryAt ? `after ${retryAt}` : "once the limit has ended"}.`,
    };
  }
  return {
    ...reason,
    blame,
    message: "The session's machine is not fit for work, or its model failed. Its report says what is wrong.",
    fix: `Read it with \`abcd show ${item}\`, mend the host's environment, then run \`abcd retry ${item}\`.`,
  };
}
