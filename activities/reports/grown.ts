import { pushedLanding } from "../../domain/branches.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { openForge } from "../forge/client.ts";
import { isMergedInto } from "../forge/pulls.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { isAncestor, resolveCommit } from "../git/history.ts";
import { readStep, shipsOfLandings } from "../ship/records.ts";
import { readLanded } from "./landed.ts";

/**
 * The items whose landing commit was merged together with people's own commits. A squash of both is the same change
 * as neither, so the branch as it grew is compared. Where origin has deleted that, the pull request is asked.
 */
export async function landedWithMore(
  checkout: Checkout,
  origin: Origin,
  landings: ReadonlyMap<ItemId, CommitId>,
): Promise<ItemId[]> {
  const { root, originKey } = checkout;
  const ships = await shipsOfLandings(originKey, landings);
  const grown: { item: ItemId; commit: CommitId }[] = [];
  const merged: ItemId[] = [];
  for (const [item, built] of landings) {
    const ship = ships.get(item);
    const head = ship?.head ?? built;
    const tip = pushedLanding(origin.branches, item)?.tip;
    if (head !== built) grown.push({ item, commit: head });
    if (tip && tip !== head && (await resolveCommit(root, head)) && (await isAncestor(root, head, tip)))
      grown.push({ item, commit: tip });
    const pull = ship && !origin.branches.has(ship.branch) && (await readStep(ship.id, "pull"));
    if (pull && (await isMergedInto(await openForge(checkout), pull.number, origin.defaultBranch))) merged.push(item);
  }
  return [...merged, ...(await readLanded(root, origin, [], grown))];
}
