import { existsSync } from "node:fs";
import { realpath, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { findForge, forgeKinds, namedKind } from "../../adapters/forges/registry.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { git, gitComplaint, tryGit } from "../../adapters/git/git.ts";
import { keepExisting } from "../../adapters/git/objects.ts";
import { ensureHome, homePath } from "../../adapters/home/home.ts";
import { cloneOf } from "../../adapters/sync/repository.ts";
import {
  readSyncSettings,
  type SyncSettings,
  syncPath,
  turnSyncOff,
  withSyncLock,
  writeSyncSettings,
} from "../../adapters/sync/settings.ts";
import { survey } from "../../adapters/sync/survey.ts";
import { environment, inScope } from "../../adapters/system/scope.ts";
import { parseOriginUrl, withoutCredentials } from "../../domain/origin.ts";
import { isWithin } from "../../domain/path-folding.ts";
import { LOCAL_FOLDER } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { SYNC_BRANCH } from "../../domain/sync.ts";

export async function requireSettings(originKey: string): Promise<SyncSettings> {
  const settings = await readSyncSettings(originKey);
  if (!settings) throw refusal("sync-off", {});
  return settings;
}

/** Turns sync on, or points it at another remote. Says whether a forge has vouched that the remote is private. */
export async function setUpSync(checkout: Checkout, typed: string): Promise<{ isKnownPrivate: boolean }> {
  const { root, originKey } = checkout;
  await ensureHome();
  const remote = await locate(root, typed.trim());
  await requireAnotherRepository(checkout, remote);
  // What the person has named is origin's kind. It says nothing of another server, which must not get its token.
  const { host } = parseOriginUrl(checkout.originUrl);
  const forge =
    host === "" || host === parseOriginUrl(remote).host
      ? (await namedKind({ root, originUrl: remote }))?.name
      : undefined;
  const isKnownPrivate = await requireNotPublic({ remote, forge });
  await withSyncLock(originKey, async () => {
    const before = await readSyncSettings(originKey).catch(() => undefined);
    if (before?.remote !== remote)
      for (const path of [cloneOf(originKey), syncPath(originKey, "last.json")])
        await rm(path, { recursive: true, force: true });
    await writeSyncSettings(originKey, {
      remote,
      forge,
      roots: [...new Set([root, ...(before?.roots ?? [])])],
      skipped: before?.skipped ?? [],
    });
  });
  return { isKnownPrivate };
}

/** A remote of the checkout's may be given by its name. A path is made whole, since the sync runs elsewhere. */
async function locate(root: string, typed: string): Promise<string> {
  const named = await tryGit(root, ["config", "--get", `remote.${typed}.url`]);
  const [url, from] = named.exitCode === 0 ? [named.stdout.trim(), root] : [typed, process.cwd()];
  if (/^[^/]+:/.test(url)) return url;
  const path = resolve(from, withHome(url));
  return realpath(path).catch(() => path);
}

function withHome(path: string): string {
  return path.replace(/^~(?=\/)/, () => homedir());
}

/** Origin has many spellings, and forks. So a remote that has one of the project's commits is the project's too. */
async function requireAnotherRepository({ root, originUrl }: Checkout, remote: string): Promise<void> {
  const shown = { remote: withoutCredentials(remote) };
  const origins = [originUrl, ...(await git(root, ["remote", "get-url", "--push", "--all", "origin"])).split("\n")];
  const addressOf = (url: string): string => Object.values(parseOriginUrl(url)).join("/").toLowerCase();
  if (origins.map(addressOf).includes(addressOf(remote))) throw refusal("sync-to-origin", shown);
  const { exitCode, stdout, stderr } = await tryGit(homePath(), ["ls-remote", "--", remote]);
  if (exitCode !== 0) throw refusal("sync-unreachable", shown, gitComplaint(stderr));
  const tipsIn = (listing: string): string[] =>
    listing.split("\n").flatMap((line) => (line && !line.endsWith(`/${SYNC_BRANCH}`) ? line.split("\t", 1) : []));
  const tips = tipsIn(stdout);
  if (tips.length === 0) return;
  const ofOrigin = tipsIn((await tryGit(root, ["ls-remote", "origin"])).stdout);
  const ofProject = await keepExisting(root, tips, (tip) => `${tip}^{commit}`);
  const first = (await git(root, ["rev-list", "--max-parents=0", "--remotes=origin"])).split("\n");
  const isRelated =
    ofProject.length > 0 &&
    (await git(root, ["rev-list", "--max-parents=0", "--stdin"], { input: `${ofProject.join("\n")}\n` }))
      .split("\n")
      .some((commit) => first.includes(commit));
  if (isRelated || tips.some((tip) => ofOrigin.includes(tip))) throw refusal("sync-to-origin", shown);
}

/** False where the remote is on no forge that abcd knows. */
export async function requireNotPublic({
  remote,
  forge: name,
}: Pick<SyncSettings, "remote" | "forge">): Promise<boolean> {
  // GH_REPO stands for origin.
  return inScope({ environment: { ...environment(), GH_REPO: undefined } }, async () => {
    const forge = await findForge(
      { root: homePath(), originUrl: remote },
      (await forgeKinds()).find((kind) => kind.name === name),
    );
    if (await forge?.isPublic()) throw refusal("sync-to-public", { remote: withoutCredentials(remote) });
    return forge !== undefined;
  });
}

export async function stopSyncing({ originKey }: Checkout): Promise<void> {
  await withSyncLock(originKey, () => turnSyncOff(originKey));
}

/** A file may be named by its path, from here or from the checkout's root, or by its checkout's. */
export async function setSkipped(checkout: Checkout, typed: string, isSkipped: boolean): Promise<void> {
  await withSyncLock(checkout.originKey, async () => {
    const settings = await requireSettings(checkout.originKey);
    const files = [...new Set([...(await survey(checkout, settings)).files, ...settings.skipped])];
    const meanings = [process.cwd(), checkout.root].map((folder) => resolve(folder, withHome(typed.trim())));
    const paths = await Promise.all(meanings.map((path) => realpath(path).catch(() => path)));
    const file = [...meanings, ...paths].flatMap(
      (path) => files.find((each) => each === path || isWithin(each, join(path, LOCAL_FOLDER))) ?? [],
    )[0];
    if (!file)
      throw refusal("sync-unknown-file", { path: typed, files: files.filter(existsSync).join("\n") || "none yet" });
    const others = settings.skipped.filter((each) => each !== file);
    await writeSyncSettings(checkout.originKey, { ...settings, skipped: isSkipped ? [...others, file] : others });
  });
}
