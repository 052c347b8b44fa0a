import { type DrainPlan, planDrain } from "../../activities/drain/plan.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../activities/git/fetch.ts";
import { counted } from "../../domain/text.ts";
import { note, type Outcome } from "../output.ts";

export function describeLoosened(loosened: readonly string[]): string {
  return loosened.length > 0 ? `LOOSENED: this repository's drain rule also takes ${loosened.join(", ")}.` : "";
}

/** The plan, with a loosened floor said on stderr whatever the output mode. */
export async function announcedPlan(checkout: Checkout, origin: Origin): Promise<DrainPlan> {
  const plan = await planDrain(checkout, origin);
  if (plan.rule.loosened.length > 0) note(describeLoosened(plan.rule.loosened));
  return plan;
}

export async function dryRun(checkout: Checkout): Promise<Outcome> {
  const { rule, dispositions } = await announcedPlan(checkout, await fetchOrigin(checkout));
  const eligible = dispositions.filter(({ outcome }) => outcome === "eligible");
  const left = dispositions.slice(eligible.length);
  const sections = [
    `The rule is in ${rule.path}.`,
    describeLoosened(rule.loosened),
    [
      `Would take ${counted(eligible.length, "issue")}, in this order:`,
      ...eligible.map(({ id, outcome, rule: row }) => `  ${id}  ${outcome} (${row})`),
    ].join("\n"),
    left.length > 0 &&
      [
        `Would leave ${left.length}:`,
        ...left.map(({ id, outcome, rule: row, reason }) => `  ${id}  ${outcome} (${row}): ${reason}`),
      ].join("\n"),
    eligible.length > 0
      ? "Next: `abcd drain` starts it. It also passes over what is reserved, or has work waiting."
      : "Next: act on a reason above, push, and look again.",
  ];
  return {
    json: { rule: rule.path, loosened: rule.loosened, dispositions },
    text: sections.filter(Boolean).join("\n\n"),
  };
}
