import { CommitId } from "../../domain/ids.ts";
import { git, gitFailure, tryGit } from "./git.ts";
import { askEach, LARGEST_KEPT_BYTES } from "./known-answers.ts";

export interface GitObject {
  readonly id: string;
  readonly type: string;
  readonly sizeBytes: number;
  /** Undefined when the object is over the limit that the caller gave. */
  readonly bytes: Buffer | undefined;
}

const UNSIZED_READ_BYTES = 32 * 1024 ** 2;
const LARGEST_READ_BYTES = 1024 ** 3;

/**
 * Reads many objects (`<id>`, `<commit>:<path>`), nearly always with one process. The answer lines up with `names`,
 * with undefined for each that does not exist. A read that runs long is cut off, and made again with the sizes asked
 * first, so that a huge object is never loaded.
 */
export async function readObjects(
  folder: string,
  names: readonly string[],
  maxBytes: number,
): Promise<(GitObject | undefined)[]> {
  // Whether an object is there is always asked afresh.
  if (maxBytes === 0) return sizedFirst(folder, names, 0);
  const objects = await knownObjects(
    folder,
    names,
    async (unknown) =>
      (await catFile(folder, "--batch", unknown, UNSIZED_READ_BYTES)) ?? sizedFirst(folder, unknown, maxBytes),
  );
  return objects.map((object) => (object && object.sizeBytes > maxBytes ? { ...object, bytes: undefined } : object));
}

function knownObjects(
  folder: string,
  names: readonly string[],
  ask: (unknown: readonly string[]) => Promise<(GitObject | undefined)[]>,
): Promise<readonly (GitObject | undefined)[]> {
  return askEach(folder, names, { question: "cat-file", about: names, ask, sizeOf: (object) => object?.bytes?.length });
}

/** Those of `entries` whose object the repository has. */
export async function keepExisting<Entry>(
  folder: string,
  entries: readonly Entry[],
  nameOf: (entry: Entry) => string,
): Promise<Entry[]> {
  const objects = await readObjects(folder, entries.map(nameOf), 0);
  return entries.filter((_, index) => objects[index]);
}

async function sizedFirst(
  folder: string,
  names: readonly string[],
  maxBytes: number,
): Promise<(GitObject | undefined)[]> {
  const sized = await catFile(folder, "--batch-check", names, LARGEST_READ_BYTES);
  const wanted = sized?.flatMap((object) => (object && object.sizeBytes <= maxBytes ? [object.id] : []));
  const read = wanted && (await catFile(folder, "--batch", wanted, LARGEST_READ_BYTES));
  if (!sized || !read) throw gitFailure(["cat-file"], "The objects are over 1 GiB in all.");
  const byId = new Map(read.map((object) => [object?.id, object]));
  return sized.map((object) => byId.get(object?.id) ?? object);
}

/** Undefined when git prints more than `mostBytes`. */
async function catFile(
  folder: string,
  mode: "--batch" | "--batch-check",
  names: readonly string[],
  mostBytes: number,
): Promise<(GitObject | undefined)[] | undefined> {
  if (names.length === 0) return [];
  const input = `${names.join("\n")}\n`;
  const result = await tryGit(folder, ["cat-file", mode, "--buffer"], { input, maxBytes: mostBytes });
  if (result.isCutShort) return undefined;
  if (result.exitCode !== 0) throw gitFailure(["cat-file"], result.stderr);
  const output = result.bytes;
  let offset = 0;
  return names.map(() => {
    const start = output.indexOf("\n", offset) + 1;
    const [, id, type = "", size] = /^([0-9a-f]+) (\w+) (\d+)\n$/.exec(output.toString("latin1", offset, start)) ?? [];
    const sizeBytes = Number(size);
    const slice = id && mode === "--batch" ? output.subarray(start, start + sizeBytes) : undefined;
    // A slice that was kept would hold all the output in memory.
    const bytes = slice && sizeBytes <= LARGEST_KEPT_BYTES ? Buffer.from(slice) : slice;
    offset = bytes ? start + sizeBytes + 1 : start;
    return id ? { id, type, sizeBytes, bytes } : undefined;
  });
}

/** Stores a commit object. Each character of `raw` is one byte. */
export async function writeCommit(root: string, raw: string): Promise<CommitId> {
  const args = ["hash-object", "-t", "commit", "-w", "--stdin", "--literally"];
  const bytes = Buffer.from(raw, "latin1");
  const id = CommitId.parse(await git(root, args, { input: bytes }));
  // What builds on it reads it next.
  await knownObjects(root, [id], async () => [{ id, type: "commit", sizeBytes: bytes.length, bytes }]);
  return id;
}
