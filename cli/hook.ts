import { readAtMost } from "../domain/bounded-read.ts";
import { parseUpdates } from "../domain/push/verdict.ts";
import { describeReason, exitCodeOf, fullReason } from "../domain/refusal.ts";
import { decode } from "../domain/text.ts";
import { onSessionStart, onStop, onToolCall } from "../session/agent-hooks.ts";
import { pushCommits } from "../session/push-commits.ts";
import { judgePush, type PushJudgement } from "../session/push-hook/pre-push.ts";
import { readInput } from "./input.ts";
import { note, type Outcome } from "./output.ts";

// An agent's hooks always exit 0, so that no fault of abcd's reads as a denial.

/** One that is too large counts as unreadable. */
async function readPayload(): Promise<string> {
  return process.stdin.isTTY ? "" : ((await readAtMost(process.stdin))?.toString() ?? "");
}

export async function sessionStart(): Promise<Outcome> {
  const sections = await onSessionStart(await readPayload());
  return { json: { sections }, text: sections.join("\n\n") };
}

export async function preToolUse(): Promise<Outcome> {
  const { decision, text } = await onToolCall(await readPayload());
  return { json: decision, text };
}

export async function stop(): Promise<Outcome> {
  const { decision, text } = await onStop(await readPayload());
  return { json: decision, text };
}

/** A push that fails undoes no commit, and `hand-back` tries again. */
export async function postCommit(): Promise<Outcome> {
  const why = await pushCommits().catch((error: unknown) => fullReason(error).message);
  if (why) note(`abcd: this commit is not on origin yet. ${why}`);
  return { json: { why: why ?? null }, text: "" };
}

export async function prePush(remote: string, url: string): Promise<Outcome> {
  const { refusals, notes } = await judge(remote, url);
  // A report quotes only the lines with this prefix, and only the first of them, so what blocks comes first.
  for (const text of [...refusals.map(describeReason), ...notes]) note(text.replace(/^/gm, "pre-push: "));
  const [first] = refusals;
  return { json: { admitted: !first, refusals, notes }, text: "", exit: first && exitCodeOf(first) };
}

/** A check that cannot run refuses, in the same form as any other. */
async function judge(remote: string, url: string): Promise<PushJudgement> {
  try {
    return await judgePush(process.cwd(), { remote, url }, parseUpdates(decode(await readInput("-"))));
  } catch (error) {
    return { refusals: [fullReason(error)], notes: [] };
  }
}
