import { existsSync } from "node:fs";
import { isatty } from "node:tty";
import { blameForFault } from "../../domain/blame.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import { type Refusal, refusal } from "../../domain/refusal.ts";
import { hasCode } from "../system/files.ts";
import { type Environment, environment } from "../system/scope.ts";
import { failedRun, type GitLimits, type GitResult } from "./run.ts";
import { askRemote, startGit } from "./runner.ts";

export interface GitOptions extends GitLimits {
  readonly input?: string | Uint8Array;
  readonly env?: Environment;
  /** `key=value` settings for this command alone. */
  readonly config?: readonly string[];
  /** Run the repository's hooks. abcd's own bookkeeping never does: a hook could run an agent's code. */
  readonly hooks?: true;
}

export const NO_HOOKS = "core.hooksPath=/dev/null";
/** For work on many items that is mostly a wait for short git calls. */
export const A_FEW_AT_ONCE = { concurrency: 4 };
export const LONGEST_SILENCE_MS = 120_000;
/** A remote lists its branches at once. At a terminal, ssh may be asking for a passphrase first. */
const LONGEST_LISTING_SILENCE_MS = 30_000;
const LONGEST_PROMPT_MS = 60_000;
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
  const config = [...(options.hooks ? [] : [NO_HOOKS]), ...(options.config ?? [])];
  const call = {
    ...options,
    folder,
    args: [...config.flatMap((setting) => ["-c", setting]), ...args],
    env: gitEnvironment(options.env),
  };
  try {
    return await (args[0] === "ls-remote"
      ? askRemote({ ...call, longestSilenceMs: isatty(0) ? LONGEST_PROMPT_MS : LONGEST_LISTING_SILENCE_MS })
      : startGit({ ...call, longestSilenceMs: options.hooks ? LONGEST_HOOK_SILENCE_MS : LONGEST_SILENCE_MS }));
  } catch (error) {
    if (hasCode(error, "ENOENT"))
      throw existsSync(folder) ? refusal("git-missing", {}) : refusal("folder-gone", { folder });
    if (error instanceof Error && "syscall" in error) return failedRun(error.message);
    throw error;
  }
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
  return refusal("git-failed", { command: args[0] ?? "" }, gitComplaint(stderr)).blaming(blameForFault(stderr));
}

/** The end of what git said, without progress lines or the credentials in a URL. */
export function gitComplaint(stderr: string): string {
  const lines = stderr.split(/\r?\n/).filter((line) => line.trim() !== "" && !line.includes("\r"));
  return withoutCredentials(lines.slice(-12).join("\n"));
}

/** Splits the output of a command run with `-z`. */
export function nulSeparated(output: string): string[] {
  return output.split("\0").filter((field) => field !== "");
}
