import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFile } from "atomically";
import { BUNDLE_PATH } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { builtFile, ifMissing } from "../system/files.ts";
import { gitFolderOf } from "./checkout.ts";
import { git, gitIfAny } from "./git.ts";
import {
  HOOK_CODE,
  prePushShim,
  RECEIVING_HOOKS,
  SHIMS_FOLDER,
  SWITCHES,
  shimFor,
  WORKING_HOOKS,
} from "./hook-shims.ts";
import { readObjects } from "./objects.ts";
import { ownHooksFolder } from "./own-hook.ts";

// git writes a later `git config core.hooksPath`, such as husky's, into the [core] section above these, so they still
// win. Unlike a worktree's own configuration, they reach every worktree and need no repository extension.
const INCLUDES = [
  { key: "includeIf.gitdir:/.path", file: "main.config" },
  { key: "includeIf.gitdir:./worktrees/.path", file: "linked.config" },
] as const;

/** `session` marks a cloud clone, in all its worktrees and before `begin` has run. */
export function hookFile(gitFolder: string, name: string): string {
  return join(gitFolder, SHIMS_FOLDER, name);
}

/** Turns the push hook on in every worktree of the repository, and leaves its own hooks working. */
export async function installPushHook(root: string, switches?: Record<keyof typeof SWITCHES, boolean>): Promise<void> {
  const gitFolder = await gitFolderOf(root);
  const shims = join(gitFolder, SHIMS_FOLDER);
  await mkdir(shims, { recursive: true });
  const own = await ownHooksFolder({ root, gitFolder });
  const receiving = RECEIVING_HOOKS.filter((name) => existsSync(join(own, name)));
  // A relative path outlasts a move of the checkout, but is no use to a linked worktree or a receiving hook.
  const isMovable = gitFolder === join(root, ".git") && receiving.length === 0;
  await Promise.all([
    installCode(root, gitFolder),
    put(join(shims, "pre-push"), prePushShim(process.execPath), 0o755),
    ...[...WORKING_HOOKS, ...receiving].map((name) => put(join(shims, name), shimFor(name), 0o755)),
    ...RECEIVING_HOOKS.filter((name) => !receiving.includes(name)).map((name) =>
      rm(join(shims, name), { force: true }),
    ),
    ...Object.entries(switches ?? {}).map(([name, isOn]) => {
      const file = join(shims, SWITCHES[name as keyof typeof SWITCHES]);
      return isOn ? put(file, "") : rm(file, { force: true });
    }),
    put(join(shims, INCLUDES[0].file), hooksPathSetting(isMovable ? `.git/${SHIMS_FOLDER}` : shims)),
    put(join(shims, INCLUDES[1].file), hooksPathSetting(shims)),
  ]);
  for (const { key, file } of INCLUDES) {
    const entry = [key, `${SHIMS_FOLDER}/${file}`];
    if (!(await gitIfAny(root, ["config", "--local", "--fixed-value", "--get", ...entry])))
      await git(root, ["config", "--local", "--add", ...entry]);
  }
  const inForce = await git(root, ["config", "--get", "core.hooksPath"], { hooks: true });
  if (resolve(root, inForce) !== shims) throw refusal("push-hook-outranked", {});
}

export async function uninstallPushHook(root: string): Promise<void> {
  for (const { key, file } of INCLUDES) {
    const entry = [key, `${SHIMS_FOLDER}/${file}`];
    if (await gitIfAny(root, ["config", "--local", "--fixed-value", "--get", ...entry]))
      await git(root, ["config", "--local", "--fixed-value", "--unset-all", ...entry]);
  }
  await rm(join(await gitFolderOf(root), SHIMS_FOLDER), { recursive: true, force: true });
}

export async function hasPushHook(root: string): Promise<boolean> {
  return existsSync(hookFile(await gitFolderOf(root), "pre-push"));
}

async function installCode(root: string, gitFolder: string): Promise<void> {
  const target = hookFile(gitFolder, HOOK_CODE);
  // Only the committed bundle is an .mjs file, and it installs the hook only in a session.
  if (!import.meta.url.endsWith(".mjs")) return put(target, await readFile(builtFile("cloud/abcd.mjs")));
  await put(hookFile(gitFolder, "session"), "");
  const running = await readFile(fileURLToPath(import.meta.url));
  // On a later run this may be the work's own edit of the bundle, so only origin's copy replaces the first.
  const [published] = await readObjects(root, [`refs/remotes/origin/HEAD:${BUNDLE_PATH}`], running.length);
  if (!existsSync(target) || published?.bytes?.equals(running)) await put(target, running);
}

function hooksPathSetting(path: string): string {
  return `[core]\n\thooksPath = "${path.replace(/["\\]/g, "\\$&")}"\n`;
}

async function put(file: string, content: string | Buffer, mode = 0o644): Promise<void> {
  const bytes = Buffer.from(content);
  if (!(await readFile(file).catch(ifMissing))?.equals(bytes)) await writeFile(file, bytes, { mode, fsync: false });
}
