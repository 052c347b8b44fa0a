import { execa } from "execa";
import { endProcessTree, knowProcess } from "../../system/processes.ts";
import type { Environment } from "../../system/scope.ts";

interface TerminalOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly timeoutMs: number;
  /** Whether the output so far is all that is needed. The program is then ended, unless it soon exits by itself. */
  readonly isEnough: (output: string) => boolean;
}

const LINGER_MS = 2_000;
const GRACE_MS = 1_000;
const MOST_BYTES = 4_000_000;

/**
 * Runs a program on a pseudo-terminal from the system's `script`, and gives what it wrote. Nothing is ever typed:
 * stdin stays open and silent, because `script` turns its end into a Ctrl-D, which would answer a dialog.
 */
export async function runOnTerminal(command: readonly string[], options: TerminalOptions): Promise<string> {
  // `script` takes a shell line. The words travel in variables, which a shell expands and never parses.
  const words = Object.fromEntries(command.map((word, index) => [`ABCD_WORD_${index}`, word]));
  const line = `stty cols 400 rows 50; exec ${Object.keys(words)
    .map((name) => `"$${name}"`)
    .join(" ")}`;
  const [program, args] = scriptCommand(line);
  const child = execa(program, args, {
    cwd: options.cwd,
    env: { ...options.env, ...words, SHELL: "/bin/sh", TERM: "xterm-256color" },
    extendEnv: false,
    detached: true,
    all: true,
    maxBuffer: MOST_BYTES,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw await child;
  const known = knowProcess(pid);
  const endAfter = (delayMs: number): NodeJS.Timeout =>
    setTimeout(async () => endProcessTree(await known, GRACE_MS), delayMs);
  const deadline = endAfter(options.timeoutMs);
  let linger: NodeJS.Timeout | undefined;
  let output = "";
  child.stdout.on("data", (chunk: Buffer) => {
    output += chunk.toString();
    if (!linger && options.isEnough(output)) linger = endAfter(LINGER_MS);
  });
  const { all } = await child;
  clearTimeout(deadline);
  clearTimeout(linger);
  // util-linux's `script` adds a line of its own when it is ended.
  return (all ?? "").replace(/Session terminated, killing shell.*/, "");
}

function scriptCommand(line: string): [string, string[]] {
  if (process.platform === "linux") return ["script", ["-qfec", line, "/dev/null"]];
  // BSD's `script` fails on the socket that Node gives a child for stdin, so `cat` makes a pipe of it.
  return ["bash", ["--norc", "-c", 'exec script -q /dev/null /bin/sh -c "$0" < <(exec cat 2>/dev/null)', line]];
}
