import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Origin } from "../git/fetch.ts";
import { landedAmong, vouchedAmong, type Work } from "../git/landed.ts";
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
  const finished = works.flatMap(({ item, tip }) => {
    const record = records.get(item);
    return record?.finished ? [{ item, tip, voucher: record.path, blob: record.blob }] : [];
  });
  const asResolved = await readObjects(
    root,
    finished.map(({ tip, voucher }) => `${tip}:${voucher}`),
    0,
  );
  const marked = finished.filter(({ blob }, index) => asResolved[index]?.id === blob);
  const vouched = await vouchedAmong(root, origin.base, marked);
  const landed = new Set(marked.filter(({ tip }) => vouched.has(tip)).map(({ item }) => item));

  const others = works.filter(({ item }) => !landed.has(item));
  const tips = await landedAmong(root, origin.base, others);
  return new Set([...landed, ...others.filter(({ tip }) => tips.has(tip)).map(({ item }) => item)]);
}
