import { existsSync } from "node:fs";
import { chmod, mkdir, rename, rm, stat } from "node:fs/promises";
import * as z from "zod";
import { homePath } from "../../adapters/home/home.ts";
import { ifMissing, namesIn, readStored, writePrivate, writeStored } from "../../adapters/system/files.ts";
import { withLock } from "../../adapters/system/lock.ts";
import { endProcess, isRunning, KnownProcess } from "../../adapters/system/processes.ts";
import { LOG_FOLDER } from "../../domain/log-line.ts";
import { refusal } from "../../domain/refusal.ts";
import type { ServerBinary } from "./binary.ts";

export const EMBEDDED_NAMESPACE = "default";

export const ServerState = z.object({
  process: KnownProcess,
  port: z.int(),
  uiPort: z.int().nullable(),
  isReady: z.boolean(),
});
export type ServerState = z.infer<typeof ServerState>;

/** Outside the database's folder, so that a server whose folder is removed can still be found and ended. */
const STATE_FILE = "server.json";

/** The last server that was started. A damaged file counts as none: it holds nothing that cannot be made again. */
export async function lastServer(): Promise<ServerState | undefined> {
  return readStored(homePath(STATE_FILE), ServerState).catch(() => undefined);
}

/** One whose database has been removed does not count: what it stored from then on would be lost. */
export async function runningServer(): Promise<ServerState | undefined> {
  const state = await lastServer();
  return state?.isReady && (await isRunning(state.process)) && (await hasDatabase()) ? state : undefined;
}

const GRACE_MS = 3_000;

export async function stopServer(): Promise<void> {
  const last = await lastServer();
  if (last) await endProcess(last.process, GRACE_MS);
}

export async function recordServer(state: ServerState): Promise<void> {
  await writeStored(homePath(STATE_FILE), state);
}

export function addressOf({ port }: Pick<ServerState, "port">): string {
  return `127.0.0.1:${port}`;
}

/** Held by whoever starts or stops the server or the worker, so that two verbs at once get one of each. */
export function withLifeCycleLock<Result>(work: () => Promise<Result>): Promise<Result> {
  return withLock(homePath("server", "life-cycle"), work);
}

/** Where a background process prints, which it does only when it is in trouble. The last one's file is kept beside it. */
export async function freshOutputFile(process: "server" | "worker"): Promise<string> {
  const file = homePath(LOG_FOLDER, `${process}.out`);
  await mkdir(homePath(LOG_FOLDER), { recursive: true, mode: 0o700 });
  await rename(file, `${file}.1`).catch(ifMissing);
  return file;
}

const UNFINISHED = ["server", "database-unfinished"];

/** A database is named for the server version that made it. */
async function existing(): Promise<{ file: string; version: string } | undefined> {
  for (const name of await namesIn(homePath("server"))) {
    const version = /^temporal-(.+)\.db$/.exec(name)?.[1];
    if (version) return { file: homePath("server", name), version };
  }
  return undefined;
}

export async function hasDatabase(): Promise<boolean> {
  return (await existing()) !== undefined;
}

function withJournals(file: string): string[] {
  return ["", "-wal", "-shm", "-journal"].map((suffix) => file + suffix);
}

/** The file for this server to open. */
export async function databaseFor({ path, version }: ServerBinary): Promise<string> {
  const old = await existing();
  // The server fails on a file that is empty, or whose making was cut short. Neither holds a workflow.
  if (old && !existsSync(homePath(...UNFINISHED)) && (await stat(old.file)).size > 0) {
    if (old.version === version) return old.file;
    throw refusal("server-version", { made: old.version, program: path, found: version, database: old.file });
  }
  const file = homePath("server", `temporal-${version}.db`);
  await writePrivate(homePath(...UNFINISHED), "");
  await Promise.all(withJournals(old?.file ?? file).map((stale) => rm(stale, { force: true })));
  return file;
}

/** Once the server is up: it creates the file readable by everyone. */
export async function sealDatabase(file: string): Promise<void> {
  await Promise.all(withJournals(file).map((part) => chmod(part, 0o600).catch(ifMissing)));
  await rm(homePath(...UNFINISHED), { force: true });
}
