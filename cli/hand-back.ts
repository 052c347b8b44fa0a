import { describeReason, exitCodeOf, withDetail } from "../domain/refusal.ts";
import { decode } from "../domain/text.ts";
import type { HandBackInput } from "../session/hand-back.ts";
import { handBackSession, hasReported } from "../session/verbs.ts";
import { readInput } from "./input.ts";
import { note, type Outcome } from "./output.ts";

type Section = "did" | "failed" | "needs";
type Options = Omit<HandBackInput, "sections" | "isUnattended"> &
  Partial<Record<Section | `${Section}File`, string>> & { readonly unlessReported?: true };

export async function run(options: Options): Promise<Outcome> {
  if (options.unlessReported && (await hasReported(options.attempt))) {
    return {
      json: { sent: false, channel: null, branch: null, report: null },
      text: "This session has reported already.",
    };
  }
  const text = async (section: Section): Promise<string> => {
    const file = options[`${section}File`];
    return file === undefined ? (options[section] ?? "") : decode(await readInput(file));
  };
  const sections = { did: await text("did"), failed: await text("failed"), needs: await text("needs") };
  const { report, channel, branch, notes, failure } = await handBackSession({
    ...options,
    sections,
    isUnattended: options.unlessReported,
  });
  for (const line of notes) note(line);
  const error = failure && withDetail(failure.reason, failure.detail);
  if (error) note(`abcd: ${describeReason(error)}`);
  return {
    json: { sent: channel !== null, channel, branch, report, ...(error ? { error } : {}) },
    text: channel === null ? report : error ? "" : `Handed back on ${branch}. The session's work is done.`,
    exit: error && exitCodeOf(error),
  };
}
