import type { DrainProgress } from "../../domain/drain/progress.ts";
import type { Group, SummaryEntry } from "../../domain/drain/summary.ts";
import type { Stray } from "../../domain/ledger/strays.ts";
import { counted } from "../../domain/text.ts";
import { describeLoosened, describeStrays } from "../drain/dry-run.ts";
import { describeReason } from "../output.ts";

export interface DrainSummary extends Pick<DrainProgress, "state" | "reason"> {
  readonly loosened: readonly string[];
  readonly allLaunched: boolean;
  readonly counts: Readonly<Record<Group, number>>;
  readonly issues: readonly SummaryEntry[];
  readonly strays: readonly Stray[];
}

export const ALL_LAUNCHED =
  "Nothing is left for it to launch. Hosted sessions go on if you shut this computer, and their work is checked when it wakes.";

const TITLES: Readonly<Record<Group, string>> = {
  done: "Done",
  needsYou: "Needs you",
  inProgress: "In progress",
  notTaken: "Eligible, not taken",
  passedOver: "Passed over",
  left: "Left by the rule",
};

export function describeDrain(summary: DrainSummary): string {
  const groups = Object.entries(TITLES).flatMap(([group, title]) => {
    const entries = summary.issues.filter((entry) => entry.group === group);
    return entries.length > 0 ? [[`${title}: ${entries.length}`, ...entries.map(describeEntry)].join("\n")] : [];
  });
  return [
    headline(summary),
    describeLoosened(summary.loosened),
    ...groups,
    describeStrays(summary.strays),
    ending(summary),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function headline({ state, reason, counts }: DrainSummary): string {
  const untaken = counts.notTaken + counts.passedOver;
  if (state !== "finished" || untaken === 0) return `The drain is ${state}.`;
  const pause = reason ? ` It was paused: ${reason.message}` : "";
  return `The drain has ended without taking ${counted(untaken, "eligible issue")}.${pause}`;
}

function describeEntry({ id, group, outcome, rule, reason, result, why, next }: SummaryEntry): string {
  const account =
    group === "left"
      ? `${outcome} (${rule}): ${reason}`
      : [group !== "passedOver" && result, why].filter(Boolean).join(": ");
  return (
    `  ${id}  ${account.replaceAll("\n", "\n      ")}`.trimEnd() +
    (next && group !== "inProgress" ? `\n    ${next}` : "")
  );
}

function ending({ state, reason, allLaunched, counts }: DrainSummary): string {
  if (state === "paused" && reason) {
    return describeReason(
      reason.fix.includes("drain resume")
        ? reason
        : { ...reason, fix: `${reason.fix} For the drain, that is \`abcd drain resume\`.` },
    );
  }
  if (state === "running") {
    const awake =
      "It needs this computer awake until everything has been launched. A higher --parallel gets there sooner.";
    return `${allLaunched ? ALL_LAUNCHED : awake}\nNext: close the terminal, and look later with \`abcd drain status\`.`;
  }
  if (counts.inProgress > 0)
    return "Next: the hand-offs in progress go on. Follow them with `abcd list`, or end one with `abcd cancel <item>`.";
  const again =
    counts.notTaken + counts.passedOver > 0 ? " `abcd drain` looks again at those that it did not take." : "";
  return counts.done + counts.needsYou > 0
    ? `Next: run the command under each issue.${again}`
    : "Next: act on a reason above, push, and drain again.";
}
