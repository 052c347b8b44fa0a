import { access, constants } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { repositoryRoot } from "../../adapters/git/checkout.ts";
import { isRoot } from "../../adapters/system/processes.ts";
import { isWithin } from "../../domain/path-folding.ts";
import { giveCheckout } from "./access.ts";
import { gitLoginVariables, tryLogin } from "./git-login.ts";
import { type MachineState, readMachineState, type SessionUser } from "./user.ts";

declare global {
  namespace NodeJS {
    interface Process {
      /** Missing from Node's type declarations. */
      initgroups?(user: string, extraGroup: number): void;
    }
  }
}

const IN_ROOTS_HOME = /^(XDG_\w+_HOME|XDG_RUNTIME_DIR|GIT_CONFIG_GLOBAL|MAIL)$/;
/** Where a tool writes its packages. Unset, that is in the user's own home. */
const WRITTEN_TO = /^(CARGO_HOME|GO(PATH|CACHE|MODCACHE)|BUN_INSTALL|GRADLE_USER_HOME|\w+_CACHE(_DIR)?)$/i;

async function preparedForRoot(root: string): Promise<MachineState | undefined> {
  return isRoot() ? readMachineState(root) : undefined;
}

/** For a verb's entry. Becomes, for good, the user that `setup` made. Gives undefined where there is no root or no such user. */
export async function dropRoot(root: string): Promise<SessionUser | undefined> {
  const machine = await preparedForRoot(root);
  if (machine) await giveCheckout(root, machine.user);
  return dropRootToRead(root);
}

/** Like `dropRoot`, but changes no file's owner. */
export async function dropRootToRead(root: string): Promise<SessionUser | undefined> {
  const machine = await preparedForRoot(root);
  if (machine) await become(machine.user, await environmentFor(root, machine));
  return machine?.user;
}

/**
 * Drops root for `work`, so that the repository's hooks do not run as root. Where only root can push, by an SSH key for
 * example, it stays root: every session must be able to report.
 */
export async function asUserWhoCanPush<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  const machine = await preparedForRoot(root).catch(() => undefined);
  if (!machine) return work();
  const { user } = machine;
  await giveCheckout(root, user);
  const env = await environmentFor(root, machine);
  if (await tryLogin(root, { user, env })) return work().finally(() => giveCheckout(root, user));
  await become(user, env);
  return work();
}

async function environmentFor(root: string, { user, variables }: MachineState): Promise<NodeJS.ProcessEnv> {
  const isRoots = ([name, value = ""]: [string, string | undefined]): boolean =>
    IN_ROOTS_HOME.test(name) || (WRITTEN_TO.test(name) && isWithin(value, homedir()));
  return {
    ...Object.fromEntries(
      Object.entries(process.env)
        .filter(isRoots)
        .map(([name]) => [name]),
    ),
    ...variables,
    ...(await gitLoginVariables(root)),
    HOME: user.home,
    USER: user.name,
    LOGNAME: user.name,
  };
}

async function become({ name, uid, gid }: SessionUser, changes: NodeJS.ProcessEnv): Promise<void> {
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

/** The checkout's root. In a session root is dropped first, so that the files stay the session's user's. */
export async function openWorkingCopy(): Promise<string> {
  const root = await repositoryRoot(process.cwd());
  await dropRoot(root);
  return root;
}
