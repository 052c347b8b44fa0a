import { existsSync } from "node:fs";
import { simpleGit } from "simple-git";
import { blameForFault } from "../../domain/blame.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import { type Refusal, refusal } from "../../domain/refusal.ts";
import { cancelSignal, type Environment, environment } from "../system/scope.ts";

export interface GitOptions {
  readonly input?: string;
  readonly env?: Environment;
  /** `key=value` settings for this command alone. */
  readonly config?: readonly string[];
  /** Run the repository's hooks. abcd's own bookkeeping never does: a hook could run an agent's code. */
  readonly hooks?: true;
}

export interface GitResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

const LONGEST_SILENCE_MS = 120_000;
/** A hook may run a test suite without a word, and a key may wait for its passphrase. */
const LONGEST_HOOK_SILENCE_MS = 30 * 60_000;
// Set inside a git hook or alias, these would aim a command at another repository than the one in its folder.
const NAMES_A_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

export function gitEnvironment(extra: Environment = {}): Environment {
  const inherited = Object.entries(environment()).filter(([name]) => !NAMES_A_REPOSITORY.test(name));
  return {
    ...Object.fromEntries(inherited),
    GIT_TERMINAL_PROMPT: "0",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_REPLACE_OBJECTS: "1",
    LANGUAGE: "en",
    ...extra,
  };
}

/** Runs git and gives its exit code to the caller to judge. */
export async function tryGit(folder: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  if (!existsSync(folder)) throw refusal("folder-gone", { folder });
  const env = gitEnvironment(options.env);
  let result: GitResult | undefined;
  const client = simpleGit({
    baseDir: folder,
    config: [...(options.hooks ? [] : ["core.hooksPath=/dev/null"]), ...(options.config ?? [])],
    // simple-git guards against settings from strangers. These are the person's own, and their login may need any of them.
    allowEnvironment: Object.keys(env),
    allowConfig: ["*"],
    unsafe: { allowUnsafeConfigEnvCount: true, allowAbbreviatedOptions: true },
    abort: cancelSignal(),
    timeout: { block: options.hooks ? LONGEST_HOOK_SILENCE_MS : LONGEST_SILENCE_MS },
    // The default stops reading 50 ms after git exits, which cuts long output short on a busy machine.
    completion: { onClose: true, onExit: false },
    input: () => options.input,
    errors: (error, { exitCode, stdOut, stdErr }) => {
      if (error instanceof Error && "plugin" in error) return error;
      result = { exitCode, stdout: Buffer.concat(stdOut).toString(), stderr: Buffer.concat(stdErr).toString() };
      return undefined;
    },
  });
  const stopped = await client
    .env(env)
    // simple-git waits another 50 ms for a command that has printed nothing, though its output has ended.
    .outputHandler((_command, stdout) => stdout.once("end", () => stdout.emit("data", Buffer.alloc(0))))
    .raw([...args])
    .then(() => "", String);
  cancelSignal()?.throwIfAborted();
  if (result?.stderr.includes("spawn git ENOENT")) throw refusal("git-missing", {});
  return result ?? { exitCode: -1, stdout: "", stderr: stopped };
}

/** Runs git, refuses unless it succeeds, and gives its output without the last newline. */
export async function git(folder: string, args: readonly string[], options: GitOptions = {}): Promise<string> {
  const result = await tryGit(folder, args, options);
  if (result.exitCode !== 0) throw gitFailure(args, result.stderr);
  return result.stdout.replace(/\n$/, "");
}

/** For commands whose exit code 1 means "there is none", such as `config --get` and `rev-parse --verify -q`. */
export async function gitIfAny(folder: string, args: readonly string[]): Promise<string | undefined> {
  const result = await tryGit(folder, args);
  if (result.exitCode === 1) return undefined;
  if (result.exitCode !== 0) throw gitFailure(args, result.stderr);
  return result.stdout.replace(/\n$/, "");
}

export function gitFailure(args: readonly string[], stderr: string): Refusal {
  return refusal("git-failed", { command: args[0] ?? "" }, complaint(stderr)).blaming(blameForFault(stderr));
}

/** The end of what git said, without progress lines or the credentials in a URL. */
export function complaint(stderr: string): string {
  const lines = stderr.split(/\r?\n/).filter((line) => line.trim() !== "" && !line.includes("\r"));
  return withoutCredentials(lines.slice(-12).join("\n"));
}

/** Splits the output of a command run with `-z`. */
export function nulSeparated(output: string): string[] {
  return output.split("\0").filter((field) => field !== "");
}
