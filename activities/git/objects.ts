import { execa } from "execa";
import { cancelSignal } from "../system/scope.ts";
import { gitEnvironment, gitFailure } from "./git.ts";

export interface GitObject {
  readonly id: string;
  readonly type: string;
  readonly sizeBytes: number;
  /** Undefined when the object is over the limit that the caller gave. */
  readonly bytes: Buffer | undefined;
}

/**
 * Reads many objects (`<id>`, `<commit>:<path>`) with two processes in all. The answer lines up with `names`,
 * with undefined for each that does not exist. Sizes are asked first, so that a huge object is never loaded.
 */
export async function readObjects(
  folder: string,
  names: readonly string[],
  maxBytes: number,
): Promise<(GitObject | undefined)[]> {
  const headers = (await catFile(folder, "--batch-check", names)).toString().split("\n");
  const found = names.map((_, index) => /^([0-9a-f]+) (\w+) (\d+)$/.exec(headers[index] ?? ""));
  const wanted = found.flatMap((header) => (header && Number(header[3]) <= maxBytes ? [header[1] ?? ""] : []));
  const contents = await catFile(folder, "--batch", wanted);
  let offset = 0;
  return found.map((header) => {
    if (!header) return undefined;
    const [line, id = "", type = "", size] = header;
    const sizeBytes = Number(size);
    if (sizeBytes > maxBytes) return { id, type, sizeBytes, bytes: undefined };
    const start = offset + line.length + 1;
    offset = start + sizeBytes + 1;
    return { id, type, sizeBytes, bytes: contents.subarray(start, start + sizeBytes) };
  });
}

async function catFile(folder: string, mode: string, names: readonly string[]): Promise<Buffer> {
  if (names.length === 0) return Buffer.alloc(0);
  const result = await execa("git", ["cat-file", mode, "--buffer"], {
    cwd: folder,
    env: gitEnvironment(),
    extendEnv: false,
    input: `${names.join("\n")}\n`,
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: 1024 ** 3,
    cancelSignal: cancelSignal(),
    reject: false,
  });
  if (result.failed) throw gitFailure(["cat-file"], Buffer.from(result.stderr ?? []).toString());
  return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.byteLength);
}
