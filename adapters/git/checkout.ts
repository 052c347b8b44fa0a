import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { RESERVATION_PREFIX } from "../../domain/branches.ts";
import { parseOriginUrl } from "../../domain/origin.ts";
import { LOCAL_FOLDER } from "../../domain/paths.ts";
import { ifRefused, refusal } from "../../domain/refusal.ts";
import { createOnce, readStored, writeStored } from "../system/files.ts";
import { git, gitComplaint, gitIfAny, tryGit } from "./git.ts";
import { readObjects } from "./objects.ts";

/** A working tree that has an origin. */
export interface Checkout {
  readonly root: string;
  /** Shared by all of a repository's linked worktrees. */
  readonly gitFolder: string;
  /** As configured, so it may hold credentials: never print or store it. */
  readonly originUrl: string;
  /** The same for every clone of one URL, kept through a rename, and safe to publish. */
  readonly originKey: string;
}

async function locate(folder: string): Promise<{ root: string; gitFolder: string }> {
  const found = await tryGit(folder, ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"]);
  const [root, gitFolder] = found.stdout.split("\n");
  if (found.exitCode !== 0 || !root || !gitFolder) throw refusal("no-repository", {}, gitComplaint(found.stderr));
  return { root, gitFolder };
}

/** The top of the working tree that holds `folder`, for verbs that need no origin. */
export async function repositoryRoot(folder: string): Promise<string> {
  return (await askOnce(folder)).root;
}

/** The folder that all of the repository's working trees share. */
export async function gitFolderOf(root: string): Promise<string> {
  return (await askOnce(root)).gitFolder;
}

interface Located {
  readonly root: string;
  readonly gitFolder: string;
  readonly stamp: string | undefined;
  /** Origin's URL, once it has been asked for. */
  configured?: string;
}

const located = new LRUCache<string, Located>({ max: 1000, ttl: 60_000 });

/** Every step opens its checkout anew. git is asked again once the repository, or its configuration, is another file. */
async function askOnce(folder: string): Promise<Located> {
  const known = located.get(folder);
  if (known && known.stamp === (await stampOf(folder, known.gitFolder))) return known;
  const { root, gitFolder } = await locate(folder);
  const found = { root, gitFolder, stamp: await stampOf(folder, gitFolder) };
  if (found.stamp && root === folder) located.set(folder, found);
  return found;
}

async function stampOf(root: string, gitFolder: string): Promise<string | undefined> {
  const files = [join(root, ".git"), join(gitFolder, "config")];
  const [git, config] = await Promise.all(files.map((file) => stat(file, { bigint: true }))).catch(() => []);
  return git && config && `${git.ino} ${config.ino} ${config.ctimeNs}`;
}

export async function openCheckout(folder: string): Promise<Checkout> {
  const found = await askOnce(folder);
  found.configured ??= await gitIfAny(found.root, ["config", "--get", "remote.origin.url"]);
  const { root, gitFolder, configured } = found;
  if (!configured) throw refusal("no-origin", {});
  const isPath = !/^[^/]+:/.test(configured);
  const originUrl = isPath
    ? await realpath(resolve(root, configured)).catch(() => resolve(root, configured))
    : configured;
  return { root, gitFolder, originUrl, originKey: await originKeyOf({ root, gitFolder, originUrl }) };
}

/** For work on the person's own commits, which needs no origin. A checkout without one stands in for its own. */
export async function openOwnCheckout(folder: string): Promise<Checkout> {
  const { root, gitFolder } = await askOnce(folder);
  return (
    (await openCheckout(root).catch(ifRefused("no-origin"))) ?? {
      root,
      gitFolder,
      originUrl: root,
      originKey: digestOf(root),
    }
  );
}

/** The roots of all the repository's working trees, the main one first. */
export async function worktreesOf(root: string): Promise<string[]> {
  const listing = await git(root, ["worktree", "list", "--porcelain"]);
  return [...listing.matchAll(/^worktree (.+)$/gm)].map(([, path = ""]) => path);
}

export function isShallow({ gitFolder }: Pick<Checkout, "gitFolder">): boolean {
  return existsSync(join(gitFolder, "shallow"));
}

export function localPath(root: string, ...parts: string[]): string {
  return join(root, LOCAL_FOLDER, ...parts);
}

/** Like `localPath`, for writing: the folder ignores itself, so nothing personal is committed even before `init`. */
export async function writableLocalPath(root: string, ...parts: string[]): Promise<string> {
  await createOnce(localPath(root, ".gitignore"), "*\n");
  return localPath(root, ...parts);
}

// Workflows and requests are filed under a key that is made from origin's URL. A repository can be renamed or moved, so a
// checkout remembers the key that went with each URL, and carries it over to a new URL of the same repository.

const KnownKeys = z.array(z.object({ url: z.string(), key: z.string() }));
type CheckoutPaths = Omit<Checkout, "originKey">;

function digestOf(originUrl: string): string {
  const { host, path } = parseOriginUrl(originUrl);
  return createHash("sha256").update(`${host}/${path}`).digest("hex").slice(0, 12);
}

function fileIn(gitFolder: string): string {
  return join(gitFolder, "abcd-origins.json");
}

async function originKeyOf(place: CheckoutPaths): Promise<string> {
  const url = digestOf(place.originUrl);
  const known = (await readStored(fileIn(place.gitFolder), KnownKeys)) ?? [];
  const [same, last] = [known.find((each) => each.url === url), known.at(-1)];
  if (same || !last) return same?.key ?? url;

  const isSame = await sharesReservations(place.root);
  const originKey = isSame === false ? url : last.key;
  if (isSame !== undefined) await rememberOriginKey({ ...place, originKey });
  return originKey;
}

export async function rememberOriginKey({ gitFolder, originUrl, originKey }: Checkout): Promise<void> {
  const url = digestOf(originUrl);
  const known = (await readStored(fileIn(gitFolder), KnownKeys)) ?? [];
  if (known.at(-1)?.url !== url)
    await writeStored(fileIn(gitFolder), [...known.filter((each) => each.url !== url), { url, key: originKey }]);
}

/** A reservation's commit is made for one repository alone. Undefined while origin does not answer. */
async function sharesReservations(root: string): Promise<boolean | undefined> {
  const { exitCode, stdout } = await tryGit(root, ["ls-remote", "origin", `refs/heads/${RESERVATION_PREFIX}*`]);
  return exitCode === 0
    ? (await readObjects(root, stdout.match(/^[0-9a-f]+(?=\t)/gm) ?? [], 0)).some(Boolean)
    : undefined;
}
