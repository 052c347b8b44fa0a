import { preflightEdited, preflightRevision } from "../app/preflight.ts";
import { shortId } from "../domain/commit.ts";
import { NOTHING_CHECKED } from "../domain/hand-off/notes.ts";
import { CONFIG_PATH } from "../domain/paths.ts";
import type { Outcome } from "./output.ts";

export async function run(named: string | undefined, { edited }: { edited?: true }): Promise<Outcome> {
  if (edited) {
    const { commit, notes } = await preflightEdited(named);
    const lines = [
      `The gates in ${CONFIG_PATH} pass on ${shortId(commit)}. With --edited, abcd writes no receipt.`,
      ...notes.map((text) => `Note: ${text}`),
    ];
    return {
      json: { commit, receipt: null, notes },
      text: [...lines, "Next: commit the configuration, and get it onto the default branch."].join("\n"),
    };
  }
  const { commit, receipt, notes, item } = await preflightRevision(named);
  const verdict = notes.includes(NOTHING_CHECKED)
    ? `${shortId(commit)} has a receipt, but there were no gates to run.`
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
