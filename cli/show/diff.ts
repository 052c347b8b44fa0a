import { isUtf8 } from "node:buffer";
import type { Checkout } from "../../activities/git/checkout.ts";
import { fetchOrigin } from "../../activities/git/fetch.ts";
import { forkPoint, resolveCommit } from "../../activities/git/history.ts";
import { readPatch } from "../../activities/git/patch.ts";
import { readStep } from "../../activities/hand-off/step-files.ts";
import type { CommitId } from "../../domain/ids.ts";
import { REPORTS_FOLDER } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import type { HandOff } from "../hand-offs/rows.ts";
import type { Outcome } from "../output.ts";

/** The work as a patch: the landing commit's where one was built here, and otherwise what the session has pushed. */
export async function showDiff(checkout: Checkout, handOff: HandOff): Promise<Outcome> {
  const { root } = checkout;
  const { item } = handOff.row;
  const work = (await builtWork(root, handOff)) ?? (await pushedWork(checkout, handOff));
  if (!work) throw refusal("no-diff", { item });
  const { commit } = work;
  const base = await forkPoint(root, work.defaultTip, commit);
  const read = (binary: boolean): Promise<Buffer> => readPatch(root, base, commit, { without: REPORTS_FOLDER, binary });
  const [patch, readable] = await Promise.all([read(true), read(false)]);
  if (patch.length === 0) throw refusal("no-diff", { item });
  // A JSON string cannot hold other bytes.
  const diffBase64 = isUtf8(patch) ? null : patch.toString("base64");
  return { json: { item, base, commit, diff: patch.toString(), diffBase64 }, text: readable.toString(), piped: patch };
}

interface Work {
  readonly commit: CommitId;
  readonly defaultTip: CommitId;
}

/** With the default branch as it was then, so that the diff is the same after the work has landed. */
async function builtWork(root: string, { row, run }: HandOff): Promise<Work | undefined> {
  const built = run && row.landing && (await readStep(run.progress.request, "landing"));
  if (!built || !(await resolveCommit(root, built.commit))) return undefined;
  return { commit: built.commit, defaultTip: built.settingsAt };
}

async function pushedWork(checkout: Checkout, { row }: HandOff): Promise<Work | undefined> {
  const { base, branches } = await fetchOrigin(checkout);
  const commit = branches.get(row.branch ?? "");
  return commit && { commit, defaultTip: base };
}
