import type { Checkout } from "../adapters/git/checkout.ts";
import { readAttempt } from "../adapters/home/attempts.ts";
import { readJournal } from "../adapters/home/request-files.ts";
import type { Progress } from "../domain/hand-off/progress.ts";
import type { Run } from "../domain/hand-off/row.ts";
import { hasEnded } from "../domain/hand-off/states.ts";
import { MEANING } from "../domain/hand-off/words.ts";
import type { ItemId, RequestId } from "../domain/ids.ts";
import { describeReason, refusal } from "../domain/refusal.ts";
import { formatDuration } from "../domain/text.ts";
import { mayHaveRuns } from "../workers/client/target.ts";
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
  return pollTemporal(checkout, request ? [request] : [], async (temporal, seen) => {
    const run = await temporal.readOwnRun(item);
    if (!run) throw refusal("no-hand-off", { item });
    seen(run.progress.state);
    await narrate(narrationOf(run));
    return !run.isOpen || until?.(run) || performance.now() >= endsAt ? run : undefined;
  });
}

function narrationOf({ progress: { request, item, state, timeline }, isOpen, stall }: Run): Narration {
  const sinceMs = Date.now() - Date.parse(timeline.at(-1)?.at ?? "");
  return {
    request,
    lines: isOpen && !ui.showsStatus ? [`${item}: ${state} (${MEANING[state]})`] : [],
    stall: stall && `${item}: ${describeReason(stall)}`,
    status: `${item}: ${state} for ${formatDuration(Math.max(1000, sinceMs))} (${stall ? "stalled" : MEANING[state]})`,
  };
}

export interface Narration {
  readonly request: RequestId;
  readonly lines: readonly string[];
  readonly stall: string | undefined;
  readonly status: string;
}

/** Each call says what is new since the last, the request's journal included, and then shows the status. */
export function narrator(): (now: Narration) => Promise<void> {
  let said = { request: "", lines: [] as readonly string[], gist: "", characters: 0 };
  return async ({ request, lines, stall = "", status }) => {
    if (request !== said.request) said = { request, lines: [], gist: "", characters: 0 };
    const journal = await readJournal(request);
    for (const line of lines) if (!said.lines.includes(line)) ui.note(line);
    if (journal.length > said.characters) ui.note(journal.slice(said.characters).trimEnd());
    // A stall that differs only in a count or a time is no news.
    const gist = stall.replace(/\d+ times?|\d+/g, "");
    if (stall && gist !== said.gist) ui.note(stall);
    said = { request, lines, gist, characters: journal.length };
    ui.status(status);
  };
}

/**
 * A run shows its end before it closes, since it has the person left to tell. A verb that acts on that end must not
 * find it running, so it waits here first. Gives this home's newest run of the item.
 */
export async function awaitClosing(checkout: Checkout, item: ItemId): Promise<Run | undefined> {
  if (!(await mayHaveRuns())) return undefined;
  const run = await onTemporal(checkout, (temporal) => temporal.readOwnRun(item));
  if (!run?.isOpen || !(await isAtEnd(run.progress))) return run;
  ui.note(`The last hand-off of ${item} has ended. Waiting for it to close, which it does after any notify command.`);
  // After a failed gate the next attempt may follow by itself.
  return followHandOff(checkout, item, { until: ({ progress }) => progress.request !== run.progress.request });
}

async function isAtEnd({ state, request }: Progress): Promise<boolean> {
  return state === "handed-back" ? (await readAttempt(request)).plan?.collect === "manual" : hasEnded(state);
}

/** This home's run of the item, if it is still at work. */
export async function findRunAtWork(checkout: Checkout, item: ItemId): Promise<Run | undefined> {
  const run = await awaitClosing(checkout, item);
  return run?.isOpen ? run : undefined;
}
