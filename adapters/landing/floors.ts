import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import { readCommits } from "../git/commits.ts";
import { treeOf } from "../git/history.ts";
import { type Blocker, readWorkRecord, updateWorkRecord } from "./work-records.ts";

/** The default branch with the work of an item's blockers on it. The item's own commits are those above. */
export interface Floor {
  readonly commit: CommitId;
  /** In the order of landing, with their own blockers. */
  readonly on: readonly Blocker[];
}

const MOST_FLOORS = 20;

/** The floor under `tip`, unless the default branch has it. */
export async function findFloor(
  checkout: Checkout,
  base: CommitId,
  item: ItemId,
  tip: CommitId,
): Promise<Floor | undefined> {
  const { floors = [] } = await readWorkRecord(checkout, item);
  const commits = floors.length > 0 ? await readCommits(checkout.root, ["--first-parent", tip, `^${base}`]) : [];
  // The highest, since a floor that lacked one of the blockers may be a step on the way to another.
  const found = commits.flatMap(({ id, tree }) =>
    floors.flatMap((floor) => (floor.tree === tree ? [{ id, ...floor }] : [])),
  );
  const floor = found.find(({ tree }) => tree === found.at(-1)?.tree);
  return floor && { commit: floor.id, on: floor.on };
}

export async function recordFloor(checkout: Checkout, item: ItemId, { commit, on }: Floor): Promise<void> {
  const tree = await treeOf(checkout.root, commit);
  await updateWorkRecord(checkout, item, ({ floors = [] }) => ({
    floors: [...floors.filter((floor) => floor.tree !== tree), { tree, on: [...on] }].slice(-MOST_FLOORS),
  }));
}

/** For an item that is sent afresh, on the default branch. */
export async function forgetFloors(checkout: Checkout, item: ItemId): Promise<void> {
  if ((await readWorkRecord(checkout, item)).floors)
    await updateWorkRecord(checkout, item, () => ({ floors: undefined }));
}

export function itemsOf(blockers: readonly Blocker[] = []): ItemId[] {
  return blockers.map(({ item }) => item);
}
