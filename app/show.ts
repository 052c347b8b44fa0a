import type { Checkout } from "../adapters/git/checkout.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { fetchOrigin } from "../adapters/git/fetch.ts";
import { forkPoint, readPatch, resolveCommit } from "../adapters/git/history.ts";
import { lastLaunches, readAttempt } from "../adapters/home/attempts.ts";
import { logsOf, readJournal } from "../adapters/home/request-files.ts";
import { requestsFor } from "../adapters/home/requests.ts";
import { shipsOf } from "../adapters/home/ships.ts";
import { findFloor } from "../adapters/landing/floors.ts";
import { logTail } from "../adapters/system/files.ts";
import type { Progress } from "../domain/hand-off/progress.ts";
import { type AttemptSummary, attemptsOf } from "../domain/hand-off/row.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { REPORTS_FOLDER } from "../domain/paths.ts";
import { refusal } from "../domain/refusal.ts";
import type { ShipRun } from "../domain/ship/progress.ts";
import type { LocatedItem } from "./checkout.ts";
import { type HandOff, readHandOff } from "./rows/hand-offs.ts";
import { type AdvisedRow, detailedShip, type Ship, withAdvice } from "./rows/ships.ts";
import { onTemporal } from "./temporal.ts";

/** The work as a patch. `readable` leaves out the contents of binary files. */
export async function readDiff({
  checkout,
  item,
}: LocatedItem): Promise<WorkRange & { patch: Buffer; readable: Buffer }> {
  const range = await rangeOfWork(checkout, await readHandOff(checkout, item));
  if (!range) throw refusal("no-diff", { item });
  const read = (binary: boolean): Promise<Buffer> =>
    readPatch(checkout.root, range.base, range.commit, { without: REPORTS_FOLDER, binary });
  const [patch, readable] = await Promise.all([read(true), read(false)]);
  if (patch.length === 0) throw refusal("no-diff", { item });
  return { ...range, patch, readable };
}

export interface WorkRange {
  readonly base: CommitId;
  readonly commit: CommitId;
}

/** The landing branch where one was built here, and otherwise what the session has pushed. */
export async function rangeOfWork(
  checkout: Checkout,
  handOff: HandOff,
  origin?: Origin,
): Promise<WorkRange | undefined> {
  const work =
    (await builtWork(checkout.root, handOff)) ?? pushedWork(origin ?? (await fetchOrigin(checkout)), handOff);
  if (!work) return undefined;
  const { commit, defaultTip } = work;
  const floor = await findFloor(checkout, defaultTip, handOff.row.item, commit);
  return { base: floor?.commit ?? (await forkPoint(checkout.root, defaultTip, commit)), commit };
}

interface Work {
  readonly commit: CommitId;
  readonly defaultTip: CommitId;
}

/** With the default branch as it was then, so that the diff is the same after the work has landed. */
async function builtWork(root: string, { row, run, work }: HandOff): Promise<Work | undefined> {
  const built = run && row.landing && (await readAttempt(run.progress.request)).landing;
  if (!built || (work && work.tip !== built.commit) || !(await resolveCommit(root, built.commit))) return undefined;
  return { commit: built.commit, defaultTip: built.settingsAt };
}

function pushedWork({ base }: Origin, { remote, work }: HandOff): Work | undefined {
  const commit = work?.tip ?? remote?.tip;
  return commit && { commit, defaultTip: base };
}

/** The end of each log of the newest run, under its path. A whole log can be far too long for a terminal. */
export async function readLogs({ checkout, item }: LocatedItem): Promise<{ path: string; tail: string }[]> {
  const { row, run } = await readHandOff(checkout, item);
  const request = run?.progress.request ?? (await lastLaunches(checkout, [item])).get(item)?.id;
  const evidence = (await requestsFor([item], ["evidence"])).findLast(({ commit }) => commit === row.landing?.commit);
  const paths = (await Promise.all([request, evidence?.id].map((id) => (id ? logsOf(id) : [])))).flat();
  if (paths.length === 0) throw refusal("no-log", { item });
  return Promise.all(paths.map(async (path) => ({ path, tail: await logTail(path) })));
}

interface Story extends AdvisedRow {
  readonly attempts: AttemptSummary[];
  readonly report: string | undefined;
  readonly journal: string | undefined;
  readonly ship: Ship | null;
}

/** A hand-off's row, attempts, report and ship. */
export async function readStory({ checkout, item }: LocatedItem): Promise<Story> {
  const { row, run, remote } = await readHandOff(checkout, item);
  const report = remote?.found?.report;
  const hasHistory = run || (await shipsOf(checkout.originKey, item)).length > 0;
  const { runs, shipRun } = hasHistory ? await readHistory(checkout, item) : { runs: [], shipRun: undefined };
  return {
    ...(await withAdvice(checkout, row, run)),
    // The row is fresher than visibility, and knows of a late report and of a landing.
    attempts: attemptsOf([...runs, row]),
    report: report && report.finishedAt === row.report?.finishedAt ? report.body : undefined,
    journal: run && row.timeline.length > 0 ? await readJournal(run.progress.request) : undefined,
    ship: shipRun ? await detailedShip(shipRun) : null,
  };
}

function readHistory(checkout: Checkout, item: ItemId): Promise<{ runs: Progress[]; shipRun: ShipRun | undefined }> {
  return onTemporal(checkout, async (temporal) => ({
    runs: await temporal.everyRun(item),
    shipRun: await temporal.readOwnShip(item),
  }));
}
