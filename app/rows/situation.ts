import type { Checkout } from "../../adapters/git/checkout.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { readChecklist } from "../../adapters/working-copy/checklist.ts";
import type { DrainFacts, HandOffFacts, Situation } from "../../domain/away/situation.ts";
import { isOpenEntry } from "../../domain/checklist/checklist.ts";
import { Exit } from "../../domain/exit.ts";
import { nextStep } from "../../domain/hand-off/words.ts";
import { asRefusal, exitCodeOf } from "../../domain/refusal.ts";
import { type HandOff, readHandOffs } from "./hand-offs.ts";
import { hasNoMoreToTake, readDrain } from "./runs.ts";
import { adviceToShip, newestShip, shipsOfRows } from "./ships.ts";

/** A source that cannot be read is named, and the others still count. */
export async function readSituation(checkout: Checkout): Promise<Situation> {
  const [listing, { checklist, fault }] = await Promise.all([readHandOffs(checkout), readChecklist(checkout.root)]);
  const unread = [...listing.unread, ...(fault ? [{ source: "the checklist", refusal: fault }] : [])];
  // A server that has just failed to answer is not waited for twice.
  const drain = unread.some(({ source }) => source === "Temporal")
    ? undefined
    : await drainFacts(checkout).catch(
        (error: unknown) => void unread.push({ source: "the drain", refusal: asRefusal(error) }),
      );
  const rows = listing.handOffs.map(({ row }) => row);
  const [advice, shipped] = await Promise.all([adviceToShip(checkout, rows), shipsOfRows(checkout, rows)]);
  const handOffs: HandOffFacts[] = [];
  for (const handOff of listing.handOffs) {
    const { item } = handOff.row;
    const ship = shipped.has(item) ? (await newestShip(checkout, item))?.progress : undefined;
    handOffs.push({ ...(await handOffFacts(handOff, advice.get(item))), ship });
  }
  return {
    handOffs,
    drain,
    entries: checklist?.items.filter(isOpenEntry) ?? [],
    unread: unread.map(({ source, refusal: { reason } }) => ({ source, reason })),
  };
}

async function handOffFacts({ row, run, remote }: HandOff, advice: string = nextStep(row)): Promise<HandOffFacts> {
  // On a shared server, a run whose request this home does not have is a colleague's.
  const runsOn = run?.isOpen ? ((await readRequest(run.progress.request)) ? "this-computer" : "another") : undefined;
  const next = advice.replace(/^.*?Next: (.)/s, (_, first: string) => first.toUpperCase());
  const wasHeldBack = run?.progress.reason ? exitCodeOf(run.progress.reason) === Exit.held : false;
  return { row, runsOn, reservation: remote?.reservation, wasHeldBack, next };
}

async function drainFacts(checkout: Checkout): Promise<DrainFacts | undefined> {
  const run = await readDrain(checkout);
  if (!run?.isOpen) return undefined;
  const { progress } = run;
  const request = await readRequest(progress.request);
  return {
    reason: progress.state === "paused" ? progress.reason : null,
    hasMoreToTake: !(await hasNoMoreToTake(progress)),
    until: request?.kind === "drain" ? request.until : null,
  };
}
