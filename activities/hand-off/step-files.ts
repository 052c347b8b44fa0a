import * as z from "zod";
import { Session, StoredReason } from "../../domain/hand-off/progress.ts";
import { CommitId, RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { HandBackKind } from "../../domain/report.ts";
import { requestPath } from "../home/requests.ts";
import { readStored, writeStored } from "../system/files.ts";

/**
 * What each step leaves in the request's folder for the later ones. They read it from there, never from their
 * arguments, because anyone who can reach Temporal can choose an activity's arguments.
 */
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
  }),
  reservation: z.object({ commit: CommitId }),
  launch: z.object({
    startedAt: z.string(),
    session: Session.optional(),
    refused: z.object({ reason: StoredReason, detail: z.string().optional() }).optional(),
  }),
  report: z.object({ branch: z.string(), tip: CommitId.optional(), kind: HandBackKind.optional() }),
  landing: z.object({
    settingsAt: CommitId,
    base: CommitId,
    commit: CommitId,
    worktree: z.string(),
    clones: z.string(),
  }),
  next: z.object({ request: RequestId }),
  cancel: z.object({ askedAt: z.string() }),
};

type Step = keyof typeof STEP_FILES;
export type StepFile<Name extends Step> = z.infer<(typeof STEP_FILES)[Name]>;

export function stepPath(id: RequestId, step: Step): string {
  return requestPath(id, `${step}.json`);
}

export async function readStep<Name extends Step>(id: RequestId, step: Name): Promise<StepFile<Name> | undefined> {
  return readStored(stepPath(id, step), STEP_FILES[step] as z.ZodType as z.ZodType<StepFile<Name>>);
}

/** Refuses a step that is asked for before the one it follows has run. */
export async function requireStep<Name extends Step>(id: RequestId, step: Name): Promise<StepFile<Name>> {
  const file = await readStep(id, step);
  if (!file) throw refusal("not-authorised", {});
  return file;
}

export async function writeStep<Name extends Step>(id: RequestId, step: Name, file: StepFile<Name>): Promise<void> {
  await writeStored(stepPath(id, step), file);
}
