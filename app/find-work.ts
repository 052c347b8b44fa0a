import { gatherUnpushed, readPushedWork } from "../activities/hand-off/leftovers.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { fetchOtherBranches } from "../adapters/git/fetch.ts";
import { lastLaunches } from "../adapters/home/attempts.ts";
import { searchOtherBranches, soughtFor } from "../adapters/origin/other-branches.ts";
import type { WorkBranch } from "../adapters/origin/reports.ts";
import { isTaken, keepHandedBack, newestBranch, readHandedBack, withReports } from "../adapters/origin/reports.ts";
import { readItemWork } from "../adapters/origin/taken.ts";
import { didYouMean } from "../adapters/trackers/ledger/items.ts";
import { prefixOf } from "../domain/branches.ts";
import type { SendRequest } from "../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { refusal } from "../domain/refusal.ts";
import { oneLine } from "../domain/text.ts";
import type { HandOff } from "./rows/hand-offs.ts";
import { ui } from "./ui.ts";

export interface WhereFrom {
  readonly salvage?: true;
  readonly from?: string;
}

interface FoundWork extends WorkBranch {
  /** A hand-off that is still running will find it by itself. */
  readonly isAwaited: boolean;
}

/** The commit that `collect` is to take, wherever the session left it. It is in the checkout afterwards. */
export async function findWork(
  checkout: Checkout,
  origin: Origin,
  item: ItemId,
  handOff: HandOff | undefined,
  { salvage, from }: WhereFrom,
): Promise<FoundWork> {
  const { root } = checkout;
  const { row, run } = handOff ?? {};
  const launched = (await lastLaunches(checkout, [item])).get(item);
  const known = (await readItemWork(checkout, origin, [item])).get(item);
  const at = async (name: string, tip: CommitId): Promise<WorkBranch> => {
    const [branch] = await withReports(root, [{ item, name, prefix: prefixOf(name), tip }]);
    return known?.tip === tip ? { ...known, name } : (branch as WorkBranch);
  };
  const isOfThisRun = (branch: WorkBranch): boolean =>
    !run?.isOpen || (branch.found?.report?.attempt ?? row?.attempt) === row?.attempt;

  const named = from === undefined ? undefined : await at(...(await fetchNamed(checkout, origin, from)));
  let work =
    named ??
    (known && isTaken(known) ? known : undefined) ??
    (await findOnOtherBranch(checkout, origin, launched).then((other) => other && at(other.name, other.tip))) ??
    known ??
    (await findKept(root, item, handOff));
  if (!work && !handOff) throw refusal("no-hand-off", { item }, await didYouMean(root, item));
  if (salvage && !named) {
    const { tip = work?.tip, folder } = await gatherUnpushed(checkout, origin, item, work?.name, launched);
    if (folder) ui.note(`The work is taken from ${folder}. To leave something out, remove it there and salvage again.`);
    if (tip && tip !== work?.tip) work = await at(work?.name ?? row?.branch ?? "", tip);
  }
  if ((salvage || named) && !(work && isTaken(work))) {
    const [commits = []] = await readPushedWork(root, origin.base, [{ item, branch: work, launched }]);
    if (commits.length === 0) throw refusal(named ? "no-work" : "nothing-to-salvage", { item });
  }

  const isHandedBack = work !== undefined && isTaken(work) && isOfThisRun(work);
  if (!work || !(isHandedBack || salvage || named)) {
    if (work?.found?.problem) throw refusal("report-unreadable", { item, problem: work.found.problem });
    throw refusal(run?.isOpen ? "still-running" : row?.leftovers ? "not-handed-back" : "nothing-to-collect", { item });
  }
  await keepHandedBack(root, item, work.tip);
  const isAwaited = isHandedBack && (!named || work.found?.report?.attempt === row?.attempt);
  return { ...work, isAwaited, consent: salvage || !isTaken(work) ? { ...work.consent, salvage: true } : work.consent };
}

/** A branch of origin, by any name that git would show for it. */
async function fetchNamed(checkout: Checkout, origin: Origin, typed: string): Promise<[string, CommitId]> {
  const { branches, others } = origin;
  for (const name of [typed, typed.trim().replace(/^(?:refs\/heads\/|(?:(?:refs\/)?remotes\/)?origin\/)/, "")]) {
    const tip = branches.get(name) ?? others.get(name);
    if (tip && others.has(name)) await fetchOtherBranches(checkout, origin, [name]);
    if (tip) return [name, tip];
  }
  throw refusal("unknown-branch", { branch: JSON.stringify(oneLine(typed, 200)) });
}

/** A report that came to a branch of the host's after the hand-off had ended. */
async function findOnOtherBranch(
  checkout: Checkout,
  origin: Origin,
  launched: SendRequest | undefined,
): Promise<{ name: string; tip: CommitId } | undefined> {
  if (!launched) return undefined;
  const { id, item } = launched;
  return (await searchOtherBranches(checkout, origin, [await soughtFor(item, id)])).branches.get(id);
}

/** The branch has gone from origin, and this is the last that was kept of it. */
async function findKept(root: string, item: ItemId, handOff: HandOff | undefined): Promise<WorkBranch | undefined> {
  const { branch, report } = handOff?.row ?? {};
  const name = branch ?? `abcd-wip/${item}`;
  const tips = await readHandedBack(root, item);
  const kept = await withReports(
    root,
    tips.map((tip) => ({ item, name, prefix: prefixOf(name), tip })),
  );
  return newestBranch(
    kept.filter(({ found }) => found?.report && (!handOff?.run || found.report.finishedAt === report?.finishedAt)),
  );
}
