import { LANDING_PREFIX, pushedLanding } from "../../domain/branches.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Landed } from "../../domain/landed.ts";
import { openForge } from "../forge/client.ts";
import { isMergedInto } from "../forge/pulls.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { isAncestor, readRefs, resolveCommit } from "../git/history.ts";
import { readStep, shipsOfLandings } from "../ship/records.ts";
import { readLanded } from "./landed.ts";

/**
 * For landing commits that the default branch does not hold as they were built. One may have been merged together with
 * people's own commits, or changed on its way, so the branch as it grew is compared, and the pull request is asked.
 */
export async function landedWithMore(
  checkout: Checkout,
  origin: Origin,
  landings: ReadonlyMap<ItemId, CommitId>,
): Promise<Map<ItemId, Landed>> {
  if (landings.size === 0) return new Map();
  const { root, originKey } = checkout;
  const [ships, local] = await Promise.all([
    shipsOfLandings(originKey, landings),
    readRefs(root, `refs/heads/${LANDING_PREFIX}`),
  ]);
  const grown: { item: ItemId; commit: CommitId }[] = [];
  for (const [item, built] of landings) {
    const head = ships.get(item)?.head ?? built;
    if (head !== built) grown.push({ item, commit: head });
    for (const tip of new Set([pushedLanding(origin.branches, item)?.tip, local.get(item)])) {
      if (tip && tip !== head && (await resolveCommit(root, head)) && (await isAncestor(root, head, tip)))
        grown.push({ item, commit: tip });
    }
  }

  const landed = await readLanded(root, origin, [], grown);
  for (const [item, { id }] of ships) {
    const pull =
      !landed.has(item) && (await readStep(id, "plan"))?.base !== origin.base && (await readStep(id, "pull"));
    if (pull && (await isMergedInto(await openForge(checkout), pull.number, origin.defaultBranch)))
      landed.set(item, "landed");
  }
  return landed;
}
