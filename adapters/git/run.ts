import { spawn } from "node:child_process";
import { once } from "node:events";
import { formatDuration } from "../../domain/text.ts";
import { cancelSignal, type Environment } from "../system/scope.ts";

export interface GitResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly bytes: Buffer;
  readonly stderr: string;
  /** It said nothing for too long, and was ended. */
  readonly hasHung?: true;
  /** It passed `maxBytes` or `timeoutMs`, and was ended. The output is what it had printed by then. */
  readonly isCutShort?: true;
}

export type GitOutput = Omit<GitResult, "stdout">;

export interface GitLimits {
  readonly maxBytes?: number;
  readonly timeoutMs?: number;
  /** Root may run git as another user. */
  readonly user?: { readonly uid: number; readonly gid: number };
}

export interface GitCall extends GitLimits {
  readonly folder: string;
  readonly args: readonly string[];
  readonly env: Environment;
  readonly input?: string | Uint8Array;
  readonly longestSilenceMs: number;
}

const GRACE_MS = 2_000;
const LAST_WORDS_MS = 1_000;

/**
 * Runs git until it exits, is cancelled or has been silent for too long. What it started is ended with it: an ssh that
 * hangs outlives git, and holds its output open. git stays in this process group, where ssh can ask for a passphrase.
 */
export async function runGit(call: GitCall): Promise<GitResult> {
  const { folder, args, env, input, longestSilenceMs, maxBytes = Infinity, timeoutMs, user } = call;
  const signal = cancelSignal();
  signal?.throwIfAborted();
  const child = spawn("git", args, { cwd: folder, env, uid: user?.uid, gid: user?.gid });
  await once(child, "spawn");
  child.stdin.on("error", () => {}).end(input);

  let ending: Promise<void> | undefined;
  async function endAll(): Promise<void> {
    const isAlive = child.exitCode === null && child.signalCode === null;
    if (child.pid && isAlive) {
      // Loaded on use, which keeps the runner small.
      const { endProcessTree, knowProcess } = await import("../system/processes.ts");
      await endProcessTree(await knowProcess(child.pid), GRACE_MS);
    }
    child.stdout.destroy();
    child.stderr.destroy();
  }
  const end = (): void => {
    ending ??= endAll();
  };
  let [printedBytes, isCutShort] = [0, false];
  const cutShort = (): void => {
    isCutShort = true;
    end();
  };
  const silence = setTimeout(end, longestSilenceMs);
  const deadline = timeoutMs === undefined ? undefined : setTimeout(cutShort, timeoutMs);
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      printedBytes += chunk.length;
      if (printedBytes > maxBytes) cutShort();
      else chunks.push(chunk);
      silence.refresh();
    });
    return chunks;
  });
  // A shared ssh connection, or a hook's daemon, keeps stderr open long after git has had its say.
  void Promise.allSettled([once(child, "exit"), once(child.stdout, "close")]).then(() =>
    setTimeout(() => setImmediate(() => child.stderr.destroy()), LAST_WORDS_MS).unref(),
  );
  signal?.addEventListener("abort", end);
  try {
    if (signal?.aborted) end();
    await once(child, "close");
    await ending;
  } finally {
    clearTimeout(silence);
    clearTimeout(deadline);
    signal?.removeEventListener("abort", end);
  }
  signal?.throwIfAborted();
  const [bytes, said] = [Buffer.concat(stdout ?? []), Buffer.concat(stderr ?? []).toString()];
  if (ending && !isCutShort) {
    const complaint = `Timeout reached: git gave no answer for ${formatDuration(longestSilenceMs)}, and was ended.`;
    return { ...failedRun(`${said}\n${complaint}`), hasHung: true };
  }
  return resultOf({
    exitCode: isCutShort ? -1 : (child.exitCode ?? -1),
    bytes,
    stderr: said,
    isCutShort: isCutShort || undefined,
  });
}

export function resultOf(output: GitOutput): GitResult {
  return {
    ...output,
    // Only on use, since some output is longer than a string may be.
    get stdout() {
      return output.bytes.toString();
    },
  };
}

export function failedRun(stderr: string): GitResult {
  return { exitCode: -1, bytes: Buffer.alloc(0), stdout: "", stderr };
}
