import { type Checkout, openCheckout } from "../../activities/git/checkout.ts";
import {
  bytesIn,
  gateLeftovers,
  type ItemRequest,
  isAgentRunning,
  itemRequests,
  leftBy,
} from "../../activities/prune/folders.ts";
import { isOfTrial, listTrials, whyUnfetched } from "../../activities/prune/trials.ts";
import type { ItemId } from "../../domain/ids.ts";
import { openRun } from "../hand-offs/open-run.ts";
import { type HandOff, requireHandOffs } from "../hand-offs/rows.ts";
import { newestShip } from "../ship/read.ts";

/** Files that go, or stay, together. */
export interface Heap {
  readonly what: string;
  readonly paths: readonly string[];
  readonly bytes: number;
  /** Why it stays; null for one that may go. */
  readonly why: string | null;
}

/** None where there are no files. */
async function heapOf(what: string, paths: readonly string[], why: string | null): Promise<Heap[]> {
  return paths.length > 0 ? [{ what, paths, bytes: await bytesIn(paths), why }] : [];
}

/** What this repository's hand-offs left, and the items that are done with. It refuses if either source cannot be read. */
export async function surveyHandOffs(checkout: Checkout): Promise<{ heaps: Heap[]; finished: ItemId[] }> {
  // Listed first, so that a request made during the survey is never among them.
  const requests = (await itemRequests()).filter(({ originKey }) => originKey === checkout.originKey);
  const handOffs = await requireHandOffs(checkout);
  const heaps: Heap[] = [];
  const finished: ItemId[] = [];
  for (const handOff of handOffs) {
    const { item } = handOff.row;
    const own = requests.filter((request) => request.item === item);
    const why = await whyKeep(checkout, handOff, own);
    if (!why) finished.push(item);
    heaps.push(...(await heapOf(`clones and logs of ${item}`, (await Promise.all(own.map(leftBy))).flat(), why)));
  }
  return { heaps, finished };
}

async function whyKeep(checkout: Checkout, { row, remote }: HandOff, own: ItemRequest[]): Promise<string | null> {
  if (row.state !== "landed") return `it has not landed (${row.state})`;
  return (
    (own.length > 0 ? await whyBusy(checkout, row.item, own) : null) ?? (remote?.reservation ? "it is reserved" : null)
  );
}

async function whyBusy(checkout: Checkout, item: ItemId, own: readonly ItemRequest[]): Promise<string | null> {
  if ((await openRun(checkout, item)) || (await newestShip(checkout, item))?.isOpen) return "its workflow is running";
  return (await Promise.all(own.map(isAgentRunning))).includes(true) ? "its agent is still running" : null;
}

export async function surveyTrials(root: string): Promise<Heap[]> {
  const requests = await itemRequests();
  const heaps: Heap[] = [];
  for (const trial of await listTrials()) {
    const own = requests.filter((request) => isOfTrial(request, trial));
    const why =
      (await whyUnfetched(trial, own, root)) ?? (await whyBusy(await openCheckout(trial.root), trial.item, own));
    const paths = [trial.folder, ...(await Promise.all(own.map(leftBy))).flat()];
    heaps.push(...(await heapOf(`trial ${trial.name}`, paths, why)));
  }
  return heaps;
}

export async function surveyCaches(why: string | null): Promise<Heap[]> {
  return heapOf("the gates' caches and leftovers", await gateLeftovers(), why);
}
