import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Origin } from "../git/fetch.ts";
import { cutShortAmong, landedAmong, type Work } from "../git/landed.ts";
import { readObjects } from "../git/objects.ts";
import { commitTree } from "../git/tree.ts";
import { listItems } from "../ledger/items.ts";
import type { WorkBranch } from "./branches.ts";

/** The items whose handed-back work, or landing commit, is on the default branch. */
export async function readLanded(
  root: string,
  origin: Origin,
  branches: readonly WorkBranch[],
  landings: readonly { item: ItemId; commit: CommitId }[] = [],
): Promise<Set<ItemId>> {
  const handedBack = branches.filter(({ found }) => found?.report?.state === "handed-back");
  const present = await readObjects(
    root,
    landings.map(({ commit }) => commit),
    0,
  );
  const works: Work[] = [
    ...handedBack,
    ...landings.flatMap(({ item, commit }, index) => (present[index] ? [{ item, tip: commit }] : [])),
  ];
  if (works.length === 0) return new Set();

  // The record as the agent resolved it marks its work, however that was merged or edited on the way.
  const records = await listItems(commitTree(root, origin.base));
  const finished = works.filter(({ item }) => records.get(item)?.finished);
  const asResolved = await readObjects(
    root,
    finished.map(({ item, tip }) => `${tip}:${records.get(item)?.path}`),
    0,
  );
  const marked = finished.filter(({ item }, index) => asResolved[index]?.id === records.get(item)?.blob);
  // Unless an earlier head was merged, and a retry's commits were left behind.
  const cutShort = await cutShortAmong(root, origin.base, marked);
  const landed = new Set(marked.filter(({ tip }) => !cutShort.has(tip)).map(({ item }) => item));

  const others = works.filter(({ item }) => !landed.has(item));
  const tips = await landedAmong(root, origin.base, others);
  return new Set([...landed, ...others.filter(({ tip }) => tips.has(tip)).map(({ item }) => item)]);
}
