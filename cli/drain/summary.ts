import { lastTurns, limitReached, readSurvey, readTurn, readTurns, takingsOf } from "../../activities/drain/records.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { readRequest } from "../../activities/home/requests.ts";
import type { DrainProgress } from "../../domain/drain/progress.ts";
import { countGroups, summaryEntry, whyUnreached } from "../../domain/drain/summary.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { isLaunching } from "../../domain/hand-off/states.ts";
import type { ItemId } from "../../domain/ids.ts";
import { exitCodeOf, refusal } from "../../domain/refusal.ts";
import { type DrainRun, ownDrain } from "../../workers/drains.ts";
import { ownRun } from "../../workers/hand-offs.ts";
import { pollTemporal } from "../hand-offs/poll.ts";
import { readHandOffs, warnUnread } from "../hand-offs/rows.ts";
import { live, note, type Outcome } from "../output.ts";
import { ALL_LAUNCHED, describeDrain } from "../views/drain.ts";
import { hasNoMoreToTake, readDrain } from "./state.ts";

export async function summarise(checkout: Checkout, wait: boolean): Promise<Outcome> {
  const first = await readDrain(checkout);
  if (!first) throw refusal("no-drain", { which: "drain" });
  const { progress } = wait ? await followDrain(checkout, first.progress) : first;
  const { request, state, reason, running } = progress;
  // In this order, so that an issue which is taken meanwhile never counts as launched.
  const isLastTaken = await hasNoMoreToTake(progress);
  const turns = await readTurns(request);
  const takings = takingsOf(turns);
  const sent = [...takings].flatMap(([id, { is }]) => (is === "sent" ? [id] : []));
  const [{ loosened, dispositions, strays = [] }, asked, listing] = await Promise.all([
    readSurvey(request),
    readRequest(request),
    readHandOffs(checkout, undefined, sent),
  ]);
  warnUnread(listing.unread);
  const handOffs = new Map(listing.handOffs.map((handOff) => [handOff.row.item, handOff]));
  const isLive = (id: ItemId): boolean => running.includes(id) && state !== "stopped";
  const unreached = whyUnreached(progress, asked?.kind === "drain" ? limitReached(asked, turns) : undefined);
  const latest = lastTurns(turns);
  const issues = dispositions.map((disposition) => {
    const { id } = disposition;
    const standing = { taking: takings.get(id), putBackFor: latest.get(id)?.putBackFor };
    return summaryEntry(disposition, { ...standing, row: handOffs.get(id)?.row, isRunning: isLive(id) }, unreached);
  });
  const allLaunched =
    isLastTaken &&
    !issues.some(
      ({ id, group }) => group === "inProgress" && isLaunching(handOffs.get(id)?.run?.progress.state ?? "checking"),
    );
  const summary = { state, reason, loosened, allLaunched, counts: countGroups(issues), issues, strays };
  return { json: summary, text: describeDrain(summary), exit: wait && reason ? exitCodeOf(reason) : undefined };
}

async function followDrain(checkout: Checkout, { request, turns: first }: DrainProgress): Promise<DrainRun> {
  let turnsSaid = first;
  let before: readonly ItemId[] = [];
  let isLaunchedSaid = false;
  return pollTemporal(checkout, [], async (temporal) => {
    const run = await ownDrain(temporal);
    if (run?.progress.request !== request) throw refusal("no-drain", { which: "such drain any more" });
    const { running, state, turns } = run.progress;
    const stateOf = async (item: ItemId): Promise<Row["state"]> =>
      (await ownRun(temporal.client, temporal.place, item))?.progress.state ?? "checking";
    for (const item of before.filter((id) => !running.includes(id))) note(`${item}: ${await stateOf(item)}`);
    for (const item of running.filter((id) => !before.includes(id))) note(`${item}: taken`);
    before = running;
    if (!run.isOpen || state === "paused") return run;
    if (!isLaunchedSaid && running.length > 0 && (await hasNoMoreToTake(run.progress))) {
      isLaunchedSaid = !(await Promise.all(running.map(stateOf))).some(isLaunching);
      if (isLaunchedSaid) note(ALL_LAUNCHED);
    }
    for (; turnsSaid < turns; turnsSaid++) {
      const taking = (await readTurn(request, turnsSaid))?.taking;
      if (taking && taking.is !== "sent") note(`${taking.item}: ${taking.is}: ${taking.why.split("\n")[0]}`);
    }
    live(`Draining. Running: ${running.join(", ") || "nothing yet"}`);
    return undefined;
  });
}
