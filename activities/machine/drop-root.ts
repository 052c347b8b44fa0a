import { access, constants } from "node:fs/promises";
import { tmpdir } from "node:os";
import { execa } from "execa";
import { gitEnvironment } from "../git/git.ts";
import { isRoot } from "../system/processes.ts";
import { giveCheckout } from "./access.ts";
import { gitLoginVariables } from "./git-login.ts";
import { type MachineState, readMachineState, type User } from "./state.ts";

declare global {
  namespace NodeJS {
    interface Process {
      /** Missing from Node's type declarations. */
      initgroups?(user: string, extraGroup: number): void;
    }
  }
}

const IN_ROOTS_HOME = /^(XDG_\w+_HOME|XDG_RUNTIME_DIR|GIT_CONFIG_GLOBAL|MAIL)$/;
const PROBE_TIMEOUT_MS = 30_000;

async function preparedForRoot(root: string): Promise<MachineState | undefined> {
  return isRoot() ? readMachineState(root) : undefined;
}

/** For a verb's entry. Becomes, for good, the user that `setup` made. Gives undefined where there is no root or no such user. */
export async function dropRoot(root: string): Promise<User | undefined> {
  const machine = await preparedForRoot(root);
  if (machine) await giveCheckout(root, machine.user);
  return dropRootToRead(root);
}

/** Like `dropRoot`, but changes no file's owner. */
export async function dropRootToRead(root: string): Promise<User | undefined> {
  const machine = await preparedForRoot(root);
  if (machine) await become(machine.user, await environmentFor(root, machine));
  return machine?.user;
}

/**
 * Drops root for `work`, so that the repository's hooks do not run as root. Where only root can push, by an SSH key for
 * example, it stays root: every session must be able to report.
 */
export async function asWhoeverCanPush<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  const machine = await preparedForRoot(root).catch(() => undefined);
  if (!machine) return work();
  const { user } = machine;
  await giveCheckout(root, user);
  const env = await environmentFor(root, machine);
  if (!(await canPush(root, user, env))) return work().finally(() => giveCheckout(root, user));
  await become(user, env);
  return work();
}

async function environmentFor(root: string, { user, variables }: MachineState): Promise<NodeJS.ProcessEnv> {
  return {
    ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (IN_ROOTS_HOME.test(name) ? [[name]] : []))),
    ...variables,
    ...(await gitLoginVariables(root)),
    HOME: user.home,
    USER: user.name,
    LOGNAME: user.name,
  };
}

/** A dry run logs in to origin as a push does, and sends nothing. `tryGit` cannot run git as another user. */
async function canPush(root: string, { uid, gid }: User, changes: NodeJS.ProcessEnv): Promise<boolean> {
  const args = ["-c", "core.hooksPath=/dev/null", "push", "--dry-run", "origin", "HEAD:refs/heads/abcd-dry-run"];
  const options = { cwd: root, uid, gid, env: gitEnvironment(changes), extendEnv: false, timeout: PROBE_TIMEOUT_MS };
  return !(await execa("git", args, { ...options, stdio: "ignore", reject: false })).failed;
}

async function become({ name, uid, gid }: User, changes: NodeJS.ProcessEnv): Promise<void> {
  // The groups go first: after setuid there is no right left to change them.
  process.initgroups?.(name, gid);
  process.setgid?.(gid);
  process.setuid?.(uid);
  for (const [variable, value] of Object.entries(changes)) {
    if (value === undefined) delete process.env[variable];
    else process.env[variable] = value;
  }
  await access(tmpdir(), constants.W_OK).catch(() => {
    process.env.TMPDIR = "/tmp";
  });
}
