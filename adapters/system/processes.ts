import { spawn } from "node:child_process";
import { once } from "node:events";
import { open, readFile } from "node:fs/promises";
import type { Socket } from "node:net";
import type { Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { execa, type ResultPromise } from "execa";
import pidtree from "pidtree";
import which from "which";
import * as z from "zod";
import { cancelSignal, type Environment, environment } from "./scope.ts";

/** A process id alone is reused after a reboot, so it is kept with the moment at which its process started. */
export const KnownProcess = z.object({ pid: z.int().positive(), started: z.string() });
export type KnownProcess = z.infer<typeof KnownProcess>;

export interface DetachedOptions {
  readonly cwd: string;
  readonly env: Environment;
  /** Both output streams are appended here, unless `errorLog` takes stderr. */
  readonly log: string;
  readonly errorLog?: string;
  readonly stdinFile?: string;
}

interface Detached {
  readonly process: KnownProcess;
  /** Its exit code; undefined when a signal ended it. */
  readonly exited: Promise<number | undefined>;
}

export interface Recorded extends Detached {
  /** Its standard input, which ends when this process does. */
  readonly input: Writable;
}

const POLL_MS = 50;
/** Becomes the program, under the same id, once it is told to. A starter that dies first closes the pipe instead. */
const WHEN_TOLD = ["-c", 'read -r _ && exec "$@"', "abcd"];

/** Undefined for a process that is gone, or is only waiting to be reaped. */
async function startOf(pid: number): Promise<string | undefined> {
  if (process.platform !== "linux") {
    const env = { TZ: "UTC", LC_ALL: "C" };
    const { stdout } = await execa("ps", ["-o", "stat=,lstart=", "-p", String(pid)], { env, reject: false });
    return /^\s*[^Z\s]\S*\s+(.+)/.exec(stdout)?.[1];
  }
  const stat = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => undefined);
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!fields || fields[0] === "Z") return undefined;
  return `${(await readFile("/proc/sys/kernel/random/boot_id", "utf8")).trim()}/${fields[19]}`;
}

export async function knowProcess(pid: number): Promise<KnownProcess> {
  return { pid, started: (await startOf(pid)) ?? "gone" };
}

export async function isRunning(known: KnownProcess): Promise<boolean> {
  return (await startOf(known.pid)) === known.started;
}

/** Starts a program in its own process group. It writes straight to its log, and outlives this process. */
export async function startDetached(command: readonly string[], options: DetachedOptions): Promise<Detached> {
  const [program = "", ...args] = command;
  const log = await open(options.log, "a", 0o600);
  const errorLog = await open(options.errorLog ?? options.log, "a", 0o600);
  const input = options.stdinFile ? await open(options.stdinFile) : undefined;
  try {
    // execa's types admit only the literal descriptors 3 to 9.
    const stdio = [input?.fd ?? "ignore", log.fd, errorLog.fd] as [3, 3, 3];
    const { cwd, env } = options;
    const child = execa(program, args, { cwd, env, extendEnv: false, stdio, detached: true, reject: false });
    if (child.pid === undefined) throw await child;
    child.unref();
    return { process: await knowProcess(child.pid), exited: child.then((result) => result.exitCode) };
  } finally {
    await Promise.all([log.close(), errorLog.close(), input?.close()]);
  }
}

/** Like `startDetached`, but the program runs only once it is on record, so no kill of this process can orphan it. */
export async function startRecorded(
  command: readonly string[],
  { cwd, env, log }: Pick<DetachedOptions, "cwd" | "env" | "log">,
  record: (known: KnownProcess) => Promise<void>,
): Promise<Recorded> {
  const output = await open(log, "a", 0o600);
  try {
    const stdio = ["pipe" as const, output.fd, output.fd];
    const child = spawn("/bin/sh", [...WHEN_TOLD, ...command], { cwd, env, stdio, detached: true });
    const exited = new Promise<number | undefined>((resolve) => child.on("exit", (code) => resolve(code ?? undefined)));
    await once(child, "spawn");
    const input = (child.stdin as Socket).on("error", () => {}).unref();
    child.unref();
    const known = await knowProcess(child.pid as number);
    await recordOrEnd(known, () => record(known));
    input.write("\n");
    return { process: known, exited, input };
  } finally {
    await output.close();
  }
}

/** Ends a process that could not be recorded, as on a full disk: nothing would ever find it again. */
export async function recordOrEnd(known: KnownProcess, record: () => Promise<void>): Promise<void> {
  try {
    await record();
  } catch (error) {
    await endProcessTree(known, POLL_MS);
    throw error;
  }
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended by itself.
  }
}

/** Ends one process: asks first, and kills it after `graceMs`. */
export async function endProcess(known: KnownProcess, graceMs: number): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    if (await isRunning(known)) sendSignal(known.pid, signal);
    for (let waitedMs = 0; waitedMs < graceMs && (await isRunning(known)); waitedMs += POLL_MS) await delay(POLL_MS);
  }
}

/** Ends a detached process, its group, and the descendants that have left that group. */
export async function endProcessTree(known: KnownProcess, graceMs: number): Promise<void> {
  if (!(await isRunning(known))) return;
  const targets = [-known.pid, ...(await pidtree(known.pid).catch(() => []))];
  for (const pid of targets) sendSignal(pid, "SIGTERM");
  await endProcess(known, graceMs);
  for (const pid of targets) sendSignal(pid, "SIGKILL");
}

interface AskOptions {
  readonly timeout: number;
  /** By default no repository's folder: the program reads none's settings, and the worker's own may be gone. */
  readonly cwd?: string;
  readonly env?: Environment;
  readonly input?: string;
}

/** Runs a program that answers and exits, in the caller's environment. It never throws for the program's failure. */
export function askProgram(
  program: string,
  args: readonly string[],
  { cwd = "/", env, input = "", timeout }: AskOptions,
): ResultPromise<{ reject: false }> {
  return execa(program, args, {
    cwd,
    input,
    timeout,
    env: { ...environment(), ...env },
    extendEnv: false,
    cancelSignal: cancelSignal(),
    stripFinalNewline: false,
    reject: false,
  });
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

export async function findProgram(name: string): Promise<string | undefined> {
  return (await which(name, { path: environment().PATH ?? "/usr/bin:/bin", nothrow: true })) ?? undefined;
}
