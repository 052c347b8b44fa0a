import { join } from "node:path";
import * as z from "zod";
import { parseWipBranch, prefixOf } from "../../domain/branches.ts";
import { withoutReport } from "../../domain/found-report.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import { CommitId, ItemId, RequestId } from "../../domain/ids.ts";
import { cacheIn, NO_CACHE } from "../git/cache.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { keepExisting } from "../git/objects.ts";
import { readStored, writePrivate } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { type Sought, searchOtherBranches, soughtFor } from "./other-branches.ts";
import type { WorkBranch } from "./reports.ts";
import { keepHandedBack, newestBranch, readWorkBranches, withReports } from "./reports.ts";

// An item's work is usually its branch on origin. But that may have been deleted, or the work may have been taken from
// elsewhere, or without a report. So a repository notes what it last took, and that stands in until the branch moves.

const Taken = z.object({
  name: z.string(),
  tip: CommitId,
  /** The tips that the item's work branches had then. */
  over: z.array(CommitId),
  consent: z.object({ salvage: z.boolean().optional(), adopt: z.boolean().optional() }).optional(),
});
type Taken = z.infer<typeof Taken>;
const TakenByItem = z.record(z.string(), Taken);

function fileIn({ gitFolder }: Checkout): string {
  return join(gitFolder, "abcd-taken.json");
}

/** For each item that has any, its newest work: on origin, or as it was taken here. */
export async function readItemWork(
  checkout: Checkout,
  origin: Origin,
  items?: readonly ItemId[],
): Promise<Map<ItemId, WorkBranch>> {
  const { root } = checkout;
  const [branches, stored = {}] = await Promise.all([
    readWorkBranches(root, origin, items, items ? NO_CACHE : cacheIn(checkout)),
    readStored(fileIn(checkout), TakenByItem),
  ]);
  const onOrigin = new Map<ItemId, WorkBranch[]>();
  for (const branch of branches) onOrigin.set(branch.item, [...(onOrigin.get(branch.item) ?? []), branch]);
  const work = new Map<ItemId, WorkBranch>();
  for (const [item, own] of onOrigin) work.set(item, newestBranch(own) as WorkBranch);

  const standing = Object.entries(stored).flatMap(([key, { over, ...taken }]) => {
    const item = ItemId.parse(key);
    const isOvertaken = onOrigin.get(item)?.some(({ tip }) => !over.includes(tip));
    const isNews = taken.consent || work.get(item)?.tip !== taken.tip;
    return (items?.includes(item) ?? true) && !isOvertaken && isNews ? [{ ...taken, item }] : [];
  });
  for (const taken of await withReports(root, await keepExisting(root, standing, ({ tip }) => tip)))
    work.set(taken.item, asTaken(taken, work.get(taken.item)));
  return work;
}

/** Work with no report of its own is described by one that says why the session stopped, if origin has that. */
function asTaken(taken: Omit<WorkBranch, "prefix">, onOrigin: WorkBranch | undefined): WorkBranch {
  const stopped = onOrigin?.found?.report?.state === "stopped" ? onOrigin.found : undefined;
  const found = taken.found?.report
    ? taken.found
    : (stopped ?? (taken.consent?.salvage ? withoutReport(taken.tip) : undefined));
  return { ...taken, prefix: prefixOf(taken.name), found };
}

/** Keeps the commit, and makes it the item's work in this repository. */
export async function takeWork(
  checkout: Checkout,
  origin: Origin,
  item: ItemId,
  taken: Omit<Taken, "over">,
): Promise<void> {
  await keepHandedBack(checkout.root, item, taken.tip);
  const over = [...origin.branches].flatMap(([name, tip]) => (parseWipBranch(name)?.item === item ? [tip] : []));
  await change(checkout, (all) => ({ ...all, [item]: { ...taken, over } }));
}

/** Takes up each report that has come to another branch since its hand-off ended. */
export async function takeLateReports(checkout: Checkout, origin: Origin, ended: readonly Progress[]): Promise<void> {
  const stored = (await readStored(fileIn(checkout), TakenByItem)) ?? {};
  const sought: (Sought & Pick<Progress, "reportId">)[] = [];
  for (const { item, state, attempt, reportId } of ended) {
    const [id, taken] = [RequestId.safeParse(attempt).data, stored[item]];
    const hasMoved = taken && (origin.others.get(taken.name) ?? taken.tip) !== taken.tip;
    if (id && (hasMoved || state === "timed-out" || state === "cancelled"))
      sought.push({ ...(await soughtFor(item, id)), reportId });
  }
  const { branches } = await searchOtherBranches(checkout, origin, sought);
  for (const { item, attempt, reportId } of sought) {
    const { name, tip, found } = branches.get(attempt) ?? {};
    if (name && tip && found?.id !== reportId && tip !== stored[item]?.tip)
      await takeWork(checkout, origin, item, { name, tip });
  }
}

/** The commits stay under `refs/abcd/`. */
export async function forgetTaken(checkout: Checkout, items: readonly string[]): Promise<void> {
  const stored = await readStored(fileIn(checkout), TakenByItem);
  if (items.some((item) => stored?.[item]))
    await change(checkout, (all) => Object.fromEntries(Object.entries(all).filter(([item]) => !items.includes(item))));
}

function change(checkout: Checkout, edit: (all: Record<string, Taken>) => Record<string, Taken>): Promise<void> {
  const file = fileIn(checkout);
  return withLock(file, async () =>
    writePrivate(file, JSON.stringify(edit((await readStored(file, TakenByItem)) ?? {}))),
  );
}
