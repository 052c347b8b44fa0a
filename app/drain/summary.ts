import type { Checkout } from "../../adapters/git/checkout.ts";
import { readSurvey, readTurn, readTurns } from "../../adapters/home/drains.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { type DrainProgress, lastTurns, limitReached, resultsOf } from "../../domain/drain/progress.ts";
import {
  ALL_LAUNCHED,
  countGroups,
  type DrainSummary,
  summaryEntry,
  whyUnreached,
} from "../../domain/drain/summary.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { isLaunching } from "../../domain/hand-off/states.ts";
import type { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { type DrainRun, readOwnDrain } from "../../workers/client/drains.ts";
import { readOwnRun } from "../../workers/client/hand-offs.ts";
import { readHandOffs, warnUnread } from "../rows/hand-offs.ts";
import { hasNoMoreToTake, readDrain } from "../rows/runs.ts";
import { pollTemporal } from "../temporal.ts";
import { ui } from "../ui.ts";

export async function summariseDrain(checkout: Checkout, wait: boolean): Promise<DrainSummary> {
  const first = await readDrain(checkout);
  if (!first) throw refusal("no-drain", { which: "drain" });
  const { progress } = wait ? await followDrain(checkout, first.progress) : first;
  const { request, state, reason, running } = progress;
  // In this order, so that an issue which is taken meanwhile never counts as launched.
  const isLastTaken = await hasNoMoreToTake(progress);
  const turns = await readTurns(request);
  const takings = resultsOf(turns);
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
    return summaryEntry(
      disposition,
      {
        ...standing,
        row: handOffs.get(id)?.row,
        isRunning: isLive(id),
        isAccepted: handOffs.get(id)?.work?.isAccepted,
      },
      unreached,
    );
  });
  const allLaunched =
    isLastTaken &&
    !issues.some(
      ({ id, group }) => group === "inProgress" && isLaunching(handOffs.get(id)?.run?.progress.state ?? "checking"),
    );
  return { state, reason, loosened, allLaunched, counts: countGroups(issues), issues, strays };
}

async function followDrain(checkout: Checkout, { request, turns: first }: DrainProgress): Promise<DrainRun> {
  let turnsSaid = first;
  let before: readonly ItemId[] = [];
  let isLaunchedSaid = false;
  return pollTemporal(checkout, [], async (temporal) => {
    const run = await readOwnDrain(temporal);
    if (run?.progress.request !== request) throw refusal("no-drain", { which: "such drain any more" });
    const { running, state, turns } = run.progress;
    const stateOf = async (item: ItemId): Promise<Row["state"]> =>
      (await readOwnRun(temporal, item))?.progress.state ?? "checking";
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
    ui.status(`Draining. Running: ${running.join(", ") || "nothing yet"}`);
    return undefined;
  });
}
