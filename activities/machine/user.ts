import { execa } from "execa";
import { refusal } from "../../domain/refusal.ts";
import { environment } from "../system/scope.ts";
import { User } from "./state.ts";

const NAME = "abcd";
const ADMINISTRATORS = ["root", "sudo", "wheel", "admin"];

async function system(program: string, ...args: string[]): Promise<{ stdout: string; problem: string | undefined }> {
  // A hook's PATH often lacks the administrator's folders.
  const env = { PATH: `${environment().PATH}:/usr/sbin:/sbin`, LC_ALL: "C" };
  const { stdout, stderr, failed, shortMessage } = await execa(program, args, { env, stdin: "ignore", reject: false });
  return { stdout, problem: failed ? stderr || shortMessage : undefined };
}

/** Finds the session's user, or makes it: no password, no sudo, and a group of its own. */
export async function ensureUser(): Promise<{ user: User; isNew: boolean }> {
  const isNew = (await system("getent", "passwd", NAME)).stdout === "";
  if (isNew) {
    const { problem } = await system("useradd", "--create-home", "--user-group", "--shell", "/bin/sh", NAME);
    if (problem) throw refusal("no-ordinary-user", { problem: "useradd failed" }, problem);
  }
  const [, , uid, gid, , home] = (await system("getent", "passwd", NAME)).stdout.split(":");
  const user = User.safeParse({ name: NAME, uid: Number(uid), gid: Number(gid), home }).data;
  if (!user || (await isAdministrator()))
    throw refusal("no-ordinary-user", { problem: `the user ${NAME} has an administrator's rights` });
  return { user, isNew };
}

async function isAdministrator(): Promise<boolean> {
  const groups = (await system("id", "-Gn", NAME)).stdout.split(" ");
  const sudoRules = (await system("sudo", "-n", "-l", "-U", NAME)).stdout;
  return groups.some((group) => ADMINISTRATORS.includes(group)) || sudoRules.includes("may run");
}
