import { join } from "node:path";
import * as z from "zod";
import type { Fit } from "../../domain/hand-off/row.ts";
import { CommitId, type ItemId } from "../../domain/ids.ts";
import { changelogsAt } from "../git/changelogs.ts";
import type { Checkout } from "../git/checkout.ts";
import { readCommits, revList } from "../git/commits.ts";
import { conflictsBetween } from "../git/merge.ts";
import { readStored, writePrivate } from "../system/files.ts";

export interface WorkFit {
  readonly fit: Fit;
  readonly conflicts: readonly string[];
}

/** What is known while the default branch is at `base`: the conflicts between two commits, or null where one holds the other. */
const Known = z.object({ base: CommitId, pairs: z.record(z.string(), z.array(z.string()).nullable()) });
type Pair = readonly [CommitId, CommitId];
type Answers = (string[] | null | undefined)[];

const MOST_PAIRS = 2000;

/** How each piece of work fits the default branch. A fixed number of processes serves any number of tips. */
export async function readFits(
  checkout: Checkout,
  base: CommitId,
  tips: readonly CommitId[],
): Promise<Map<CommitId, WorkFit>> {
  const { root } = checkout;
  const answers = await remembered(
    checkout,
    base,
    tips.map((tip) => [base, tip]),
    async (pairs) => {
      const onTop = new Set([
        base,
        ...(
          await revList(
            root,
            ["--ancestry-path", `^${base}`],
            pairs.map(([, tip]) => tip),
          )
        ).flat(),
      ]);
      const behind = pairs.filter(([, tip]) => !onTop.has(tip));
      const conflicts = (await conflictsBetween({ root, base }, behind))?.values();
      return pairs.map(([, tip]) => (onTop.has(tip) ? null : conflicts?.next().value));
    },
  );
  return new Map(
    tips.flatMap((tip, index): [CommitId, WorkFit][] => {
      const conflicts = answers[index];
      if (conflicts === undefined) return [];
      return [
        [
          tip,
          { fit: !conflicts ? "current" : conflicts.length > 0 ? "conflicts" : "behind", conflicts: conflicts ?? [] },
        ],
      ];
    }),
  );
}

/** For each item, the others whose work conflicts with its own. Only work that changes the same file is compared. */
export async function readClashes(
  checkout: Checkout,
  base: CommitId,
  works: readonly { readonly item: ItemId; readonly tip: CommitId }[],
): Promise<Map<ItemId, ItemId[]>> {
  const clashes = new Map<ItemId, ItemId[]>();
  if (works.length < 2) return clashes;
  const { root } = checkout;
  const [isChangelog, commits] = await Promise.all([
    changelogsAt(root, base),
    readCommits(
      root,
      [`^${base}`],
      works.map(({ tip }) => tip),
    ),
  ]);
  const pathsUpTo = new Map<CommitId, string[]>();
  for (const { id, parents, paths } of commits)
    pathsUpTo.set(id, [...parents.flatMap((parent) => pathsUpTo.get(parent) ?? []), ...paths]);

  const sides = works.map((work) => ({ ...work, paths: new Set(pathsUpTo.get(work.tip)) }));
  const sharing = (isWanted: (path: string) => boolean): (typeof sides)[] =>
    sides.flatMap((one, index) =>
      sides
        .slice(index + 1)
        .flatMap((other) =>
          [...one.paths].some((path) => other.paths.has(path) && isWanted(path)) ? [[one, other]] : [],
        ),
    );
  // Nearly all work shares a changelog, and nearly none conflicts there, so those pairs are the first to be left out.
  const all = sharing(() => true);
  const couples = (all.length > MOST_PAIRS ? sharing((path) => !isChangelog(path)) : all).slice(0, MOST_PAIRS);
  const pairs = couples.map(([one, other]): Pair => [one?.tip ?? base, other?.tip ?? base]);
  const answers = await remembered(
    checkout,
    base,
    pairs,
    async (unknown) => (await conflictsBetween({ root, base }, unknown)) ?? [],
  );

  for (const couple of couples.filter((_, index) => answers[index]?.length))
    for (const side of couple)
      clashes.set(side.item, [
        ...(clashes.get(side.item) ?? []),
        ...couple.flatMap((other) => (other === side ? [] : [other.item])),
      ]);
  return clashes;
}

async function remembered(
  { gitFolder }: Checkout,
  base: CommitId,
  pairs: readonly Pair[],
  workOut: (unknown: readonly Pair[]) => Promise<Answers>,
): Promise<Answers> {
  if (pairs.length === 0) return [];
  const file = join(gitFolder, "abcd-fit.json");
  const stored = await readStored(file, Known).catch(() => undefined);
  const known = stored?.base === base ? stored.pairs : {};
  const unknown = pairs.filter((pair) => known[pair.join(" ")] === undefined);
  if (unknown.length > 0) {
    const answers = await workOut(unknown);
    for (const [index, pair] of unknown.entries())
      if (answers[index] !== undefined) known[pair.join(" ")] = answers[index];
    // A full disk must not keep the person from looking.
    await writePrivate(file, JSON.stringify({ base, pairs: known })).catch(() => {});
  }
  return pairs.map((pair) => known[pair.join(" ")]);
}
