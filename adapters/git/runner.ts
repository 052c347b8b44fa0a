import { type ChildProcess, fork } from "node:child_process";
import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { builtFile } from "../system/files.ts";
import { cancelSignal } from "../system/scope.ts";
import { SMALL_HEAP } from "../system/small-heap.ts";
import { failedRun, type GitCall, type GitOutput, type GitResult, resultOf, runGit } from "./run.ts";

// To start a program, Node copies the memory map of the process that starts it. In the worker that takes several times as long
// as git then runs, and stops everything else meanwhile. So the worker has a small process start git for it: runner-main.ts.

export type ToRunner = { readonly id: number; readonly call?: GitCall };
export type FromRunner = {
  readonly id: number;
  readonly output?: GitOutput;
  readonly fault?: Partial<NodeJS.ErrnoException>;
};

let isWanted = false;
let runner: { readonly process: ChildProcess; readonly waiting: Map<number, (answer: FromRunner) => void> } | undefined;
let lastId = 0;

export function useGitRunner(): void {
  isWanted = true;
}

function startRunner(): NonNullable<typeof runner> {
  const child = fork(builtFile("git-runner.js"), {
    cwd: "/",
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    execArgv: SMALL_HEAP,
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const started = { process: child, waiting: new Map<number, (answer: FromRunner) => void>() };
  const lost = (): void => {
    if (runner === started) runner = undefined;
    for (const [id, answer] of started.waiting)
      answer({ id, output: failedRun("The process that runs git for abcd was ended.") });
  };
  child.on("message", (answer: FromRunner) => started.waiting.get(answer.id)?.(answer));
  child.on("error", lost).on("disconnect", lost).unref();
  child.channel?.unref();
  return started;
}

/** `runGit`, in the runner where this process has asked for one. */
export async function startGit(call: GitCall): Promise<GitResult> {
  if (!isWanted) return runGit(call);
  const signal = cancelSignal();
  signal?.throwIfAborted();
  runner ??= startRunner();
  const [{ process: child, waiting }, id] = [runner, ++lastId];
  const cancel = (): void => void child.send({ id } satisfies ToRunner);
  signal?.addEventListener("abort", cancel);
  const { output, fault } = await new Promise<FromRunner>((resolve) => {
    waiting.set(id, resolve);
    child.send({ id, call } satisfies ToRunner);
  });
  waiting.delete(id);
  signal?.removeEventListener("abort", cancel);
  signal?.throwIfAborted();
  if (!output) throw Object.assign(new Error(), fault);
  return resultOf(output);
}

const hung = new LRUCache<string, { readonly result: GitResult; isBeingAsked: boolean }>({ max: 1000 });

/**
 * Runs a call that only reads a remote. Once it has hung, one caller at a time tries it again and the others fail at
 * once. Otherwise one repository's hand-offs would take up all of the worker's slots, each with an ssh of its own.
 */
export async function askRemote(call: GitCall): Promise<GitResult> {
  // The environment counts, since what hangs may be one shell's ssh agent or proxy.
  const key = createHash("sha256").update(JSON.stringify(call)).digest("hex");
  const last = hung.get(key);
  if (last?.isBeingAsked) return last.result;
  if (last) last.isBeingAsked = true;
  try {
    const result = await startGit(call);
    if (result.hasHung) hung.set(key, { result, isBeingAsked: false });
    else hung.delete(key);
    return result;
  } finally {
    if (last) last.isBeingAsked = false;
  }
}
