import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CommitId } from "../../domain/ids.ts";
import { parseOriginUrl } from "../../domain/origin.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { openCheckout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { homePath, persistentId } from "../home/home.ts";
import { createOnce, readText } from "../system/files.ts";
import { environment } from "../system/scope.ts";
import { repositoryNamedIn } from "./state.ts";

/** Each of these can change while the repository stays the same, so any one of them ties it to a store. */
interface RepositoryIdentity {
  readonly root: string;
  readonly roots: readonly CommitId[];
  /** Origin's host and path, in lower case. */
  readonly origin: string | undefined;
  /** In git's own folder, which moves with the checkout and outlives its history. */
  readonly idFile: string;
}

export async function identityOf(root: string, roots: readonly CommitId[]): Promise<RepositoryIdentity> {
  const gitFolder = await git(root, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  const checkout = await openCheckout(root).catch(ifRefused("no-origin"));
  const address = checkout && parseOriginUrl(checkout.originUrl);
  const origin = address ? `${address.host}/${address.path}`.toLowerCase() : undefined;
  return { root, roots, origin, idFile: join(gitFolder, "abcd-embargo-id") };
}

/** Those of the home's stores that this repository had under an earlier history. */
export async function earlierStores(identity: RepositoryIdentity, stores: readonly string[]): Promise<string[]> {
  if (stores.length === 0) return [];
  const links = linksOf(identity, await readText(identity.idFile));
  const held = await heldCommits(identity.root, stores.map(rootCommitOf));
  const names = [identity.origin, environment().GH_REPO?.trim().toLowerCase()];
  const isOurs = async (store: string): Promise<boolean> => {
    if (held.includes(rootCommitOf(store)) || links.some((link) => existsSync(linkFile(store, link)))) return true;
    const repo = (await repositoryNamedIn(store))?.toLowerCase();
    return repo !== undefined && names.some((name) => name && `/${name}`.endsWith(`/${repo}`));
  };
  const verdicts = await Promise.all(stores.map(isOurs));
  return stores.filter((_, index) => verdicts[index]);
}

/** Notes what the repository is known by today, for the day when its history is another. */
export async function linkStores(identity: RepositoryIdentity, stores: readonly string[]): Promise<void> {
  if (stores.length === 0) return;
  // A check must still run where it can only read, and the stores that it found apply without a link.
  const links = linksOf(identity, await persistentId(identity.idFile).catch(() => undefined));
  const missing = stores.flatMap((store) => links.map((link) => linkFile(store, link))).filter((at) => !existsSync(at));
  await Promise.allSettled(missing.map((file) => createOnce(file, "")));
}

function linksOf({ roots, origin }: RepositoryIdentity, checkoutId: string | undefined): string[] {
  const facts = [
    ...roots.map((id) => `root ${id}`),
    origin && `origin ${origin}`,
    checkoutId && `id ${checkoutId.trim()}`,
  ];
  return facts.flatMap((fact) => (fact ? [createHash("sha256").update(fact).digest("hex").slice(0, 32)] : []));
}

/** Beside the store and not in it, since another program shares the store. */
function linkFile(store: string, link: string): string {
  return homePath(`${store}-links`, link);
}

function rootCommitOf(store: string): string {
  return store.split("/")[1] ?? "";
}

/** Reachable or not: git keeps a rewritten history for weeks. */
async function heldCommits(root: string, names: readonly string[]): Promise<string[]> {
  const ids = names.filter((name) => CommitId.safeParse(name).success);
  // With --missing, a partial clone does not ask origin for another repository's commit.
  const args = ["rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", ...ids, "--"];
  return ids.length > 0 ? (await git(root, args)).split("\n") : [];
}
