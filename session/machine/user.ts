import { execa } from "execa";
import * as z from "zod";
import { localPath, writableLocalPath } from "../../adapters/git/checkout.ts";
import { readStored, writeStored } from "../../adapters/system/files.ts";
import { environment } from "../../adapters/system/scope.ts";
import { refusal } from "../../domain/refusal.ts";

export const SessionUser = z.object({
  name: z.string(),
  uid: z.int().positive(),
  gid: z.int().positive(),
  home: z.string(),
});
export type SessionUser = z.infer<typeof SessionUser>;

/** What `setup`, run as root, leaves for the verbs that drop root. */
export const MachineState = z.object({
  user: SessionUser,
  variables: z.record(z.string(), z.string().optional()),
  /** Those of root's own that the gates need. */
  programs: z.array(z.string()).optional(),
});
export type MachineState = z.infer<typeof MachineState>;

const MACHINE_FILE = ["cloud", "machine.json"];

export async function readMachineState(root: string): Promise<MachineState | undefined> {
  return readStored(localPath(root, ...MACHINE_FILE), MachineState);
}

export async function writeMachineState(root: string, state: MachineState): Promise<void> {
  await writeStored(await writableLocalPath(root, ...MACHINE_FILE), state);
}

const USER_NAME = "abcd";
const ADMINISTRATORS = ["root", "sudo", "wheel", "admin"];

async function runSystemTool(
  program: string,
  ...args: string[]
): Promise<{ stdout: string; problem: string | undefined }> {
  // A hook's PATH often lacks the administrator's folders.
  const env = { PATH: `${environment().PATH}:/usr/sbin:/sbin`, LC_ALL: "C" };
  const { stdout, stderr, failed, shortMessage } = await execa(program, args, { env, stdin: "ignore", reject: false });
  return { stdout, problem: failed ? stderr || shortMessage : undefined };
}

/** Finds the session's user, or makes it: no password, no sudo, and a group of its own. */
export async function ensureUser(): Promise<{ user: SessionUser; isNew: boolean }> {
  const isNew = (await runSystemTool("getent", "passwd", USER_NAME)).stdout === "";
  if (isNew) {
    const flags = ["--create-home", "--user-group", "--shell", "/bin/sh"];
    const { problem } = await runSystemTool("useradd", ...flags, USER_NAME);
    if (problem) throw refusal("no-ordinary-user", { problem: "useradd failed" }, problem);
  }
  const [, , uid, gid, , home] = (await runSystemTool("getent", "passwd", USER_NAME)).stdout.split(":");
  const user = SessionUser.safeParse({ name: USER_NAME, uid: Number(uid), gid: Number(gid), home }).data;
  if (!user || (await isAdministrator()))
    throw refusal("no-ordinary-user", { problem: `the user ${USER_NAME} has an administrator's rights` });
  return { user, isNew };
}

async function isAdministrator(): Promise<boolean> {
  const groups = (await runSystemTool("id", "-Gn", USER_NAME)).stdout.split(" ");
  const sudoRules = (await runSystemTool("sudo", "-n", "-l", "-U", USER_NAME)).stdout;
  return groups.some((group) => ADMINISTRATORS.includes(group)) || sudoRules.includes("may run");
}
