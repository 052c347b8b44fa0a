import { LRUCache } from "lru-cache";
import { changesAgainstFirstParent } from "../../adapters/git/changes.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { conflictsBetween } from "../../adapters/git/merge.ts";
import { keepExisting } from "../../adapters/git/objects.ts";
import type { Replayer } from "../../adapters/git/replay.ts";
import { remake, replayBranch, signOff } from "../../adapters/git/replay.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import type { LandPlan, Layer } from "../../adapters/home/lands.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { requireNoForbiddenPath } from "../../domain/collect.ts";
import { closingMessage, squashedMessage } from "../../domain/commit.ts";
import { type CommitId, type ItemId, isRecordId } from "../../domain/ids.ts";
import { type LandVerdict, skipped } from "../../domain/land/progress.ts";
import { findCollision } from "../../domain/path-folding.ts";
import type { Reason } from "../../domain/refusal.ts";
import { fullReason, isRefusal, reasonFor } from "../../domain/refusal.ts";
import { listSome } from "../../domain/text.ts";
import { toolingIn } from "../../domain/tooling.ts";
import { requireApproved } from "./plan.ts";

export interface Stack {
  readonly head: CommitId;
  readonly layers: readonly Layer[];
  /** The items that would not go on, each with the layers that were below it. */
  readonly refused: readonly { readonly item: ItemId; readonly below: readonly Layer[]; readonly misfit: Misfit }[];
}

type Misfit = { readonly conflicts: readonly string[] } | { readonly reason: Reason };
type Admitted = LandPlan["admitted"][number];

type BuiltLayers = Map<string, { commit: CommitId } | Misfit>;

/** A search builds the same prefixes again and again. */
const builtByPlan = new LRUCache<string, BuiltLayers>({ max: 10, ttl: 60 * 60_000 });

/** No ref holds these commits, so `git gc` may have removed some. */
async function layersBuiltFor(root: string, { base, committer, signoff }: LandPlan): Promise<BuiltLayers> {
  const planKey = JSON.stringify([root, base, committer, signoff]);
  const layers: BuiltLayers = builtByPlan.get(planKey) ?? new Map();
  builtByPlan.set(planKey, layers);
  const commits = [...layers.values()].flatMap((built) => ("commit" in built ? [built.commit] : []));
  if ((await keepExisting(root, commits, String)).length < commits.length) layers.clear();
  return layers;
}

/** Puts those of the plan's items that are among `items` on the default branch, in the plan's order. It moves no ref. */
export async function buildStack(
  root: string,
  plan: LandPlan,
  items: readonly string[],
  squash: boolean,
): Promise<Stack> {
  const [layers, refused]: [Layer[], Stack["refused"][number][]] = [[], []];
  const layersBuilt = await layersBuiltFor(root, plan);
  let head = plan.base;
  for (const admitted of plan.admitted.filter(({ item }) => items.includes(item))) {
    const key = JSON.stringify([head, admitted, squash]);
    const lacking = admitted.after?.filter((blocker) => !layers.some(({ item }) => item === blocker)) ?? [];
    const built =
      lacking.length > 0
        ? {
            reason: reasonFor("blocker-not-landing", {
              blockers: listSome(lacking),
              items: [...(admitted.after ?? []), admitted.item].join(" "),
            }),
          }
        : (layersBuilt.get(key) ?? (await buildLayer(root, plan, head, admitted, squash)));
    if (lacking.length === 0) layersBuilt.set(key, built);
    if ("commit" in built) {
      layers.push({ item: admitted.item, base: head, commit: built.commit });
      head = built.commit;
    } else refused.push({ item: admitted.item, below: [...layers], misfit: built });
  }
  return { head, layers, refused };
}

async function buildLayer(
  root: string,
  { base, committer, signoff }: LandPlan,
  onto: CommitId,
  { item, tip, approved, floor }: Admitted,
  squash: boolean,
): Promise<{ commit: CommitId } | Misfit> {
  const replayer = { root, base, committer };
  const { head, conflict } = await replayBranch(replayer, onto, tip, floor);
  if (conflict) return { conflicts: conflict.paths };

  // A merge follows renames, so it can change a path that no commit named.
  const changes = await changesAgainstFirstParent(root, [{ id: head, parents: [onto] }]);
  if (changes.length === 0) return { commit: onto };
  const added = changes.flatMap(({ path, isNewPath }) => (isNewPath ? [path] : []));
  const collision =
    added.length > 0 &&
    findCollision(
      added,
      (await commitTree(root, head).list()).map(({ path }) => path),
    );
  if (collision) return { conflicts: collision };
  try {
    requireNoForbiddenPath({ id: tip, paths: changes.map(({ path }) => path) }, item);
    requireApproved(item, toolingIn(changes, (await readProjectAt(root, base)).config), new Set(approved));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { reason: fullReason(error) };
  }
  const commit = await finishLayer(replayer, item, onto, head, squash);
  return { commit: signoff ? await signOff(replayer, commit, [onto]) : commit };
}

/** Squashes the layer if asked to. Its last message closes the item's issue, which a push would otherwise leave open. */
async function finishLayer(
  replayer: Replayer,
  item: ItemId,
  onto: CommitId,
  head: CommitId,
  squash: boolean,
): Promise<CommitId> {
  if (!squash && isRecordId(item)) return head;
  const commits = await readCommits(replayer.root, [head, `^${onto}`]);
  const [last] = commits.slice(-1);
  if (!last) return head;
  if (squash && commits.length > 1) {
    const own = commits.filter(({ parents }) => parents.length === 1);
    const message = squashedMessage(own);
    return remake(replayer, own[0]?.id ?? head, last.tree, [onto], closingMessage([message], item) ?? message);
  }
  const message = closingMessage(
    commits.map((commit) => commit.message),
    item,
  );
  return message ? remake(replayer, head, last.tree, last.parents, message) : head;
}

/** What became of each item that the stack was built from. */
export async function verdictsOn(root: string, plan: LandPlan, { layers, refused }: Stack): Promise<LandVerdict[]> {
  const verdicts: LandVerdict[] = layers.map(({ item }) => ({ item, outcome: "stacked", with: [], reason: null }));
  for (const { item, below, misfit } of refused) {
    if ("reason" in misfit) verdicts.push(skipped(item, misfit.reason));
    else verdicts.push(await explainConflict(root, plan, item, below, misfit.conflicts));
  }
  return verdicts;
}

async function explainConflict(
  root: string,
  { base, defaultBranch, admitted }: LandPlan,
  item: ItemId,
  below: readonly Layer[],
  paths: readonly string[],
): Promise<LandVerdict> {
  const tipOf = (wanted: ItemId): CommitId => admitted.find((each) => each.item === wanted)?.tip ?? base;
  const pairs = [base, ...below.map((layer) => tipOf(layer.item))].map((other) => [other, tipOf(item)] as const);
  const [onBase = [], ...onOthers] = (await conflictsBetween({ root, base }, pairs)) ?? [];
  let partners = below.filter((_, index) => onOthers[index]?.some((path) => !onBase.includes(path)));

  // Some conflicts take several items, or are over a name alone. Then it is those that changed the same paths.
  if (partners.length === 0 && onBase.length === 0) {
    const changes = await changesAgainstFirstParent(
      root,
      below.map((layer) => ({ id: layer.commit, parents: [layer.base] })),
    );
    const touching = new Set(changes.flatMap(({ commit, path }) => (paths.includes(path) ? [commit] : [])));
    partners = below.filter(({ commit }) => touching.has(commit));
  }
  const items = partners.map((layer) => layer.item);
  const others = listSome(onBase.length > 0 || items.length === 0 ? [defaultBranch, ...items] : items);
  return {
    item,
    outcome: "conflict",
    with: items,
    reason: reasonFor("land-conflict", { item, others, paths: listSome(paths) }),
  };
}
