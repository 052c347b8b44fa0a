import * as z from "zod";
import { Session, StoredReason } from "../../domain/hand-off/progress.ts";
import { CommitId, RequestId } from "../../domain/ids.ts";
import { HandBackKind } from "../../domain/report.ts";
import { stepFiles } from "../home/step-files.ts";

const STEP_FILES = {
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
    /** For the brief of an item that is sent again, and not retried. */
    earlierAttempt: z.string().optional(),
  }),
  reservation: z.object({ commit: CommitId }),
  launch: z.object({
    startedAt: z.string(),
    session: Session.optional(),
    refused: z.object({ reason: StoredReason, detail: z.string().optional() }).optional(),
  }),
  report: z.object({
    branch: z.string(),
    tip: CommitId.optional(),
    kind: HandBackKind.optional(),
    base: CommitId.optional(),
    attempt: RequestId.optional(),
  }),
  landing: z.object({
    settingsAt: CommitId,
    base: CommitId,
    commit: CommitId,
    worktree: z.string(),
    clones: z.string() /** The local branch that names the commit until it has passed. */,
    branch: z.string().optional(),
    notes: z.array(z.string()).optional(),
  }),
  next: z.object({ request: RequestId }),
  cancel: z.object({ askedAt: z.string() }),
};

export type StepFile<Name extends keyof typeof STEP_FILES> = z.infer<(typeof STEP_FILES)[Name]>;

export const { stepPath, readStep, requireStep, writeStep } = stepFiles(STEP_FILES);
