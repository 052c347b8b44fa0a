import { accountOf, hasNews } from "../../activities/drain/summary.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { readTurn, readTurns } from "../../adapters/home/drains.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { scheduleFiles } from "../../adapters/home/schedules.ts";
import { type DrainProgress, resultsOf } from "../../domain/drain/progress.ts";
import { ALL_LAUNCHED, countGroups, type DrainSummary } from "../../domain/drain/summary.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { isLaunching } from "../../domain/hand-off/states.ts";
import type { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { utcSeconds } from "../../domain/text.ts";
import { totalOf } from "../../domain/usage.ts";
import type { DrainRun } from "../../workers/client/drains.ts";
import { readHandOffs, warnUnread } from "../rows/hand-offs.ts";
import { hasNoMoreToTake, readDrain } from "../rows/runs.ts";
import { readScheduleFacts } from "../rows/schedule.ts";
import { pollTemporal } from "../temporal.ts";
import { ui } from "../ui.ts";

const NO_DRAIN_YET: Omit<DrainSummary, "schedule"> = {
  state: "scheduled",
  reason: null,
  waiting: null,
  budget: null,
  sessions: 0,
  ...totalOf([]),
  loosened: [],
  counts: countGroups([]),
  issues: [],
  strays: [],
  allLaunched: false,
};

export async function summariseDrain(checkout: Checkout, wait: boolean): Promise<DrainSummary> {
  const first = await readDrain(checkout);
  const schedule = await readScheduleFacts(checkout);
  if (!first && schedule) return { ...NO_DRAIN_YET, schedule };
  if (!first) throw refusal("no-drain", { which: "drain" });
  const newest = wait ? await followDrain(checkout, first.progress) : first;
  const progress = (!newest.isOpen && (await earlierNews(newest.progress))) || newest.progress;
  // In this order, so that an issue which is taken meanwhile never counts as launched.
  const isLastTaken = await hasNoMoreToTake(progress);
  const turns = await readTurns(progress.request);
  const sent = [...resultsOf(turns)].flatMap(([id, { is }]) => (is === "sent" ? [id] : []));
  const { handOffs, unread } = await readHandOffs(checkout, undefined, sent);
  warnUnread(unread);
  const byItem = new Map(handOffs.map(({ row, run, work }) => [row.item, { row, run, isAccepted: work?.isAccepted }]));
  const account = await accountOf(progress, turns, byItem);
  const allLaunched =
    isLastTaken &&
    !account.issues.some(
      ({ id, group }) => group === "inProgress" && isLaunching(byItem.get(id)?.run?.progress.state ?? "checking"),
    );
  return { ...account, allLaunched, schedule };
}

/** A scheduled run that found nothing must not hide the one before it, which did the night's work. */
async function earlierNews(progress: DrainProgress): Promise<DrainProgress | undefined> {
  const request = await readRequest(progress.request);
  if (request?.kind !== "drain" || !request.schedule || hasNews(progress, await readTurns(request.id)))
    return undefined;
  const earlier = await scheduleFiles.read(request.schedule, "news");
  const began = earlier && (await readRequest(earlier.request))?.createdAt;
  if (began)
    ui.note(`The schedule's last run found nothing to take. This is the run of ${utcSeconds(new Date(began))}.`);
  return earlier;
}

async function followDrain(checkout: Checkout, { request, turns: first }: DrainProgress): Promise<DrainRun> {
  let turnsSaid = first;
  let before: readonly ItemId[] = [];
  let isLaunchedSaid = false;
  return pollTemporal(checkout, [], async (temporal) => {
    const run = await temporal.readOwnDrain();
    if (run?.progress.request !== request) throw refusal("no-drain", { which: "such drain any more" });
    const { running, state, turns } = run.progress;
    const stateOf = async (item: ItemId): Promise<Row["state"]> =>
      (await temporal.readOwnRun(item))?.progress.state ?? "checking";
    for (const item of before.filter((id) => !running.includes(id))) ui.note(`${item}: ${await stateOf(item)}`);
    for (const item of running.filter((id) => !before.includes(id))) ui.note(`${item}: taken`);
    before = running;
    if (!run.isOpen || state === "paused") return run;
    if (!isLaunchedSaid && running.length > 0 && (await hasNoMoreToTake(run.progress))) {
      isLaunchedSaid = !(await Promise.all(running.map(stateOf))).some(isLaunching);
      if (isLaunchedSaid) ui.note(ALL_LAUNCHED);
    }
    for (; turnsSaid < turns; turnsSaid++) {
      const taking = (await readTurn(request, turnsSaid))?.taking;
      if (taking && taking.is !== "sent") ui.note(`${taking.item}: ${taking.is}: ${taking.why.split("\n")[0]}`);
    }
    const { waiting } = run.progress;
    ui.status(
      `${waiting ? `Waiting out a rate limit until ${waiting.until}` : "Draining"}. Running: ${running.join(", ") || "nothing yet"}`,
    );
    return undefined;
  });
}
