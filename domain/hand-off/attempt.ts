import * as z from "zod";
import { CommitId, RequestId } from "../ids.ts";
import { HandBackKind } from "../report.ts";
import { Usage } from "../usage.ts";
import { Progress, Session, StoredReason } from "./progress.ts";

/** What each step of a hand-off leaves for the later ones. Each is a file of its own, and a stored format. */
export const ATTEMPT_FILES = {
  plan: z.object({
    base: CommitId,
    defaultBranch: z.string(),
    clones: z.string(),
    connector: z.string(),
    branch: z.string(),
    title: z.string(),
    source: z.union([
      z.object({ quoted: z.string() }),
      z.object({ path: z.string(), specPath: z.string().optional() }),
    ]),
    record: z.string().optional(),
    footprint: z.array(z.string()),
    priorReport: z.string().nullable(),
    trackingIssue: z.int().nullable(),
    pollMs: z.number(),
    deadlineMs: z.number(),
    collect: z.enum(["auto", "manual"]),
    /** The first characters of the tip of each branch that is not abcd's. A report can only be on a newer one. */
    otherTips: z.array(z.string()).optional(),
    /** For the brief of an item that is sent again, and not retried. */
    earlierAttempt: z.string().optional(),
  }),
  reservation: z.object({ commit: CommitId }),
  launch: z.object({
    startedAt: z.string(),
    session: Session.optional(),
    /** The launch named no session, and this one was found later. */
    isFoundLate: z.boolean().optional(),
    refused: z.object({ reason: StoredReason, detail: z.string().optional() }).optional(),
  }),
  start: z.object({ at: z.string() }),
  report: z.object({
    branch: z.string(),
    tip: CommitId.optional(),
    kind: HandBackKind.optional(),
    base: CommitId.optional(),
    attempt: RequestId.optional(),
    /** It says that a rate limit or a spent plan stopped the session. */
    isLimited: z.boolean().optional(),
  }),
  landing: z.object({
    settingsAt: CommitId,
    base: CommitId,
    /** The work of its blockers, where it is built on theirs. */
    floor: CommitId.optional(),
    commit: CommitId,
    worktree: z.string(),
    clones: z.string(),
    /** The local branch that names the commit until it has passed. */
    branch: z.string().optional(),
    notes: z.array(z.string()).optional(),
    /** The person's tip of the landing branch that the commit supersedes, and the session's commits whose work it holds. */
    replaces: CommitId.optional(),
    taken: z.array(z.object({ commit: CommitId })).optional(),
  }),
  /** The host's latest word, so it is written again until it is final. */
  usage: Usage.extend({ isFinal: z.boolean() }),
  /** What the workflow last heard keeps the session from going on, so it is written again too. */
  holdUp: z.object({ code: z.string().optional() }),
  /** The hand-off waits for its session no longer. */
  closed: z.object({ at: z.string() }),
  /** What the person was last told. */
  progress: Progress,
  next: z.object({ request: RequestId }),
  cancel: z.object({ askedAt: z.string() }),
};

export type AttemptFiles = { [Name in keyof typeof ATTEMPT_FILES]: z.infer<(typeof ATTEMPT_FILES)[Name]> };

type StepName = "plan" | "reservation" | "launch" | "report" | "landing";
type Sent = "plan" | "reservation" | "launch";
type Stage<Name, Has extends StepName> = { readonly stage: Name } & Pick<AttemptFiles, Has> & {
    [Lacks in Exclude<StepName, Has>]?: undefined;
  };

/** How far one request has got. `abcd collect` starts at the report, so it has none of a send's earlier files. */
export type Attempt =
  | Stage<"requested", never>
  | Stage<"checked", "plan">
  | Stage<"reserved", "plan" | "reservation">
  | Stage<"launched", Sent>
  | Stage<"reported", Sent | "report">
  | Stage<"reported", "report">
  | Stage<"collected", Sent | "report" | "landing">
  | Stage<"collected", "report" | "landing">;

/** An attempt that has got at least as far as this file. */
export type AttemptWith<Name extends StepName> = Extract<Attempt, Record<Name, object>>;

export function attemptFrom({ plan, reservation, launch, report, landing }: Partial<AttemptFiles>): Attempt {
  const sent = plan && reservation && launch && { plan, reservation, launch };
  if (report && landing)
    return sent ? { stage: "collected", ...sent, report, landing } : { stage: "collected", report, landing };
  if (report) return sent ? { stage: "reported", ...sent, report } : { stage: "reported", report };
  if (sent) return { stage: "launched", ...sent };
  if (plan) return reservation ? { stage: "reserved", plan, reservation } : { stage: "checked", plan };
  return { stage: "requested" };
}

/** Whether it started a session, or may have. */
export function hasSession(attempt: Attempt): attempt is AttemptWith<"launch"> {
  return attempt.launch !== undefined && !attempt.launch.refused;
}

export function isPastDeadline({ plan, launch }: AttemptWith<"launch">, now: Date): boolean {
  return now.getTime() >= Date.parse(launch.startedAt) + plan.deadlineMs;
}
