import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { git } from "../git/git.ts";
import { rememberedBase } from "../git/history.ts";
import { readObjects } from "../git/objects.ts";
import { readStep } from "../hand-off/step-files.ts";
import { listRequests } from "../home/requests.ts";

// A commit can be forced off the default branch while work is built on it. It is then no part of that work.

/** The commits of the default branch that this home has sent the item from, or built its work on. */
export async function knownBases({ root, originKey }: Checkout, item: ItemId): Promise<CommitId[]> {
  const bases = new Set<CommitId>();
  for (const request of await listRequests()) {
    if (
      request.originKey !== originKey ||
      (request.kind !== "send" && request.kind !== "collect") ||
      request.item !== item
    )
      continue;
    const [plan, report, landing] = await Promise.all([
      readStep(request.id, "plan"),
      readStep(request.id, "report"),
      readStep(request.id, "landing"),
    ]);
    for (const base of [plan?.base, report?.base, landing?.base]) if (base) bases.add(base);
  }
  const present = await readObjects(root, [...bases], 0);
  return [...bases].filter((_, index) => present[index]);
}

/** How many of the commits below `tip` the default branch had at one of `bases`, and lacks `today`. */
export async function countDropped(
  root: string,
  tip: CommitId,
  today: CommitId,
  bases: readonly CommitId[],
): Promise<number> {
  if (bases.every((base) => base === today)) return 0;
  const count = async (...without: CommitId[]): Promise<number> =>
    Number(await git(root, ["rev-list", "--count", "--first-parent", tip, "--not", ...without]));
  return (await count(today)) - (await count(today, ...bases));
}

export async function holdsDropped(
  checkout: Checkout,
  item: ItemId,
  tip: CommitId,
  { base, defaultBranch }: Pick<Origin, "base" | "defaultBranch">,
): Promise<boolean> {
  const bases = [
    ...(await knownBases(checkout, item)),
    ...(await rememberedBase(checkout.root, defaultBranch, tip, item)),
  ];
  return (await countDropped(checkout.root, tip, base, bases)) > 0;
}
