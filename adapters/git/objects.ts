import { CommitId } from "../../domain/ids.ts";
import { git, gitFailure, tryGit } from "./git.ts";
import { tryAsk } from "./known-answers.ts";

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
  const whole = maxBytes > 0 && (await catFile(folder, "--batch", names, UNSIZED_READ_BYTES));
  const objects = whole || (await sizedFirst(folder, names, maxBytes));
  return objects.map((object) => (object && object.sizeBytes > maxBytes ? { ...object, bytes: undefined } : object));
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
  const [args, options] = [["cat-file", mode, "--buffer"], { input: `${names.join("\n")}\n`, maxBytes: mostBytes }];
  // Whether an object is there is always asked afresh.
  const result = await (mode === "--batch"
    ? tryAsk(folder, args, { ...options, about: names, isFinal: ({ bytes }) => !bytes.includes(" missing\n") })
    : tryGit(folder, args, options));
  if (result.isCutShort) return undefined;
  if (result.exitCode !== 0) throw gitFailure(["cat-file"], result.stderr);
  const output = result.bytes;
  let offset = 0;
  return names.map(() => {
    const start = output.indexOf("\n", offset) + 1;
    const [, id, type = "", size] = /^([0-9a-f]+) (\w+) (\d+)\n$/.exec(output.toString("latin1", offset, start)) ?? [];
    const sizeBytes = Number(size);
    const bytes = id && mode === "--batch" ? output.subarray(start, start + sizeBytes) : undefined;
    offset = bytes ? start + sizeBytes + 1 : start;
    return id ? { id, type, sizeBytes, bytes } : undefined;
  });
}

/** Stores a commit object. Each character of `raw` is one byte. */
export async function writeCommit(root: string, raw: string): Promise<CommitId> {
  const args = ["hash-object", "-t", "commit", "-w", "--stdin", "--literally"];
  return CommitId.parse(await git(root, args, { input: Buffer.from(raw, "latin1") }));
}
