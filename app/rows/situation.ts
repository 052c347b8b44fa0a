import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { readClashes } from "../../adapters/landing/fit.ts";
import { readStandings } from "../../adapters/trackers/registry.ts";
import { readChecklist } from "../../adapters/working-copy/checklist.ts";
import type { Clash, DrainFacts, HandOffFacts, Situation } from "../../domain/away/situation.ts";
import { groupOf } from "../../domain/away/situation.ts";
import { isOpenEntry } from "../../domain/checklist/checklist.ts";
import { Exit } from "../../domain/exit.ts";
import { nextStep } from "../../domain/hand-off/words.ts";
import type { ItemId } from "../../domain/ids.ts";
import { commandFor } from "../../domain/land/progress.ts";
import { asRefusal, exitCodeOf } from "../../domain/refusal.ts";
import type { Listing } from "./hand-offs.ts";
import { type HandOff, readHandOffs } from "./hand-offs.ts";
import { findOpenLand, hasNoMoreToTake, readDrain } from "./runs.ts";
import { readScheduleFacts } from "./schedule.ts";
import { adviceToShip, newestShip, shipsOfRows } from "./ships.ts";
import { whySyncIsStuck } from "./sync.ts";

/** A source that cannot be read is named, and the others still count. */
export async function readSituation(checkout: Checkout): Promise<Situation & { readonly listing: Listing }> {
  const [listing, { checklist, fault }] = await Promise.all([readHandOffs(checkout), readChecklist(checkout.root)]);
  const unread = [...listing.unread, ...(fault ? [{ source: "the checklist", refusal: fault }] : [])];
  // A server that has just failed to answer is not waited for twice.
  const drain = unread.some(({ source }) => source === "Temporal")
    ? undefined
    : await drainFacts(checkout).catch(
        (error: unknown) => void unread.push({ source: "the drain", refusal: asRefusal(error) }),
      );
  const without =
    (source: string) =>
    (error: unknown): undefined =>
      void unread.push({ source, refusal: asRefusal(error) });
  const land = unread.some(({ source }) => source === "Temporal")
    ? undefined
    : await landFacts(checkout).catch(without("the land"));
  const schedule = unread.some(({ source }) => source === "Temporal")
    ? undefined
    : await readScheduleFacts(checkout).catch(without("the schedule"));
  const rows = listing.handOffs.map(({ row }) => row);
  const [advice, shipped] = await Promise.all([adviceToShip(checkout, rows), shipsOfRows(checkout, rows)]);
  const handOffs: HandOffFacts[] = [];
  for (const handOff of listing.handOffs) {
    const { item } = handOff.row;
    const ship = shipped.has(item) ? (await newestShip(checkout, item))?.progress : undefined;
    handOffs.push({ ...(await handOffFacts(handOff, advice.get(item))), ship });
  }
  const { origin } = listing;
  const waiting = handOffs.flatMap((each) =>
    ["needsYou", "readyToLand"].includes(groupOf(each) ?? "") ? [each.row.item] : [],
  );
  const standings = origin && (await readStandings(checkout, origin, waiting).catch(without("the items")));
  const wanted = handOffs.map((each) => ({ ...each, isUnwanted: standings?.get(each.row.item)?.isUnwanted }));
  const ready = listing.handOffs.filter((_, index) => wanted[index] && groupOf(wanted[index]) === "readyToLand");
  const clashes = origin && (await findClashes(checkout, origin, ready).catch(without("the landing branches")));
  return {
    listing,
    handOffs: wanted.map((each) => ({ ...each, clashes: clashes?.get(each.row.item) })),
    drain,
    land,
    schedule: schedule ?? undefined,
    syncProblem: await whySyncIsStuck(checkout),
    entries: checklist?.items.filter(isOpenEntry) ?? [],
    unread: unread.map(({ source, refusal: { reason } }) => ({ source, reason })),
  };
}

async function handOffFacts(
  { row, run, remote, work }: HandOff,
  advice: string = nextStep(row),
): Promise<HandOffFacts> {
  // On a shared server, a run whose request this home does not have is a colleague's.
  const runsOn = run?.isOpen ? ((await readRequest(run.progress.request)) ? "this-computer" : "another") : undefined;
  const next = advice.replace(/^.*?Next: (.)/s, (_, first: string) => first.toUpperCase());
  const wasHeldBack = run?.progress.reason ? exitCodeOf(run.progress.reason) === Exit.held : false;
  return { row, runsOn, reservation: remote?.reservation, wasHeldBack, next, isAccepted: work?.isAccepted };
}

async function drainFacts(checkout: Checkout): Promise<DrainFacts | undefined> {
  const run = await readDrain(checkout);
  if (!run?.isOpen) return undefined;
  const { progress } = run;
  const request = await readRequest(progress.request);
  return {
    reason: progress.state === "paused" ? progress.reason : null,
    waitsUntil: progress.waiting?.until,
    hasMoreToTake: !(await hasNoMoreToTake(progress)),
    until: request?.kind === "drain" ? request.until : null,
  };
}

async function findClashes(
  checkout: Checkout,
  { base }: Origin,
  ready: readonly HandOff[],
): Promise<Map<ItemId, Clash[]>> {
  const works = ready.flatMap(({ row: { item }, work }) => (work ? [{ item, ...work }] : []));
  const clashes = new Map<ItemId, Clash[]>();
  const note = (one: ItemId, clash: Clash): unknown => clashes.set(one, [...(clashes.get(one) ?? []), clash]);
  const isOn = (upper: ItemId, lower: ItemId): boolean =>
    works.some(({ item, stackedOn }) => item === upper && stackedOn.includes(lower));
  for (const [one, others] of await readClashes(checkout, base, works))
    for (const item of others.filter((other) => !isOn(one, other) && !isOn(other, one)))
      note(one, { item, how: "conflict" });
  for (const { item, breaks } of works) {
    for (const partner of (breaks?.with ?? []).filter(({ tip }) => works.some((work) => work.tip === tip))) {
      note(item, { item: partner.item, how: "breaks-gates" });
      note(partner.item, { item, how: "breaks-gates" });
    }
  }
  return clashes;
}

async function landFacts(checkout: Checkout): Promise<Situation["land"]> {
  const land = await findOpenLand(checkout);
  return land && { isWaitingForPush: land.progress.state === "pushing", command: commandFor(land.request) };
}
