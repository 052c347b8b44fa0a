import type { Checkout } from "../../activities/git/checkout.ts";
import { journalPath } from "../../activities/home/requests.ts";
import { shipsOf } from "../../activities/ship/records.ts";
import { readText } from "../../activities/system/files.ts";
import { type Attempt, attemptsOf } from "../../domain/hand-off/attempts.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import type { ItemId } from "../../domain/ids.ts";
import type { ShipRun } from "../../domain/ship/progress.ts";
import { indented, inWords } from "../../domain/text.ts";
import { everyRun } from "../../workers/hand-offs.ts";
import { ownShip } from "../../workers/ships.ts";
import { withTemporal } from "../../workers/temporal.ts";
import type { HandOff } from "../hand-offs/rows.ts";
import { note, type Outcome } from "../output.ts";
import { adviceToShip } from "../ship/advice.ts";
import { detailedShip } from "../ship/read.ts";
import { describeHandOff, nextStep } from "../views/hand-off.ts";
import { describeShip, nextAfterShip } from "../views/ship.ts";

/** A hand-off's facts, attempts, timeline, report and ship. */
export async function showStory(checkout: Checkout, { row, run: newest, remote }: HandOff): Promise<Outcome> {
  const { item } = row;
  const report = remote?.found?.report;
  const body = report && report.finishedAt === row.report?.finishedAt ? report.body : undefined;
  const journal = newest && row.timeline.length > 0 ? await readText(journalPath(newest.progress.request)) : undefined;
  const hasHistory = newest || (await shipsOf(checkout.originKey, item)).length > 0;
  const { runs, shipRun } = hasHistory ? await readHistory(checkout, item) : { runs: [], shipRun: undefined };
  // The row is fresher than visibility, and knows of a late report and of a landing.
  const attempts = attemptsOf([...runs, row]);
  const ship = shipRun ? await detailedShip(shipRun) : null;
  const sections = Object.entries({
    Attempts: attempts.length > 1 && attempts.map(attemptLine).join("\n"),
    Timeline: timelineOf(row),
    Report: body,
    Checks: journal?.trimEnd(),
    Ship: ship && describeShip(ship),
  });
  const more = sections.flatMap(([title, text]) => (text ? [`${title}\n${indented(text)}`] : []));
  const isShipped = ship && row.state !== "landed" && ship.landing === row.landing?.commit;
  const next = isShipped ? nextAfterShip(ship) : (await adviceToShip(checkout, [row])).get(item);
  return {
    json: { ...row, attempts, ship },
    text: describeHandOff(row, { more, next: next ?? nextStep(row, newest) }),
  };
}

function readHistory(checkout: Checkout, item: ItemId): Promise<{ runs: Progress[]; shipRun: ShipRun | undefined }> {
  return withTemporal(checkout, { say: note }, async (temporal) => ({
    runs: await everyRun(temporal.client, temporal.place.origin, item),
    shipRun: await ownShip(temporal, item),
  }));
}

function attemptLine({ attempt, startedAt, state, reason }: Attempt, index: number): string {
  const words = [`${index + 1}.`, attempt, startedAt, `${state}${reason ? ` (${reason.code})` : ""}`];
  return words.filter(Boolean).join("  ");
}

function timelineOf({ timeline }: Row): string {
  const lines = timeline.map(({ state, at }, index) => {
    const next = timeline[index + 1];
    return `${at}  ${state.padEnd(12)}${next ? inWords(Date.parse(next.at) - Date.parse(at)) : ""}`.trimEnd();
  });
  return lines.join("\n");
}
