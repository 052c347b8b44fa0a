import { createHash } from "node:crypto";
import type { Embargo } from "../../domain/scan/embargo.ts";
import { distinct, type Finding, type Hit, isHigh, withoutEchoes } from "../../domain/scan/finding.ts";
import { readingsOfBytes } from "../../domain/scan/readings.ts";
import { gitFailure } from "../git/git.ts";
import { type GitObject, readObjects } from "../git/objects.ts";
import { findHits } from "./scanner.ts";

/** A hit without its text, which as a slice would keep the whole file in memory. */
export interface Mark extends Omit<Finding, "file" | "commit"> {
  /** The same for the same match, wherever it is. */
  readonly key: string;
  readonly address?: string;
}

const BATCH_BYTES = 16 * 1024 ** 2;
/** GitHub takes no larger file. */
const LARGEST_BLOB_BYTES = 100 * 1024 ** 2;

export function markOf({ kind, level, rule, line, fix, value }: Hit): Mark {
  const key = digest(rule, value);
  return {
    ...{ key, level, rule, line, fix },
    // A digest confirms a guess, so only a provider's token, which is too random to guess, may show its own.
    ...(kind === "secret" && { fingerprint: key }),
    ...(kind === "email" && { address: Buffer.from(value).toString() }),
  };
}

function digest(rule: string, value: string): string {
  // Without white space, a key keeps its fingerprint when its file is indented anew or changes its line ends.
  return createHash("sha256")
    .update(`${rule}\0${value.replace(/\s+/g, "")}`)
    .digest("hex")
    .slice(0, 20);
}

/** Scans each blob under the rules for a commit's files, holding a batch in memory at a time. */
export async function scanBlobs(root: string, ids: Iterable<string>, embargo?: Embargo): Promise<Map<string, Mark[]>> {
  const marks = new Map<string, Mark[]>();
  for (const batch of inBatches(await readBlobs(root, [...new Set(ids)], 0))) {
    for (const { id, bytes } of await readBlobs(root, batch, LARGEST_BLOB_BYTES)) {
      marks.set(id, bytes ? await marksIn(bytes, embargo) : [tooLarge(id)]);
    }
  }
  return marks;
}

async function readBlobs(root: string, ids: readonly string[], maxBytes: number): Promise<GitObject[]> {
  return (await readObjects(root, ids, maxBytes)).map((object, index) => {
    if (!object) throw gitFailure(["cat-file"], `Object ${ids[index]} is missing, so it cannot be scanned.`);
    return object;
  });
}

function* inBatches(blobs: readonly GitObject[]): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const { id, sizeBytes } of blobs) {
    if (bytes + sizeBytes > BATCH_BYTES) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(id);
    bytes += sizeBytes;
  }
  yield batch;
}

async function marksIn(bytes: Uint8Array, embargo: Embargo | undefined): Promise<Mark[]> {
  const { texts, isText } = readingsOfBytes(bytes);
  const readings: Hit[][] = [];
  for (const text of texts) readings.push(await findHits(text, "file", embargo));
  // By chance, an image's bytes spell an address now and then.
  const isBinary = !isText && bytes.includes(0);
  const hits = readings.flatMap(withoutEchoes).filter((hit) => !isBinary || isHigh(hit));
  return distinct(hits.map(markOf), ({ key, line }) => `${key} ${line}`);
}

function tooLarge(id: string): Mark {
  const key = digest("too-large", id);
  const fix = "The file is over 100 MiB, so it was not scanned. Keep it out of git, or in Git LFS.";
  return { key, level: "high", rule: "too-large", line: 1, fix, fingerprint: key };
}
