import { judgePush, type PushJudgement } from "../../activities/push-hook/pre-push.ts";
import { decode } from "../../activities/system/files.ts";
import { parseUpdates } from "../../domain/push/update.ts";
import { asRefusal, exitCodeOf, withDetail } from "../../domain/refusal.ts";
import { readInput } from "../input.ts";
import { describeReason, note, type Outcome } from "../output.ts";

export async function run(remote: string, url: string): Promise<Outcome> {
  const { refusals, notes } = await judge(remote, url);
  // A report quotes only the lines with this prefix, and only the first of them, so what blocks comes first.
  for (const text of [...refusals.map(describeReason), ...notes]) note(text.replace(/^/gm, "pre-push: "));
  const [first] = refusals;
  return { json: { admitted: !first, refusals, notes }, text: "", exit: first && exitCodeOf(first) };
}

/** A check that cannot run refuses, in the same form as any other. */
export async function judge(remote: string, url: string): Promise<PushJudgement> {
  try {
    return await judgePush(process.cwd(), { remote, url }, parseUpdates(decode(await readInput("-"))));
  } catch (error) {
    const { reason, detail } = asRefusal(error);
    return { refusals: [withDetail(reason, detail)], notes: [] };
  }
}
