import { chmod, realpath, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { git, gitIfAny } from "../../adapters/git/git.ts";
import { ifMissing } from "../../adapters/system/files.ts";
import { environment } from "../../adapters/system/scope.ts";
import { isWithin } from "../../domain/path-folding.ts";
import type { SessionUser } from "./user.ts";

/** The variables by which programs find a proxy's certificate authority. */
const CA_VARIABLE = /^(SSL_CERT_FILE|NODE_EXTRA_CA_CERTS|\w+_CA_BUNDLE|\w+_CAINFO|PIP_CERT|NPM_CONFIG_CAFILE)$/i;

async function may({ uid, gid }: SessionUser, test: "-r" | "-x", path: string): Promise<boolean> {
  return !(await execa("test", [test, path], { uid, gid, cwd: "/", reject: false })).failed;
}

/** The worktree's own git folder, and the one that all worktrees share. */
export async function gitFolders(root: string): Promise<string[]> {
  return (await git(root, ["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"])).split("\n");
}

/** Gives the user whatever in the checkout is not theirs, such as the files that root's editing tools made. */
export async function giveCheckout(root: string, { uid, gid }: SessionUser): Promise<void> {
  const [own = root, shared = root] = await gitFolders(root);
  // A linked worktree keeps its objects and branches elsewhere, beside those of other sessions' worktrees.
  const places = [root, own, shared].filter((path, index) => index === 0 || !isWithin(path, root));
  const notTheirs = [...places, "-xdev", "-path", join(shared, "worktrees"), "-prune", "-o", "!", "-user", String(uid)];
  // A file that a running build removes meanwhile, or a read-only mount, fails find and harms nothing.
  await execa("find", [...notTheirs, "-exec", "chown", "-h", `${uid}:${gid}`, "{}", "+"], { reject: false });
}

/** git refuses a repository that another user owns, even for root. */
export async function trustForRoot(root: string): Promise<void> {
  const trusted = await gitIfAny(root, ["config", "--global", "--get-all", "safe.directory"]);
  // The host goes on using the repository that a linked worktree belongs to.
  const main = (await gitFolders(root))[1]?.replace(/\/\.git$/, "") ?? root;
  for (const folder of new Set([root, main]))
    if (!trusted?.split("\n").includes(folder))
      await git(root, ["config", "--global", "--add", "safe.directory", folder]);
}

/** Lets the user pass through, but not list, the folders above each path. Gives those that were closed. */
export async function openWayTo(paths: readonly string[], user: SessionUser): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => realpath(path)));
  const opened: string[] = [];
  for (const folder of new Set([...paths, ...real].flatMap(foldersAbove))) {
    const { mode } = await stat(folder);
    if (mode & 0o001 || (await may(user, "-x", folder))) continue;
    await chmod(folder, mode | 0o001);
    opened.push(folder);
  }
  return opened;
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [...foldersAbove(parent), parent];
}

/** Copies each certificate file that only root can read to the user's home. Gives the variables that name the copies. */
export async function shareCertificates(root: string, user: SessionUser): Promise<Record<string, string>> {
  const named = { GIT_SSL_CAINFO: await gitIfAny(root, ["config", "--path", "http.sslCAInfo"]), ...environment() };
  const copies: Record<string, string> = {};
  for (const [name, file] of Object.entries(named)) {
    if (!file || !CA_VARIABLE.test(name)) continue;
    if (!(await stat(file).catch(ifMissing))?.isFile() || (await may(user, "-r", file))) continue;
    const copy = join(user.home, `.${name}.pem`);
    // Written as the user, so that no link in their home can steer root's write.
    await execa("tee", [copy], { uid: user.uid, gid: user.gid, cwd: "/", inputFile: file, stdout: "ignore" });
    copies[name] = copy;
  }
  return copies;
}
