import type { BriefValues } from "../domain/brief.ts";
import type { ExitCode } from "../domain/exit.ts";
import { misuse } from "../domain/refusal.ts";
import { usageAsFields } from "../domain/usage.ts";
import { HOW_TO_LEAVE_ROOT } from "../session/machine/author.ts";
import { beginSession, listMissingTools, readUsage, runAsUser, setUpSession } from "../session/verbs.ts";
import { checkPullRequest } from "../session/wip-guard.ts";
import { note, type Outcome, print } from "./output.ts";

// The verbs that prepare a session, and the required check.

export async function begin(values: BriefValues): Promise<Outcome> {
  const { session, notes, user } = await beginSession(values);
  for (const text of notes) note(text);
  const { item, connector, branch, attempt = null } = session;
  return {
    json: { item, connector, branch, attempt, user },
    text: `You are on ${branch}, working on ${item}.\n${user ? `${HOW_TO_LEAVE_ROOT}\n` : ""}Next: do the work as the brief says, then hand back.`,
  };
}

export async function setup({
  connector: name,
  force,
  json,
}: {
  connector?: string;
  force?: true;
  json?: true;
}): Promise<Outcome> {
  if (force && !name) throw misuse("setup", "--force needs --connector.");
  const lines: string[] = [];
  const connector = await setUpSession(name, force === true, (line) => {
    lines.push(line);
    (json ? note : print)(line);
  });
  return {
    json: { connector, lines },
    text: connector ? "" : "abcd cannot match this session to exactly one connector, so nothing was changed.",
  };
}

export async function envCheck(): Promise<Outcome> {
  const missing = await listMissingTools();
  return { json: { missing }, text: [...missing, "No gate lacks a declared tool."].join("\n") };
}

export async function asUser(command: string[], { json }: { readonly json?: true }): Promise<Outcome> {
  const exitCode = await runAsUser(command, json ? process.stderr : "inherit");
  // The one verb whose exit code is not abcd's own.
  return { json: { exitCode }, text: "", exit: exitCode as ExitCode };
}

export async function wipGuard(sourceRef: string, base: string, head: string): Promise<Outcome> {
  await checkPullRequest(sourceRef, base, head);
  return { json: { passed: true }, text: "This is not a work branch, and it adds no report." };
}

export async function usage(file: string): Promise<Outcome> {
  const found = await readUsage(file);
  return { json: { usage: found }, text: usageAsFields(found) };
}
