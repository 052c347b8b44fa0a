import type { Forecast, ForecastEntry } from "../../app/drain/forecast.ts";
import { describeSchedule, type ScheduleFacts } from "../../domain/drain/schedule.ts";
import {
  ALL_LAUNCHED,
  type DrainSummary,
  describeLead,
  describeLoosened,
  type SummaryEntry,
  type SummaryGroup,
} from "../../domain/drain/summary.ts";
import { describeStray, type Stray } from "../../domain/ledger/strays.ts";
import { describeReason } from "../../domain/refusal.ts";
import { paragraphs, pluralise } from "../../domain/text.ts";
import { describeTotal, type Total } from "../../domain/usage.ts";
import type { Outcome } from "../output.ts";

const TITLES: Readonly<Record<SummaryGroup, string>> = {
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
  return paragraphs([
    describeLead(summary),
    describeLoosened(summary.loosened),
    ...groups,
    describeStrays(summary.strays),
    summary.schedule && describeSchedule(summary.schedule),
    ending(summary),
    summary.counts.done + summary.counts.needsYou > 0 && "Next: go through all that waits for you with `abcd review`",
  ]);
}

function describeEntry({
  id,
  group,
  outcome,
  rule,
  reason,
  result,
  why,
  needs,
  next,
  ...total
}: SummaryEntry & Total): string {
  const account =
    group === "left"
      ? `${outcome} (${rule}): ${reason}`
      : [group !== "passedOver" && result, why].filter(Boolean).join(": ");
  return (
    `  ${id}  ${account.replaceAll("\n", "\n      ")}`.trimEnd() +
    (total.usage ? `\n    Cost: ${describeTotal(total)}` : "") +
    (needs && group === "needsYou" ? `\n    It asks: ${needs.replaceAll("\n", "\n      ")}` : "") +
    (next && group !== "inProgress" ? `\n    ${next}` : "")
  );
}

function ending({ state, reason, allLaunched, counts, waiting }: DrainSummary): string {
  if (state === "scheduled") return "Next: look in the morning with `abcd drain status`.";
  if (waiting)
    return `${waiting.reason.message}\nThe drain goes on by itself. To try again now, run \`abcd drain resume\`.`;
  if (state === "paused" && reason) {
    return describeReason(
      reason.fix.includes("drain resume")
        ? reason
        : { ...reason, fix: `${reason.fix} To continue the drain, run \`abcd drain resume\`.` },
    );
  }
  if (state === "running") {
    const awake =
      "The drain needs this computer awake until everything has been launched. A higher --parallel gets there sooner.";
    return `${allLaunched ? ALL_LAUNCHED : awake}\nNext: close the terminal, and look later with \`abcd drain status\`.`;
  }
  if (counts.inProgress > 0)
    return "Next: the hand-offs in progress go on. Follow them with `abcd list`, or end one with `abcd cancel <item>`.";
  const again =
    counts.notTaken + counts.passedOver > 0
      ? "`abcd drain` looks again at the issues that this drain did not take."
      : "";
  return counts.done + counts.needsYou > 0 ? again : "Next: act on a reason above, push, and drain again.";
}

function describeStrays(strays: readonly Stray[]): string {
  const lines = strays.map((stray) => `  ${describeStray(stray)}`);
  return strays.length > 0 ? [`Files that look like records: ${strays.length}`, ...lines].join("\n") : "";
}

export function forecastOutcome({ rule: { path, loosened }, entries, strays, refusal, hasJudge }: Forecast): Outcome {
  const taken = entries.filter(({ outcome }) => outcome === "eligible");
  const left = entries.slice(taken.length);
  const next =
    taken.length > 0
      ? `Next: \`abcd drain\` starts it.${hasJudge ? " A dry run does not ask your drain.judge command, which may keep some of these issues from being sent." : ""}`
      : "Next: act on a reason above, push, and look again.";
  const sections = [
    `The rule is in ${path}.`,
    describeLoosened(loosened),
    [`Would take ${pluralise(taken.length, "issue")}, in this order:`, ...taken.map(describeForecastEntry)].join("\n"),
    left.length > 0 && [`Would leave ${left.length}:`, ...left.map(describeForecastEntry)].join("\n"),
    describeStrays(strays),
    refusal ? `As things are, the drain would not start. ${describeReason(refusal)}` : next,
  ];
  return {
    json: { rule: path, loosened, dispositions: entries, strays, refusal },
    text: paragraphs(sections),
  };
}

function describeForecastEntry({ id, outcome, rule, reason, title }: ForecastEntry): string {
  const heading = `  ${id}  ${outcome} (${rule})${title ? `  ${title}` : ""}`;
  return rule === "fields" ? heading : `${heading}\n    ${reason.replaceAll("\n", "\n    ")}`;
}

export function scheduleOutcome(schedule: ScheduleFacts | null): Outcome {
  const next = "Next: look in the morning with `abcd drain status`. `abcd drain unschedule` removes the schedule.";
  return { json: { state: "scheduled", schedule }, text: paragraphs([schedule && describeSchedule(schedule), next]) };
}

export function unscheduleOutcome({ when, isDraining }: { when: string | null; isDraining: boolean }): Outcome {
  const running = isDraining && "The drain that has begun goes on. `abcd drain stop` ends it.";
  return {
    json: { state: "unscheduled", schedule: null, when },
    text: paragraphs(["The schedule has been removed.", running]),
  };
}
