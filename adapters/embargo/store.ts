import { lstat } from "node:fs/promises";
import type { CommitId } from "../../domain/ids.ts";
import { type Embargo, embargoOf } from "../../domain/scan/embargo.ts";
import type { Checkout } from "../git/checkout.ts";
import { isHistoryCut, rootCommits } from "../git/commits.ts";
import { fetchOrigin } from "../git/fetch.ts";
import { homePath } from "../home/home.ts";
import { ifMissing, namesIn } from "../system/files.ts";
import { earlierStores, identityOf, linkStores } from "./links.ts";
import { embargoUnreadable, readEmbargoState } from "./state.ts";

/** The embargo of the repository whose default branch is at `base`; undefined when it has no store. */
export async function loadEmbargo(root: string, base: CommitId): Promise<Embargo | undefined> {
  return (await homeHasStores()) ? embargoUnder(root, await rootCommits(root, base)) : undefined;
}

/** The same without the network, where the checkout has fetched from origin before. */
export async function loadEmbargoOffline(checkout: Checkout): Promise<Embargo | undefined> {
  if (!(await homeHasStores())) return undefined;
  const roots = await rootCommits(checkout.root, "--remotes=origin");
  if (roots.length > 0) return embargoUnder(checkout.root, roots);
  return loadEmbargo(checkout.root, (await fetchOrigin(checkout)).base);
}

/** For a repository that has no origin to ask, as after `git filter-repo`. */
export async function loadEmbargoWithoutOrigin(root: string): Promise<Embargo | undefined> {
  return embargoUnder(root, []);
}

async function embargoUnder(root: string, roots: readonly CommitId[]): Promise<Embargo | undefined> {
  const stores = await findStores(root, roots);
  if (stores.length === 0) return undefined;
  return embargoOf(await Promise.all(stores.map(async (path) => ({ path, state: await readEmbargoState(path) }))));
}

/** The stores under these root commits, and those of the repository's earlier histories. Each is linked to it. */
export async function findStores(root: string, roots: readonly CommitId[]): Promise<string[]> {
  const current = await existingStores(await storePlaces(root, roots));
  const all = await storesInHome().catch((): never => {
    throw embargoUnreadable(
      "the stores in abcd's home cannot be listed",
      "Make its `worktrees` a folder that you can read",
    );
  });
  const identity = await identityOf(root, roots);
  const others = all.filter((store) => !current.includes(store));
  const stores = [...current, ...(await earlierStores(identity, others))];
  await linkStores(identity, stores);
  return stores;
}

/** Where a repository with these root commits may keep a store, relative to abcd's home. */
export async function storePlaces(root: string, roots: readonly CommitId[]): Promise<string[]> {
  if (await isHistoryCut(root, roots))
    throw embargoUnreadable(
      "this shallow clone lacks the first commit, which names its store",
      "Run `git fetch --unshallow` (or, if `.git/info/grafts` cuts the history, move that file away)",
    );
  return roots.map(storeUnder);
}

function storeUnder(rootCommit: string): string {
  return `worktrees/${rootCommit}/embargo`;
}

/** Whether any repository may have a store here. With none, git is asked nothing. */
export async function homeHasStores(): Promise<boolean> {
  return storesInHome().then(
    (stores) => stores.length > 0,
    () => true,
  );
}

async function storesInHome(): Promise<string[]> {
  return existingStores((await namesIn(homePath("worktrees"))).map(storeUnder));
}

/** A store that cannot be examined counts as present. */
export async function existingStores(stores: readonly string[]): Promise<string[]> {
  const examine = (store: string): Promise<boolean> =>
    lstat(homePath(store))
      .catch(ifMissing)
      .then(Boolean, () => true);
  const found = await Promise.all(stores.map(examine));
  return stores.filter((_, index) => found[index]);
}
