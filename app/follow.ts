import { setTimeout as delay } from "node:timers/promises";
import type { Checkout } from "../adapters/git/checkout.ts";
import { readAttempt } from "../adapters/home/attempts.ts";
import { readJournal } from "../adapters/home/request-files.ts";
import { readRequest } from "../adapters/home/requests.ts";
import type { Progress } from "../domain/hand-off/progress.ts";
import type { Run } from "../domain/hand-off/row.ts";
import { hasEnded, isOpenState } from "../domain/hand-off/states.ts";
import { MEANING } from "../domain/hand-off/words.ts";
import type { ItemId, RequestId } from "../domain/ids.ts";
import { describeReason, refusal } from "../domain/refusal.ts";
import { formatDuration } from "../domain/text.ts";
import { readOwnRun } from "../workers/client/hand-offs.ts";
import { mayHaveRuns } from "../workers/client/target.ts";
import { locateItem } from "./checkout.ts";
import { detailedRow, readHandOff } from "./rows/hand-offs.ts";
import { type AdvisedRow, withAdvice } from "./rows/ships.ts";
import { onTemporal, pollTemporal } from "./temporal.ts";
import { ui } from "./ui.ts";

interface FollowOptions {
  /** The request that this verb made, whose activities get this shell's environment. */
  readonly request?: RequestId;
  /** Stops before the run closes. */
  readonly until?: (run: Run) => boolean;
  readonly timeoutMs?: number;
}

/** Watches this home's run of the item, saying what happens. */
export async function followHandOff(
  checkout: Checkout,
  item: ItemId,
  { request, until, timeoutMs = Infinity }: FollowOptions = {},
): Promise<Run> {
  const endsAt = performance.now() + timeoutMs;
  const narrate = narrator();
  return pollTemporal(checkout, request ? [request] : [], async (temporal) => {
    const run = await readOwnRun(temporal, item);
    if (!run) throw refusal("no-hand-off", { item });
    await narrate(run.progress.request, ...narrationOf(run));
    return !run.isOpen || until?.(run) || performance.now() >= endsAt ? run : undefined;
  });
}

function narrationOf({ progress: { item, state, timeline }, isOpen, stall }: Run): [lines: string[], status: string] {
  const sinceMs = Date.now() - Date.parse(timeline.at(-1)?.at ?? "");
  return [
    [
      ...(isOpen && !ui.showsStatus ? [`${item}: ${state} (${MEANING[state]})`] : []),
      ...(stall ? [`${item}: ${describeReason(stall)}`] : []),
    ],
    `${item}: ${state} for ${formatDuration(Math.max(1000, sinceMs))} (${stall ? "stalled" : MEANING[state]})`,
  ];
}

/** Each call says the lines that the last did not have, and what the request's journal has gained, and then shows the status. */
export function narrator(): (request: RequestId, lines: readonly string[], status: string) => Promise<void> {
  let said = { request: "", gists: [] as string[], characters: 0 };
  // A line that differs only in a count or a time is no news.
  const gistOf = (line: string): string => line.replace(/\d+ times?|\d+/g, "");
  return async (request, lines, status) => {
    if (request !== said.request) said = { request, gists: [], characters: 0 };
    const journal = await readJournal(request);
    for (const line of lines) if (!said.gists.includes(gistOf(line))) ui.note(line);
    if (journal.length > said.characters) ui.note(journal.slice(said.characters).trimEnd());
    said = { request, gists: lines.map(gistOf), characters: journal.length };
    ui.status(status);
  };
}

/**
 * A run shows its end before it closes, since it has the person left to tell. A verb that acts on that end must not
 * find it running, so it waits here first. Gives this home's newest run of the item.
 */
export async function awaitClosing(checkout: Checkout, item: ItemId): Promise<Run | undefined> {
  if (!(await mayHaveRuns())) return undefined;
  const run = await onTemporal(checkout, (temporal) => readOwnRun(temporal, item));
  if (!run?.isOpen || !(await isAtEnd(run.progress))) return run;
  ui.note(`The last hand-off of ${item} has ended. Waiting for it to close, which it does after any notify command.`);
  // After a failed gate the next attempt may follow by itself.
  return followHandOff(checkout, item, { until: ({ progress }) => progress.request !== run.progress.request });
}

async function isAtEnd({ state, request }: Progress): Promise<boolean> {
  return state === "handed-back" ? (await readAttempt(request)).plan?.collect === "manual" : hasEnded(state);
}

/** This home's run of the item, if it is still at work. */
export async function openRun(checkout: Checkout, item: ItemId): Promise<Run | undefined> {
  const run = await awaitClosing(checkout, item);
  return run?.isOpen ? run : undefined;
}

const ORIGIN_POLL_MS = 5_000;

/** Follows the hand-off until it ends, or for `timeoutMs`. One that runs on another computer is followed on origin. */
export async function waitForItem(typed: string, timeoutMs: number): Promise<AdvisedRow & { isPending: boolean }> {
  const endsAt = performance.now() + timeoutMs;
  const { checkout, item } = await locateItem(typed);
  for (;;) {
    let { row, run } = await readHandOff(checkout, item);
    if (run?.isOpen && (await readRequest(run.progress.request))) {
      run = await followHandOff(checkout, item, { timeoutMs: endsAt - performance.now() });
      row = await detailedRow(item, run);
    }
    const isPending = run?.isOpen || isOpenState(row.state);
    if (!isPending || performance.now() >= endsAt) {
      ui.status("");
      return { ...(await withAdvice(checkout, row, run)), isPending };
    }
    ui.status(`${item}: ${row.state}, going by origin`);
    await delay(Math.min(ORIGIN_POLL_MS, endsAt - performance.now()));
  }
}
