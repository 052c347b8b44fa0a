import { spawn } from "node:child_process";
import { once } from "node:events";
import { inWords } from "../../domain/text.ts";
import { endProcessTree, knowProcess } from "../system/processes.ts";
import { cancelSignal, type Environment } from "../system/scope.ts";

export interface GitResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  /** It said nothing for too long, and was ended. */
  readonly hasHung?: true;
}

export interface GitCall {
  readonly folder: string;
  readonly args: readonly string[];
  readonly env: Environment;
  readonly input: string | undefined;
  readonly longestSilenceMs: number;
}

const GRACE_MS = 2_000;
const LAST_WORDS_MS = 1_000;

/**
 * Runs git until it exits, is cancelled or has been silent for too long. What it started is ended with it: an ssh that
 * hangs outlives git, and holds its output open. git stays in this process group, where ssh can ask for a passphrase.
 */
export async function runGit({ folder, args, env, input, longestSilenceMs }: GitCall): Promise<GitResult> {
  const signal = cancelSignal();
  signal?.throwIfAborted();
  const child = spawn("git", args, { cwd: folder, env });
  await once(child, "spawn");
  child.stdin.on("error", () => {}).end(input);

  let ending: Promise<void> | undefined;
  async function endAll(): Promise<void> {
    const isAlive = child.exitCode === null && child.signalCode === null;
    if (child.pid && isAlive) await endProcessTree(await knowProcess(child.pid), GRACE_MS);
    child.stdout.destroy();
    child.stderr.destroy();
  }
  const end = (): void => {
    ending ??= endAll();
  };
  const silence = setTimeout(end, longestSilenceMs);
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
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
    signal?.removeEventListener("abort", end);
  }
  signal?.throwIfAborted();
  const text = (chunks: Buffer[] = []): string => Buffer.concat(chunks).toString();
  if (!ending) return { exitCode: child.exitCode ?? -1, stdout: text(stdout), stderr: text(stderr) };
  const complaint = `Timeout reached: git gave no answer for ${inWords(longestSilenceMs)}, and was ended.`;
  return { exitCode: -1, stdout: "", stderr: `${text(stderr)}\n${complaint}`, hasHung: true };
}
