import { existsSync } from "node:fs";
import { chmod, rm, stat } from "node:fs/promises";
import { homePath } from "../../activities/home/home.ts";
import { ifMissing, namesIn, writePrivate } from "../../activities/system/files.ts";
import { refusal } from "../../domain/refusal.ts";
import type { ServerBinary } from "./binary.ts";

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
