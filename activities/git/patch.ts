import { execa } from "execa";
import type { CommitId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { gitEnvironment, gitFailure } from "./git.ts";

const LARGEST_PATCH_MIB = 256;

/** The changes between two commits, as git printed them: a patch holds its files' bytes, which need not be text. */
export async function readPatch(
  root: string,
  from: CommitId,
  to: CommitId,
  { without, binary }: { readonly without: string; readonly binary: boolean },
): Promise<Buffer> {
  // Plumbing, so that no diff driver runs on an agent's files.
  const args = ["diff-tree", "-p", "-M", "--ignore-submodules=none", ...(binary ? ["--binary"] : []), from, to];
  const child = execa("git", ["-c", "core.quotePath=false", ...args, "--", `:(exclude)${without}`], {
    cwd: root,
    env: gitEnvironment(),
    extendEnv: false,
    stdin: "ignore",
    // Past its own limit, execa spends seconds quoting all the output in an error.
    buffer: { stdout: false },
    reject: false,
  });
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of child.iterable({ binary: true })) {
    bytes += chunk.length;
    if (bytes <= LARGEST_PATCH_MIB * 1024 ** 2) chunks.push(chunk);
    else child.kill();
  }
  const { failed, stderr } = await child;
  if (bytes > LARGEST_PATCH_MIB * 1024 ** 2) throw refusal("diff-too-large", { limit: LARGEST_PATCH_MIB, from, to });
  if (failed) throw gitFailure(args, stderr ?? "");
  return Buffer.concat(chunks);
}
