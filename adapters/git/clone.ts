import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import { refusal } from "../../domain/refusal.ts";
import { removeFolder } from "../system/files.ts";
import { type Checkout, isShallow } from "./checkout.ts";
import { fillClone, filtersFor, keepSettings, readUnappliedFilters } from "./fill.ts";
import { git, gitComplaint, tryGit } from "./git.ts";
import type { GitResult } from "./run.ts";
import { type OwnSettings, readOwnSettings, settingIn } from "./settings.ts";
import { holdsLogin, loginVariables, withUrlLogin } from "./url-login.ts";

/** Packed objects are copied as they are, and no time goes on making the loose ones small. */
const COPY_QUICKLY = ["pack.window=0", "pack.compression=1"];

/** `kept` are settings for the clone's own file. It has no files yet. */
async function cloneFrom(
  url: string,
  { root, gitFolder }: Checkout,
  { reach, partialFilter }: OwnSettings,
  folder: string,
  kept: readonly string[],
  ...options: string[]
): Promise<void> {
  await removeFolder(folder);
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  // Objects are borrowed for speed, then copied: the clone shares no file with the checkout, and holds nothing unpushed.
  // A partial checkout has too few to lend.
  const objects = partialFilter ? [`--filter=${partialFilter}`] : ["--reference-if-able", gitFolder, "--dissociate"];
  const alone = ["--no-local", "--single-branch", "--no-checkout", ...objects];
  const uploadPack = settingIn(reach, "remote.origin.uploadpack");
  const settings = [...kept.flatMap((setting) => ["--config", setting]), ...(uploadPack ? ["-u", uploadPack] : [])];
  const args = [
    "clone",
    "--progress",
    "--origin=origin",
    ...alone,
    ...settings,
    ...options,
    "--",
    withoutCredentials(url),
    folder,
  ];
  const config = [...reach.filter((setting) => !kept.includes(setting)), ...COPY_QUICKLY];
  const result = await tryGit(root, args, { config });
  if (result.exitCode !== 0) throw refusal("origin-unreachable", {}, gitComplaint(result.stderr));
}

/** A fresh clone of origin's default branch, which reaches origin and fills its files as the checkout does, given `loginVariables`. `more` are settings for its own file. */
export async function cloneForSession(checkout: Checkout, folder: string, more: readonly string[] = []): Promise<void> {
  const settings = await readOwnSettings(checkout.root);
  const kept = [...settings.reach.filter((setting) => !holdsLogin(setting)), ...settings.fill];
  const make = async (): Promise<void> => {
    await cloneFrom(checkout.originUrl, checkout, { ...settings, reach: kept }, folder, [...kept, ...more]);
    await fillClone(checkout, { ...settings, reach: [] }, folder, ["HEAD"]);
  };
  await withUrlLogin(checkout, make, settings.reach);
  await keepSettings(folder, filtersFor(checkout, settings, await readUnappliedFilters(folder)));
}

interface CloneOptions {
  /** More commits that it must have. */
  readonly others?: readonly CommitId[];
  /** For the person's own commit, which needs no origin. The clone may then hold what they have not pushed. */
  readonly isOwn?: boolean;
}

/** A fresh clone at `commit`, as shallow or as partial as the checkout, with none of its credentials. */
export async function cloneAt(
  checkout: Checkout,
  folder: string,
  commit: CommitId,
  { others = [], isOwn }: CloneOptions = {},
): Promise<void> {
  const { root, originUrl } = checkout;
  const settings = await readOwnSettings(root);
  const url = isOwn && !settings.partialFilter ? root : originUrl;
  const make = async (): Promise<void> => {
    await cloneFrom(
      url,
      checkout,
      settings,
      folder,
      settings.fill,
      ...(isShallow(checkout) && url !== root ? ["--depth=1"] : []),
    );
    await fetchFromCheckout(folder, root, [commit, ...others]);
    await fillClone(checkout, settings, folder, ["--detach", commit]);
  };
  await withUrlLogin(checkout, make, settings.reach);
  if (url !== originUrl) await git(folder, ["remote", "set-url", "origin", withoutCredentials(originUrl)]);
}

const ONLY_THOSE = ["--verbose", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
// Protocol 2 serves any commit by its id.
const BY_ID = ["protocol.version=2", "protocol.file.allow=always"];

/** Copies commits from the person's checkout, which may be shallow, or have to fetch their files first. */
export async function fetchFromCheckout(into: string, root: string, commits: readonly string[]): Promise<void> {
  await git(into, ["fetch", ...ONLY_THOSE, "--update-shallow", "--", root, ...commits], {
    config: BY_ID,
    env: { GIT_NO_LAZY_FETCH: "0" },
  });
}

/** Copies commits from one of abcd's clones. */
export async function fetchCommits(into: string, from: string, refspecs: readonly string[]): Promise<void> {
  await git(into, ["fetch", ...ONLY_THOSE, "--", from, ...refspecs], { config: BY_ID });
}

/** Checks out all that can be reached. One that cannot is left out only if the person's checkout does without it too. */
export async function checkOutSubmodules(checkout: Checkout, folder: string): Promise<void> {
  if (!existsSync(join(folder, ".gitmodules"))) return;
  const { root } = checkout;
  const config = (await readOwnSettings(root)).reach;
  const env = await loginVariables(checkout, config);
  const update = (...paths: string[]): Promise<GitResult> =>
    tryGit(folder, ["submodule", "update", "--init", "--recursive", "--progress", "--", ...paths], { config, env });
  if ((await update()).exitCode === 0) return;
  const { stdout } = await tryGit(root, ["submodule", "status"]);
  const unused = [...stdout.matchAll(/^-\w+ (.+)$/gm)].map(([, path]) => `:(exclude,literal)${path}`);
  const { exitCode, stderr } = await update(".", ...unused);
  if (exitCode !== 0) throw refusal("submodule-unavailable", {}, gitComplaint(stderr));
}
