import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { git } from "../git/git.ts";
import { rememberedBase } from "../git/history.ts";
import { keepExisting } from "../git/objects.ts";
import { attemptsAtItem } from "../home/attempts.ts";

/** The commits of the default branch that this home has sent the item from, or built its work on. */
export async function knownBases(checkout: Checkout, item: ItemId, today: CommitId): Promise<CommitId[]> {
  const attempts = await attemptsAtItem(checkout, item);
  const bases = [
    ...new Set(
      attempts.flatMap(({ plan, report, landing }) => [plan, report, landing].flatMap((file) => file?.base ?? [])),
    ),
  ];
  return bases.every((base) => base === today) ? bases : keepExisting(checkout.root, bases, String);
}

/** How many of the commits below `tip` the default branch had at one of `bases`, and lacks `today`. */
export async function countDroppedCommits(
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

export async function hasDroppedCommits(
  checkout: Checkout,
  item: ItemId,
  tip: CommitId,
  { base, defaultBranch }: Pick<Origin, "base" | "defaultBranch">,
): Promise<boolean> {
  const bases = [
    ...(await knownBases(checkout, item, base)),
    ...(await rememberedBase(checkout.root, { base, defaultBranch }, tip, item)),
  ];
  return (await countDroppedCommits(checkout.root, tip, base, bases)) > 0;
}
