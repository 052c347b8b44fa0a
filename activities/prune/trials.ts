import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { git } from "../git/git.ts";
import { resolveCommit } from "../git/history.ts";
import { homePath } from "../home/home.ts";
import { ifMissing, namesIn, readText } from "../system/files.ts";
import { deliveredPath, trialBranch } from "../try/deliver.ts";
import { readTrial, type Trial } from "../try/trial.ts";
import type { ItemRequest } from "./folders.ts";

/** One that is still being set up has no record yet, and is left out. */
export async function listTrials(): Promise<Trial[]> {
  const trials = await Promise.all(
    (await namesIn(homePath("try"))).map((name) => readTrial(name).catch(() => undefined)),
  );
  return trials.flatMap((trial) => trial ?? []);
}

export function isOfTrial({ checkout }: ItemRequest, { name }: Trial): boolean {
  // By its end, since git names the checkout through no symbolic link.
  return checkout.endsWith(join("try", name, "checkout"));
}

/** Why the trial may be the only copy of some work; null once a branch of the repository at `root` has all of it. */
export async function whyUnfetched(
  trial: Trial,
  requests: readonly ItemRequest[],
  root: string,
): Promise<string | null> {
  const result = await resolveCommit(trial.root, `refs/heads/${trialBranch(trial)}`).catch(() => undefined);
  const isElsewhere = root !== (await realpath(trial.root).catch(ifMissing));
  const isFetched =
    result &&
    isElsewhere &&
    (await resolveCommit(root, result)) &&
    (await git(root, ["for-each-ref", "--count=1", `--contains=${result}`, "refs/heads", "refs/remotes"]));
  if (!isFetched) return "no branch of this repository has its result";
  const deliveredAt = (await readText(deliveredPath(trial))) ?? "";
  if (requests.some(({ createdAt }) => createdAt > deliveredAt)) return "it has an attempt newer than its result";
  return (await git(trial.root, ["status", "--porcelain"])) === "" ? null : "its checkout has uncommitted changes";
}
