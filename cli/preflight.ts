import { preflightRevision } from "../app/preflight.ts";
import { shortId } from "../domain/commit.ts";
import { NOTHING_CHECKED } from "../domain/hand-off/notes.ts";
import type { Outcome } from "./output.ts";

export async function run(named: string | undefined): Promise<Outcome> {
  const { commit, receipt, notes, item } = await preflightRevision(named);
  const verdict = notes.includes(NOTHING_CHECKED)
    ? `${shortId(commit)} has a receipt, which names no gate.`
    : `The gates pass on ${shortId(commit)}, and it has a receipt.`;
  return {
    json: { commit, receipt, notes },
    text: [
      verdict,
      ...notes.map((text) => `Note: ${text}`),
      item ? `Next: land it with \`abcd land ${item} --push\`.` : "Next: push it.",
    ].join("\n"),
  };
}
