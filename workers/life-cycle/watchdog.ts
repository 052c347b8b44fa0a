import { mkdir, rm } from "node:fs/promises";
import * as z from "zod";
import { homePath } from "../../adapters/home/home.ts";
import { builtFile, readStored, writeStored } from "../../adapters/system/files.ts";
import {
  endProcessTree,
  isRunning,
  KnownProcess,
  type Recorded,
  startRecorded,
} from "../../adapters/system/processes.ts";
import { SMALL_HEAP } from "../../adapters/system/small-heap.ts";
import { LOG_FOLDER } from "../../domain/log-line.ts";
import { VerbMessage } from "../control-socket.ts";

// A watchdog is a shell that reads a pipe. Its owner, the worker or a verb that is starting one, holds the other end,
// which closes however the owner dies. The shell then runs abcd to bring a worker back, and gives it what it has read.

/** What outlives a worker. It holds keys, so it only ever passes through pipes. */
export interface WorkerMemory {
  readonly messages: readonly VerbMessage[];
  /** How often in a row a worker has been brought back. */
  readonly restarts: number;
  /** With the server gone too, there is nothing to bring back: it was never started, or someone is stopping both. */
  readonly needsServer: boolean;
}

/** One line on the pipe. Its messages add to the earlier lines', and its other fields replace theirs. */
const MemoryUpdate = z
  .object({ messages: z.array(VerbMessage), restarts: z.int(), needsServer: z.boolean() })
  .partial();

/** Set, to the watchdog's process id, for the abcd that it runs. */
export const WATCHDOG_VARIABLE = "ABCD_WATCHDOG";

// `printf` is the shell's own, so no key is in any program's arguments. The pause lets whoever is ending every
// process of the person's end this one too.
const SCRIPT = `notes=$(command -p cat); command -p sleep 1; printf '%s\\n' "$notes" | ${WATCHDOG_VARIABLE}=$$ "$@"`;
const STATE_FILE = "watchdog.json";
const GRACE_MS = 2_000;

export function updateLine(change: Partial<WorkerMemory>): string {
  return `${JSON.stringify(change)}\n`;
}

export function memoryIn(notes: string): WorkerMemory {
  const all = notes.split("\n").flatMap((line) => {
    try {
      return [MemoryUpdate.parse(JSON.parse(line))];
    } catch {
      // Its writer died in the middle of it.
      return [];
    }
  });
  return {
    messages: all.flatMap(({ messages = [] }) => messages),
    restarts: all.findLast(({ restarts }) => restarts !== undefined)?.restarts ?? 0,
    needsServer: all.findLast(({ needsServer }) => needsServer !== undefined)?.needsServer ?? false,
  };
}

/** Starts one for this process. From then on it is the only one that may act. */
export async function startWatchdog(memory: WorkerMemory): Promise<Recorded> {
  await mkdir(homePath(LOG_FOLDER), { recursive: true, mode: 0o700 });
  const command = ["/bin/sh", "-c", SCRIPT, "abcd-watchdog", ...workerCommand(), "--background"];
  const env = { ...process.env, ABCD_HOME: homePath() };
  const options = { cwd: homePath(), env, log: homePath(LOG_FOLDER, "watchdog.out") };
  const watchdog = await startRecorded(command, options, (known) => writeStored(homePath(STATE_FILE), known));
  watchdog.input.write(updateLine(memory));
  return watchdog;
}

/** The newest watchdog, alive or not. Every intended end of a worker removes the record. */
export async function lastWatchdog(): Promise<KnownProcess | undefined> {
  return readStored(homePath(STATE_FILE), KnownProcess).catch(() => undefined);
}

export async function runningWatchdog(): Promise<KnownProcess | undefined> {
  const known = await lastWatchdog();
  return known && (await isRunning(known)) ? known : undefined;
}

export async function forgetWatchdog(): Promise<void> {
  await rm(homePath(STATE_FILE), { force: true });
}

/** Ends this watchdog, or else the newest. */
export async function stopWatchdog(which?: KnownProcess): Promise<void> {
  const last = await lastWatchdog();
  const known = which ?? last;
  if (known?.pid === last?.pid) await forgetWatchdog();
  if (known) await endProcessTree(known, GRACE_MS);
}

/** How a verb, or the installed service, starts the worker. */
export function workerCommand(): string[] {
  return [process.execPath, ...SMALL_HEAP, builtFile("abcd.js"), "worker"];
}
