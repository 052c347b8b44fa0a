import { fetchOrigin } from "../adapters/git/fetch.ts";
import { readAttempt } from "../adapters/home/attempts.ts";
import { newestBranch, readWorkBranches } from "../adapters/origin/reports.ts";
import { recordEnding } from "../adapters/origin/reservations.ts";
import type { CollectRequest } from "../domain/hand-off/request.ts";
import type { Run } from "../domain/hand-off/row.ts";
import type { CommitId } from "../domain/ids.ts";
import { refusal } from "../domain/refusal.ts";
import { hintHandBack } from "../workers/client/hand-offs.ts";
import type { LocatedItem } from "./checkout.ts";
import { awaitClosing, followHandOff } from "./follow.ts";
import { followedRow, readHandOff } from "./rows/hand-offs.ts";
import { type AdvisedRow, requireNotShipping, withAdvice } from "./rows/ships.ts";
import { startRequest } from "./send.ts";
import { onTemporal } from "./temporal.ts";
import { ui } from "./ui.ts";

export async function collectItem(
  { checkout, item }: LocatedItem,
  options: { allowToolingChanges?: true },
): Promise<AdvisedRow> {
  await requireNotShipping(checkout, item);
  await awaitClosing(checkout, item);
  const before = await readHandOff(checkout, item);
  if (before.row.state === "landed") throw refusal("already-landed", { item });
  const branch = newestBranch(await readWorkBranches(checkout.root, await fetchOrigin(checkout), [item]));
  if (branch?.found?.problem) throw refusal("report-unreadable", { item, problem: branch.found.problem });
  const report = branch?.found?.report;
  const isOfThisRun = !before.run?.isOpen || (report?.attempt ?? before.row.attempt) === before.row.attempt;
  if (!branch || report?.state !== "handed-back" || !isOfThisRun)
    throw refusal(before.run?.isOpen ? "still-running" : "nothing-to-collect", { item });

  const allowToolingChanges =
    options.allowToolingChanges === true && (await isTipThatWasRefused(before.run, branch.tip));
  if (before.row.state === "dropped") await recordEnding(checkout, item, undefined);
  const { title, session } = before.row;
  const work = { item, branch: branch.name, tip: branch.tip };
  const draft = { kind: "collect", ...work, title, session, allowToolingChanges } as const;
  let request = await startRequest<CollectRequest>(checkout, draft);
  if (!request) {
    ui.note(`The hand-off of ${item} is still running, and will take up the report itself.`);
    await onTemporal(checkout, (temporal) => hintHandBack(temporal, item));
    const { state, reason } = (await followHandOff(checkout, item)).progress;
    if (state === "handed-back" || (allowToolingChanges && reason?.code === "tooling-changed"))
      request = await startRequest<CollectRequest>(checkout, draft);
  }
  const row = await followedRow(checkout, await followHandOff(checkout, item, { request: request?.id }));
  return withAdvice(checkout, row);
}

/** The person approves the change that they were shown, and a session that is still alive can push another. */
async function isTipThatWasRefused(run: Run | undefined, tip: CommitId): Promise<boolean> {
  const refused = run?.progress.reason?.code === "tooling-changed" && (await readAttempt(run.progress.request)).report;
  if (!refused || refused.tip === tip) return true;
  ui.note("The branch has moved since its tooling change was shown, so the approval does not cover it.");
  return false;
}
