import { setTimeout as delay } from "node:timers/promises";
import type { Checkout } from "../../activities/git/checkout.ts";
import { journalPath } from "../../activities/home/requests.ts";
import { readText } from "../../activities/system/files.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import { MEANING } from "../../domain/hand-off/words.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { inWords } from "../../domain/text.ts";
import { ownRun } from "../../workers/hand-offs.ts";
import { type Temporal, withTemporal } from "../../workers/temporal.ts";
import { live, note } from "../output.ts";

export interface Following {
  /** The request that this verb made, whose activities get this shell's environment. */
  readonly request?: RequestId;
  /** Stops before the run closes. */
  readonly until?: (run: Run) => boolean;
  readonly timeoutMs?: number;
}

const QUICK_POLL_MS = 100;
const SLOW_POLL_MS = 1_000;
/** This often it sees to it again that the server and the worker are running. */
const RECONNECT_MS = 4_000;
const MAX_FAILED_CONNECTIONS = 5;

/** Watches this home's run of the item, saying what happens. Ctrl-C stops only the watching. */
export async function follow(
  checkout: Checkout,
  item: ItemId,
  { request, until, timeoutMs = Infinity }: Following = {},
): Promise<Run> {
  const startedAt = Date.now();
  const narrate = narrator(item);

  async function poll({ client, place }: Temporal): Promise<Run | undefined> {
    for (const connectedAt = Date.now(); Date.now() - connectedAt < RECONNECT_MS; ) {
      const run = await ownRun(client, place, item);
      if (!run) throw refusal("no-hand-off", { item });
      await narrate(run);
      const waitedMs = Date.now() - startedAt;
      if (!run.isOpen || until?.(run) || waitedMs >= timeoutMs) return run;
      await delay(waitedMs < 60_000 ? QUICK_POLL_MS : SLOW_POLL_MS);
    }
    return undefined;
  }

  try {
    for (let failures = 0; ; ) {
      try {
        const run = await withTemporal(checkout, { requests: request ? [request] : [], say: note }, poll);
        if (run) return run;
        failures = 0;
      } catch (error) {
        if (!isRefusal(error, "temporal-unreachable") || ++failures === MAX_FAILED_CONNECTIONS) throw error;
      }
    }
  } finally {
    live("");
  }
}

/** Says each new state and journal line once, and keeps a clock running on a terminal. */
function narrator(item: ItemId): (run: Run) => Promise<void> {
  let said = { request: "", state: "", characters: 0 };
  return async ({ progress: { request, state, timeline }, isOpen }) => {
    if (request !== said.request) said = { request, state: "", characters: 0 };
    if (isOpen && state !== said.state && !process.stderr.isTTY) note(`${item}: ${state} (${MEANING[state]})`);
    const journal = (await readText(journalPath(request))) ?? "";
    if (journal.length > said.characters) note(journal.slice(said.characters).trimEnd());
    said = { request, state, characters: journal.length };
    const sinceMs = Date.now() - Date.parse(timeline.at(-1)?.at ?? "");
    live(`${item}: ${state} for ${inWords(Math.max(1000, sinceMs))} (${MEANING[state]})`);
  };
}
