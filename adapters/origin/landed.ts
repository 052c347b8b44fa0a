import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Landed } from "../../domain/landed.ts";
import { type Cache, NO_CACHE } from "../git/cache.ts";
import type { Origin } from "../git/fetch.ts";
import { landedAmong, type Work } from "../git/landed.ts";
import { keepExisting } from "../git/objects.ts";
import { commitTree } from "../git/tree.ts";
import { listItems } from "../trackers/ledger/items.ts";
import { isTaken, type WorkBranch } from "./reports.ts";

/** The items whose handed-back work, or landing commit, is on the default branch or has been. */
export async function readLanded(
  root: string,
  origin: Origin,
  branches: readonly WorkBranch[],
  landings: readonly { item: ItemId; commit: CommitId; base?: CommitId }[] = [],
  cache: Cache = NO_CACHE,
): Promise<Map<ItemId, Landed>> {
  const built = await keepExisting(root, landings, ({ commit }) => commit);
  const works = [
    ...(await handedBackWork(root, origin, branches)),
    ...built.map(({ item, commit, base }) => ({ item, tip: commit, base })),
  ];
  const byTip = await landedByTip(root, origin.base, works, cache);
  const byItem = new Map<ItemId, Landed>();
  for (const { item, tip } of works) {
    const landed = byTip.get(tip);
    // Only work whose base is known can be seen to be reverted after a true merge.
    if (landed && byItem.get(item) !== "reverted") byItem.set(item, landed);
  }
  return byItem;
}

async function landedByTip(
  root: string,
  base: CommitId,
  works: readonly Work[],
  cache: Cache,
): Promise<Map<CommitId, Landed | null | undefined>> {
  const worksAt = new Map<CommitId, Work[]>();
  for (const work of works) worksAt.set(work.tip, [...(worksAt.get(work.tip) ?? []), work]);
  const tips = [...worksAt.keys()];
  const keyOf = (tip: CommitId): string => base + JSON.stringify(worksAt.get(tip));
  let isSure = true;
  async function search(unseen: readonly CommitId[]): Promise<(Landed | null)[]> {
    const sought = unseen.flatMap((tip) => worksAt.get(tip) ?? []);
    const landed = await landedAmong(root, base, sought, () => {
      isSure = false;
    });
    return unseen.map((tip) => landed.get(tip) ?? null);
  }
  const answers = await cache("landed", tips, keyOf, search, () => isSure);
  return new Map(tips.map((tip, index) => [tip, answers[index]]));
}

async function handedBackWork(root: string, origin: Origin, branches: readonly WorkBranch[]): Promise<Work[]> {
  const reported = branches.filter(isTaken).map(({ item, tip, found }) => ({ item, tip, base: found?.report?.base }));
  const named = [...new Set(reported.flatMap(({ base }) => base ?? []))];
  const bases = new Set(await keepExisting(root, named, (base) => `${base}^{commit}`));
  const works = reported.map((work) => (work.base && bases.has(work.base) ? work : { ...work, base: undefined }));
  if (works.every(({ base }) => base)) return works;
  const records = await listItems(commitTree(root, origin.base));
  const finished = works.filter(({ item }) => records.get(item)?.finished);
  const resolved = new Set(await keepExisting(root, finished, ({ item, tip }) => `${tip}:${records.get(item)?.path}`));
  return works.map((work) => ({ ...work, isResolved: resolved.has(work) }));
}
