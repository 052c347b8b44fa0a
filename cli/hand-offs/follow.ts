import type { Checkout } from "../../activities/git/checkout.ts";
import { journalPath } from "../../activities/home/requests.ts";
import { readText } from "../../activities/system/files.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import { MEANING } from "../../domain/hand-off/words.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { inWords } from "../../domain/text.ts";
import { ownRun } from "../../workers/hand-offs.ts";
import { describeReason, live, note } from "../output.ts";
import { pollTemporal } from "./poll.ts";

export interface Following {
  /** The request that this verb made, whose activities get this shell's environment. */
  readonly request?: RequestId;
  /** Stops before the run closes. */
  readonly until?: (run: Run) => boolean;
  readonly timeoutMs?: number;
}

/** Watches this home's run of the item, saying what happens. */
export async function follow(
  checkout: Checkout,
  item: ItemId,
  { request, until, timeoutMs = Infinity }: Following = {},
): Promise<Run> {
  const endsAt = performance.now() + timeoutMs;
  const narrate = narrator(item);
  return pollTemporal(checkout, request ? [request] : [], async ({ client, place }) => {
    const run = await ownRun(client, place, item);
    if (!run) throw refusal("no-hand-off", { item });
    await narrate(run);
    return !run.isOpen || until?.(run) || performance.now() >= endsAt ? run : undefined;
  });
}

/** Says each new state, stall and journal line once, and keeps a clock running on a terminal. */
function narrator(item: ItemId): (run: Run) => Promise<void> {
  let said = { request: "", state: "", characters: 0 };
  let saidStall = "";
  return async ({ progress: { request, state, timeline }, isOpen, stall }) => {
    if (request !== said.request) said = { request, state: "", characters: 0 };
    if (isOpen && state !== said.state && !process.stderr.isTTY) note(`${item}: ${state} (${MEANING[state]})`);
    const journal = (await readText(journalPath(request))) ?? "";
    if (journal.length > said.characters) note(journal.slice(said.characters).trimEnd());
    said = { request, state, characters: journal.length };
    // A stall that differs only in a count or a time is no news.
    const gist = stall?.message.replace(/\d+ times?|\d+/g, "") ?? "";
    if (stall && gist !== saidStall) note(`${item}: ${describeReason(stall)}`);
    saidStall = gist;
    const sinceMs = Date.now() - Date.parse(timeline.at(-1)?.at ?? "");
    live(`${item}: ${state} for ${inWords(Math.max(1000, sinceMs))} (${stall ? "stalled" : MEANING[state]})`);
  };
}
