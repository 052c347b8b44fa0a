import type { Posted } from "../../adapters/forges/forge.ts";
import { openForge } from "../../adapters/forges/registry.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { treeOf } from "../../adapters/git/history.ts";
import { readStandings } from "../../adapters/trackers/registry.ts";
import { isAsking } from "../../domain/away/situation.ts";
import { landingBranch } from "../../domain/branches.ts";
import { describeBentTests, STILL_GATHERING } from "../../domain/evidence/evidence.ts";
import type { LandRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { inLandingOrder } from "../../domain/land/order.ts";
import { commandFor, type LandVerdict, MOST_LAND_ITEMS, skipped } from "../../domain/land/progress.ts";
import type { Reason } from "../../domain/refusal.ts";
import { asRefusal, reasonFor } from "../../domain/refusal.ts";
import type { HandOff, Listing } from "../rows/hand-offs.ts";
import { readHandOffs, requireSighted } from "../rows/hand-offs.ts";
import { newestShip, shipsOfRows } from "../rows/ships.ts";
import { ui } from "../ui.ts";

export interface Choice {
  /** Every item that was asked for, in the order of landing. */
  readonly order: readonly ItemId[];
  readonly items: LandRequest["items"];
  readonly setAside: readonly LandVerdict[];
  /** What the person should know of an item's tests, if it lands. */
  readonly warnings: ReadonlyMap<ItemId, string>;
  /** The pull requests that hold items which were asked for. */
  readonly proposed: ReadonlyMap<ItemId, Posted>;
  blockersOf(item: ItemId): readonly string[];
}

type How = Pick<LandRequest, "squash" | "delivery">;

/** The work that may go into a stack, as its branches stand now. Naming an item answers its question, and has it checked again. */
export async function chooseItems(checkout: Checkout, named: readonly ItemId[] | "all", how: How): Promise<Choice> {
  const { handOffs, origin } = await readCurrent(checkout, named);
  const byItem = new Map(handOffs.map((handOff) => [handOff.row.item, handOff]));
  const passed = handOffs.flatMap(({ row }) =>
    row.state === "passed" && (named === "all" || named.includes(row.item)) ? [row.item] : [],
  );
  const standings = await readStandings(checkout, origin, passed).catch((error: unknown) => {
    ui.note(`The items could not be read, so their blockers are not known: ${asRefusal(error).reason.message}`);
  });
  const isForThisCopy = (item: ItemId): boolean =>
    !standings?.get(item)?.isUnwanted && byItem.get(item)?.row.reason?.code !== "work-elsewhere";
  const asked = named === "all" ? passed.filter(isForThisCopy) : named;
  const blockersOf = (item: ItemId): readonly string[] => [
    ...(standings?.get(item)?.blockers ?? []),
    ...(byItem.get(item)?.work?.stackedOn ?? []),
  ];
  const order = inLandingOrder(asked, blockersOf);
  const proposed = await findProposed(
    checkout,
    how.delivery === "pull-request" ? order.flatMap((item) => byItem.get(item) ?? []) : [],
  );

  const [items, setAside]: [LandRequest["items"], LandVerdict[]] = [[], []];
  const baseTree = await treeOf(checkout.root, origin.base);
  for (const item of order) {
    const handOff = byItem.get(item);
    const pull = proposed.get(item);
    const reason = pull
      ? reasonFor("already-proposed", { url: pull.url })
      : handOff
        ? await whySkip(checkout, handOff, named !== "all", how)
        : reasonFor("no-hand-off", { item });
    const { row, work } = handOff ?? {};
    const breaks = named === "all" && work?.breaks?.trees.includes(baseTree) ? work.breaks : undefined;
    const isThere = (partner: { item: ItemId; tip: CommitId }): boolean =>
      byItem.get(partner.item)?.row.state === "landed" || items.some(({ tip }) => tip === partner.tip);

    if (reason || !row || !work)
      setAside.push(skipped(item, reason ?? reasonFor("no-landing-branch", { item, branch: landingBranch(item) })));
    else if (breaks?.with.every(isThere))
      setAside.push({
        item,
        outcome: "breaks-gates",
        with: breaks.with.map((each) => each.item),
        reason: breaks.reason,
      });
    else if (items.length === MOST_LAND_ITEMS)
      setAside.push(skipped(item, reasonFor("land-too-many", { limit: MOST_LAND_ITEMS })));
    else
      items.push({ item, tip: work.tip, report: work.report, title: row.title, summary: row.report?.summary ?? null });
  }
  const warnings = handOffs.flatMap(({ row: { item, evidence, evidencePending } }): [ItemId, string][] => {
    if (evidence?.oldTests === "fail") return [[item, `${item}: ${describeBentTests(evidence)}`]];
    return evidencePending ? [[item, `${item}: ${STILL_GATHERING}`]] : [];
  });
  return { order, items, setAside, proposed, blockersOf, warnings: new Map(warnings) };
}

async function findProposed(checkout: Checkout, handOffs: readonly HandOff[]): Promise<Map<ItemId, Posted>> {
  const proposed = new Map<ItemId, Posted>();
  for (const branch of new Set(handOffs.flatMap(({ work }) => work?.pull?.branch ?? []))) {
    const pull = await (await openForge(checkout)).findOpenPull(branch);
    for (const { row, work } of handOffs)
      if (pull && work?.pull?.branch === branch) proposed.set(row.item, { number: pull.number, url: pull.url });
  }
  return proposed;
}

/** Temporal's list lags a little, and would leave out work that has only just passed. */
async function readCurrent(
  checkout: Checkout,
  named: readonly ItemId[] | "all",
): Promise<Listing & { origin: Origin }> {
  const listing = requireSighted(await readHandOffs(checkout, undefined, named === "all" ? [] : named));
  const ending = listing.handOffs.flatMap(({ row, run }) =>
    named === "all" && run?.isOpen && row.report ? [row.item] : [],
  );
  return ending.length > 0 ? requireSighted(await readHandOffs(checkout, undefined, ending)) : listing;
}

async function whySkip(
  checkout: Checkout,
  { row, remote, work }: HandOff,
  isNamed: boolean,
  how: How,
): Promise<Reason | undefined> {
  const { item, state, reason } = row;
  if (state === "landed") return reasonFor("already-landed", { item });
  if (state === "dropped") return reasonFor("work-dropped", { item });
  if (state !== "passed") return reasonFor("not-passed", { item, state });
  // The stack has the last word on a conflict and on the gates.
  if (reason && reason.code !== "land-conflict" && reason.code !== "breaks-gates") return reason;
  if (remote?.reservation && !remote.reservation.isMine)
    return reasonFor("item-held", { item, until: remote.reservation.until });

  const ship = (await shipsOfRows(checkout, [row])).has(item) ? await newestShip(checkout, item) : undefined;
  if (ship?.isOpen) return reasonFor("still-shipping", { item });
  if (isNamed) return undefined;
  if (ship?.progress.state === "blocked" && ship.progress.reason) return ship.progress.reason;
  const command = commandFor({ ...how, items: [{ item }] });
  return isAsking({ row, isAccepted: work?.isAccepted })
    ? reasonFor("report-asks", { item, question: row.needs ?? "", command })
    : undefined;
}
