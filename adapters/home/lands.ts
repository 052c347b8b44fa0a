import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import { CommitId, ItemId, type RequestId } from "../../domain/ids.ts";
import { LandVerdict } from "../../domain/land/progress.ts";
import { withLock } from "../system/lock.ts";
import { homePath } from "./home.ts";
import { stepFiles } from "./request-files.ts";

const LandPlan = z.object({
  base: CommitId,
  defaultBranch: z.string(),
  committer: z.object({ name: z.string(), email: z.string() }),
  signoff: z.boolean().optional(),
  /** The items that keep every rule, each with the tooling that it may change. */
  admitted: z.array(
    z.object({
      item: ItemId,
      tip: CommitId,
      approved: z.array(z.string()),
      /** Where its own commits begin, and the blockers that must be below it. */
      floor: CommitId.optional(),
      after: z.array(ItemId).optional(),
    }),
  ),
  setAside: z.array(LandVerdict),
});
export type LandPlan = z.infer<typeof LandPlan>;

const Layer = z.object({ item: ItemId, base: CommitId, commit: CommitId });
/** One item's commits in a stack: those after `base`, up to `commit`. */
export type Layer = z.infer<typeof Layer>;

/** Each is of the current round: a land plans and offers again when origin has moved under its push. */
export const landFiles = stepFiles({
  plan: LandPlan,
  gates: z.object({
    runs: z.int(),
    /** Why each tree that failed did so, with the end of the gate's log. */
    failures: z.record(z.string(), z.string()),
    notes: z.array(z.string()),
  }),
  offer: z.object({
    base: CommitId,
    /** Null where no item is left. */
    branch: z.string().nullable(),
    commit: CommitId,
    layers: z.array(Layer),
    verdicts: z.array(LandVerdict),
  }),
  push: z.object({
    /** The offered commit, and the same as it was signed. */
    offered: CommitId,
    head: CommitId,
    layers: z.array(Layer),
    /** Missing while the push is under way. */
    outcome: z
      .object({ refused: z.object({ reason: StoredReason, detail: z.string().optional() }).optional() })
      .optional(),
  }),
});

/** The clone in which a land's gates run, and the folder for their logs. They stay until `prune`. */
export function landFolders(clones: string, id: RequestId, run: number): { clone: string; logs: string } {
  return {
    clone: join(clones, "preflight", `land-${id}`),
    logs: join(clones, "preflight", `land-${id}-logs`, String(run)),
  };
}

/** One terminal at a time lands for an origin. `onWait` is told if another is at it. */
export async function withLandLock<Result>(
  originKey: string,
  work: () => Promise<Result>,
  onWait: () => void,
): Promise<Result> {
  const path = homePath(`land-${originKey}`);
  if (existsSync(`${path}.lock`)) onWait();
  return withLock(path, work, Infinity);
}
