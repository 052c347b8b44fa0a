import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Landed } from "../../domain/landed.ts";
import type { Origin } from "../git/fetch.ts";
import { landedAmong, type Work } from "../git/landed.ts";
import { readObjects } from "../git/objects.ts";
import { commitTree } from "../git/tree.ts";
import { listItems } from "../ledger/items.ts";
import type { WorkBranch } from "./branches.ts";

/** The items whose handed-back work, or landing commit, is on the default branch or has been. */
export async function readLanded(
  root: string,
  origin: Origin,
  branches: readonly WorkBranch[],
  landings: readonly { item: ItemId; commit: CommitId; base?: CommitId }[] = [],
): Promise<Map<ItemId, Landed>> {
  const present = await readObjects(
    root,
    landings.map(({ commit }) => commit),
    0,
  );
  const works: Work[] = [
    ...(await handedBackWork(root, origin, branches)),
    ...landings.flatMap(({ item, commit, base }, index) => (present[index] ? [{ item, tip: commit, base }] : [])),
  ];
  const byTip = await landedAmong(root, origin.base, works);
  const byItem = new Map<ItemId, Landed>();
  for (const { item, tip } of works) {
    const landed = byTip.get(tip);
    // Only work whose base is known can be seen to be reverted after a true merge.
    if (landed && byItem.get(item) !== "reverted") byItem.set(item, landed);
  }
  return byItem;
}

async function handedBackWork(root: string, origin: Origin, branches: readonly WorkBranch[]): Promise<Work[]> {
  const reported = branches.flatMap(({ item, tip, found }) =>
    found?.report?.state === "handed-back" ? [{ item, tip, base: found.report.base }] : [],
  );
  const bases = await readObjects(
    root,
    reported.map(({ tip, base }) => base ?? tip),
    0,
  );
  const works = reported.map((work, index) => (bases[index]?.type === "commit" ? work : { ...work, base: undefined }));
  if (works.every(({ base }) => base)) return works;
  const records = await listItems(commitTree(root, origin.base));
  const finished = works.filter(({ item }) => records.get(item)?.finished);
  const atTips = await readObjects(
    root,
    finished.map(({ item, tip }) => `${tip}:${records.get(item)?.path}`),
    0,
  );
  const resolved = new Set(finished.filter((_, index) => atTips[index]));
  return works.map((work) => ({ ...work, isResolved: resolved.has(work) }));
}
