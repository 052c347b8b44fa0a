import { constants } from "node:os";
import { execa } from "execa";
import { repositoryRoot } from "../../activities/git/checkout.ts";
import { dropRoot } from "../../activities/machine/drop-root.ts";
import { isRoot } from "../../activities/system/processes.ts";
import type { ExitCode } from "../../domain/exit.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Outcome } from "../output.ts";

const SIGNAL_BASE = 128;

export async function run([program = "", ...args]: string[], { json }: { readonly json?: true }): Promise<Outcome> {
  await dropRoot(await repositoryRoot(process.cwd()));
  if (isRoot()) throw refusal("session-as-root", {});
  const stdio = ["inherit", json ? process.stderr : "inherit", "inherit"] as const;
  const { exitCode, signal, code } = await execa(program, args, { stdio, reject: false });
  const exit = signal ? SIGNAL_BASE + constants.signals[signal] : exitCode;
  if (exit === undefined) throw refusal("command-not-started", { program, problem: code ?? "unknown" });
  // The one verb whose exit code is not abcd's own.
  return { json: { exitCode: exit }, text: "", exit: exit as ExitCode };
}
