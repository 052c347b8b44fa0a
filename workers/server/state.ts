import * as z from "zod";
import { homePath } from "../../activities/home/home.ts";
import { readStored, writeStored } from "../../activities/system/files.ts";
import { withLock } from "../../activities/system/lock.ts";
import { isRunning, KnownProcess } from "../../activities/system/processes.ts";
import { hasDatabase } from "./database.ts";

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
