import type { LandOptions, LandResult } from "../../app/land/land.ts";
import { shortId } from "../../domain/commit.ts";
import { Exit } from "../../domain/exit.ts";
import { commandFor, type LandVerdict } from "../../domain/land/progress.ts";
import { describeReason } from "../../domain/refusal.ts";
import { columns, indented, paragraphs, pluralise } from "../../domain/text.ts";
import type { Outcome } from "../output.ts";

export function landOutcome(result: LandResult, options: LandOptions): Outcome {
  const { items, reason, notes } = result;
  const table = columns(items.map((verdict) => [verdict.item, verdict.outcome, accountOf(verdict, result)]));
  return {
    json: result,
    text: paragraphs([
      headline(result),
      indented(table.join("\n")),
      notes.map((text) => `Note: ${text}`).join("\n"),
      nextAfter(result, options),
    ]),
    exit: reason || items.some(({ outcome }) => outcome !== "stacked") ? Exit.refused : Exit.done,
  };
}

function accountOf({ reason, with: partners }: LandVerdict, { state, reason: common }: LandResult): string {
  if (!reason || reason.code === common?.code) return "";
  // A gate's log is for `show`, and a question is for now.
  const message = reason.code === "breaks-gates" ? reason.message.replace(/ Its log is .*/s, "") : reason.message;
  const first = partners.length > 0 && state !== "pushed" ? `Land ${partners.join(", ")} first. ` : "";
  return `${message}\nNext: ${first}${reason.fix}`;
}

function stackedIn({ items }: LandResult): LandVerdict[] {
  return items.filter(({ outcome }) => outcome === "stacked");
}

function headline(result: LandResult): string {
  const { state, branch, commit, pull, gateRuns, items } = result;
  const count = `${stackedIn(result).length} of ${pluralise(items.length, "item")}`;
  const runs =
    gateRuns > 0 ? `That took ${pluralise(gateRuns, "gate run")}.` : "The gates had passed on these files already.";
  switch (state) {
    case "planned":
      return items.length > 0
        ? `Would stack ${count}, in this order. No gate has run.`
        : "No work has passed, so there is nothing to land.";
    case "ready":
      return `Stacked ${count} on ${branch}, which passes the gates. ${runs}`;
    case "pushed":
      return `Landed ${count}. The default branch is at ${shortId(commit ?? "")}. ${runs}`;
    case "opened":
      return `Proposed ${count} in ${pull?.url}. ${runs}`;
    case "nothing":
      return items.length > 0 ? "Nothing was landed." : "No work has passed, so there is nothing to land.";
  }
}

function nextAfter(result: LandResult, { squash, delivery }: LandOptions): string {
  const { state, reason } = result;
  const items = stackedIn(result);
  if (reason) return describeReason(reason);
  if (state === "pushed") return "Next: `git pull` on the default branch brings the work into your working tree.";
  if (state === "opened") return "Next: review it and merge it.";
  if (items.length === 0) return "Next: `abcd` lists what waits for you.";
  return state === "planned"
    ? `Next: run \`${commandFor({ items, squash, delivery })}\`.`
    : `Next: nothing has been pushed. To land it, run \`${commandFor({ items, squash, delivery: "push" })}\`.`;
}
