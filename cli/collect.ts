import { fetchOrigin } from "../activities/git/fetch.ts";
import { readStep } from "../activities/hand-off/step-files.ts";
import { newestBranch, readWorkBranches } from "../activities/reports/branches.ts";
import type { CollectRequest } from "../domain/hand-off/request.ts";
import type { Run } from "../domain/hand-off/row.ts";
import type { CommitId } from "../domain/ids.ts";
import { refusal } from "../domain/refusal.ts";
import { hintHandBack } from "../workers/hand-offs.ts";
import { withTemporal } from "../workers/temporal.ts";
import { follow } from "./hand-offs/follow.ts";
import { locateItem } from "./hand-offs/item.ts";
import { awaitClosing } from "./hand-offs/open-run.ts";
import { detailedRow, readHandOff } from "./hand-offs/rows.ts";
import { start } from "./hand-offs/start.ts";
import { note, type Outcome } from "./output.ts";
import { adviceToShip } from "./ship/advice.ts";
import { requireNotShipping } from "./ship/read.ts";
import { describeHandOff, exitAtEnd } from "./views/hand-off.ts";

export async function run(typed: string, options: { allowToolingChanges?: true }): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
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

  const allowToolingChanges = options.allowToolingChanges === true && (await isAsRefused(before.run, branch.tip));
  const { title, session } = before.row;
  const draft = {
    kind: "collect",
    item,
    branch: branch.name,
    tip: branch.tip,
    title,
    session,
    allowToolingChanges,
  } as const;
  let request = await start<CollectRequest>(checkout, draft);
  if (!request) {
    note(`The hand-off of ${item} is still running, and will take up the report itself.`);
    await withTemporal(checkout, { say: note }, ({ client, place }) => hintHandBack(client, place, item));
    const { state, reason } = (await follow(checkout, item)).progress;
    if (state === "handed-back" || (allowToolingChanges && reason?.code === "tooling-changed"))
      request = await start<CollectRequest>(checkout, draft);
  }
  const row = await detailedRow(item, await follow(checkout, item, { request: request?.id }));
  return {
    json: row,
    text: describeHandOff(row, { next: (await adviceToShip(checkout, [row])).get(item) }),
    exit: exitAtEnd(row, false),
  };
}

/** The person approves the change that they were shown, and a session that is still alive can push another. */
async function isAsRefused(run: Run | undefined, tip: CommitId): Promise<boolean> {
  const refused = run?.progress.reason?.code === "tooling-changed" && (await readStep(run.progress.request, "report"));
  if (!refused || refused.tip === tip) return true;
  note("The branch has moved since its tooling change was shown, so the approval does not cover it.");
  return false;
}
