import { lstat, readFile, stat } from "node:fs/promises";
import * as z from "zod";
import { type Refusal, refusal } from "../../domain/refusal.ts";
import { EMPTY_STATE, EmbargoState } from "../../domain/scan/embargo-state.ts";
import { decode } from "../../domain/text.ts";
import { localPath } from "../git/checkout.ts";
import { homePath } from "../home/home.ts";
import { hasCode, readStored } from "../system/files.ts";

const WRITABLE_BY_OTHERS = 0o022;

export function embargoStateFile(store: string): string {
  return localPath(homePath(store), "embargo", "state.json");
}

/** The system's and the parser's own messages quote the path and the content, so none is passed on. */
export function embargoUnreadable(problem: string, remedy: string): Refusal {
  return refusal("embargo-unreadable", { problem, remedy });
}

/** The `owner/name` that intake wrote. It never refuses: one repository's damaged store must not stop the others. */
export async function repositoryNamedIn(store: string): Promise<string | undefined> {
  const named = await readStored(embargoStateFile(store), z.object({ repo: z.string().min(1) })).catch(() => undefined);
  return named?.repo;
}

export async function readEmbargoState(store: string): Promise<EmbargoState> {
  const closed = (): never => {
    throw embargoUnreadable(
      "its store cannot be opened",
      "Make the store a folder that you can read, with all that it holds",
    );
  };
  // A link to a volume that is not mounted must not pass for an empty store.
  await stat(homePath(store)).catch(closed);
  const stats = await lstat(embargoStateFile(store)).catch((error) =>
    hasCode(error, "ENOENT") ? undefined : closed(),
  );
  if (!stats) return EMPTY_STATE;
  if (!stats.isFile())
    throw embargoUnreadable("its state.json is not a regular file", "Put the file itself in that place");
  if (stats.mode & WRITABLE_BY_OTHERS)
    throw embargoUnreadable("others can write to its state.json", "Check the file's content, and `chmod 600` it");
  const text = await readFile(embargoStateFile(store)).then(decode, closed);
  try {
    return EmbargoState.parse(JSON.parse(text));
  } catch {
    throw embargoUnreadable(
      "its state.json is not JSON in version 1 or 2 of the format",
      "Restore the file, or move it away and run `abcd embargo intake`",
    );
  }
}
