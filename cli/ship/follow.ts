import type { Checkout } from "../../activities/git/checkout.ts";
import { journalPath, readRequest } from "../../activities/home/requests.ts";
import { pushHead } from "../../activities/ship/push.ts";
import { readText } from "../../activities/system/files.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { ReviewStanding, ShipRun } from "../../domain/ship/progress.ts";
import { describeReview, SHIP_MEANING } from "../../domain/ship/words.ts";
import { inWords } from "../../domain/text.ts";
import { hintPushed, ownShip } from "../../workers/ships.ts";
import { withTemporal } from "../../workers/temporal.ts";
import { pollTemporal } from "../hand-offs/poll.ts";
import { live, note } from "../output.ts";

export interface FollowingShip {
  /** The request that this verb made, whose activities get this shell's environment. */
  readonly request?: RequestId;
  /** Makes the push when the workflow asks for it. */
  readonly pushes?: true;
}

/** Watches this home's ship of the item to its end, saying what happens. */
export async function followShip(checkout: Checkout, item: ItemId, following: FollowingShip = {}): Promise<ShipRun> {
  const requests = following.request ? [following.request] : [];
  const narrate = narrator();
  const watchUntil = (isDue: (run: ShipRun) => boolean): Promise<ShipRun> =>
    pollTemporal(checkout, requests, async (temporal) => {
      const run = await ownShip(temporal, item);
      if (!run) throw refusal("not-running", { item });
      if (following.pushes) await narrate(run);
      return !run.isOpen || isDue(run) ? run : undefined;
    });

  const run = await watchUntil(({ progress }) => following.pushes === true && progress.state === "pushing");
  if (!run.isOpen) return run;
  const request = await readRequest(run.progress.request);
  if (request?.kind !== "ship" || request.item !== item) throw refusal("not-authorised", {});
  note(`Pushing ${request.branch}.`);
  const hookSaid = await pushHead(request);
  if (hookSaid) note(hookSaid);
  await withTemporal(checkout, { requests, say: note }, (temporal) => hintPushed(temporal, item));
  return watchUntil(() => false);
}

/** Says each new thing once, and keeps a clock running on a terminal. */
function narrator(): (run: ShipRun) => Promise<void> {
  const said = new Set<string>();
  return async ({ progress: { request, item, state, pull, reviews, reason }, isOpen }) => {
    const journal = ((await readText(journalPath(request))) ?? "").split("\n");
    const advice = pull && `${pull.url} is open. Ctrl-C stops the watching, not the ship.`;
    const stall = reason?.code === "step-failing" ? reason.message : undefined;
    for (const line of [...journal, ...(isOpen ? [advice, stall, ...reviews.map(describeReview)] : [])]) {
      if (line && !said.has(line)) note(line);
      said.add(line || "");
    }
    const awaited = reviews.filter(({ result }) => result === "waiting").map(withTimeLeft);
    live(`${item}: ${awaited.length > 0 ? `waiting for ${awaited.join(", ")}` : SHIP_MEANING[state]}`);
  };
}

function withTimeLeft({ name, deadline }: ReviewStanding): string {
  return deadline ? `${name} (${inWords(Math.max(1000, Date.parse(deadline) - Date.now()))} left)` : name;
}
