import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { CommitId } from "../../domain/ids.ts";
import { type Checks, gateDigests, gatesNotRun, parseReceipt, renderReceipt } from "../../domain/receipt.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { forkPoint } from "../git/history.ts";
import { readProjectAt } from "../project/project.ts";
import { readText, writePrivate } from "../system/files.ts";

const FOLDER = "preflight-receipts";

export async function mintReceipt(root: string, commit: CommitId, checks: Checks): Promise<string> {
  const file = await writableLocalPath(root, FOLDER, commit);
  await writePrivate(
    file,
    renderReceipt(commit, await git(root, ["rev-parse", `${commit}^{tree}`]), checks, new Date()),
  );
  return file;
}

/** The latest run has the last word. */
export async function withdrawReceipt(root: string, commit: CommitId): Promise<void> {
  await rm(localPath(root, FOLDER, commit), { force: true });
}

/** For a commit that was made again with the same tree. */
export async function carryReceipt(root: string, from: CommitId, to: CommitId): Promise<void> {
  const text = await readText(localPath(root, FOLDER, from));
  if (text) await writePrivate(localPath(root, FOLDER, to), text.replace(from, to));
}

/** Whether the commit once passed the gates, whatever they are today. */
export function hasEverPassed(root: string, commit: CommitId): boolean {
  return existsSync(localPath(root, FOLDER, commit));
}

/** The digests of the gates that passed on the commit here; undefined if it has no receipt. `base` is the default branch's tip. */
export async function gatesPassed(
  root: string,
  commit: CommitId,
  base: CommitId,
): Promise<readonly string[] | undefined> {
  const receipt = parseReceipt((await readText(localPath(root, FOLDER, commit))) ?? "");
  if (receipt.commit !== commit) return undefined;
  if (receipt.tree) return receipt.gates;
  // Release 0.1.0 ran the gates of the default branch that it built the commit on.
  const builtOn = forkPoint(root, base, commit).then((fork) => readProjectAt(root, fork));
  return builtOn.then(
    ({ config }) => gateDigests(config),
    () => [],
  );
}

/** Whether each of these gates has passed on the commit here. */
export async function hasReceipt(root: string, commit: CommitId, base: CommitId, checks: Checks): Promise<boolean> {
  const passed = await gatesPassed(root, commit, base);
  return passed !== undefined && gatesNotRun(passed, checks).length === 0;
}
