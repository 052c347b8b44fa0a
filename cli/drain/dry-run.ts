import { forecast, type Prospect } from "../../activities/drain/forecast.ts";
import { type DrainPlan, planDrain } from "../../activities/drain/plan.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../activities/git/fetch.ts";
import { describeStray, type Stray } from "../../domain/ledger/strays.ts";
import { counted } from "../../domain/text.ts";
import { parseCount } from "../input.ts";
import { describeReason, note, type Outcome } from "../output.ts";
import type { DrainOptions } from "./drain.ts";

export function describeLoosened(loosened: readonly string[]): string {
  return loosened.length > 0 ? `LOOSENED: this repository's drain rule also takes ${loosened.join(", ")}.` : "";
}

/** The plan, with a loosened floor said on stderr whatever the output mode. */
export async function announcedPlan(checkout: Checkout, origin: Origin): Promise<DrainPlan> {
  const plan = await planDrain(checkout, origin);
  if (plan.rule.loosened.length > 0) note(describeLoosened(plan.rule.loosened));
  return plan;
}

export function describeStrays(strays: readonly Stray[]): string {
  const lines = strays.map((stray) => `  ${describeStray(stray)}`);
  return strays.length > 0 ? [`Files that look like records: ${strays.length}`, ...lines].join("\n") : "";
}

export async function dryRun(checkout: Checkout, options: DrainOptions): Promise<Outcome> {
  const max = options.max === undefined ? null : parseCount(options.max, "--max", "drain");
  const origin = await fetchOrigin(checkout);
  const plan = await announcedPlan(checkout, origin);
  const { prospects, refusal, hasJudge } = await forecast(checkout, origin, plan, {
    connector: options.connector,
    max,
  });
  const { path, loosened } = plan.rule;
  const strays = plan.backlog.ledger.strays();
  const taken = prospects.filter(({ outcome }) => outcome === "eligible");
  const left = prospects.slice(taken.length);
  const next =
    taken.length > 0
      ? `Next: \`abcd drain\` starts it.${hasJudge ? " Its judge, which a dry run does not ask, may hand some back." : ""}`
      : "Next: act on a reason above, push, and look again.";
  const sections = [
    `The rule is in ${path}.`,
    describeLoosened(loosened),
    [`Would take ${counted(taken.length, "issue")}, in this order:`, ...taken.map(describeProspect)].join("\n"),
    left.length > 0 && [`Would leave ${left.length}:`, ...left.map(describeProspect)].join("\n"),
    describeStrays(strays),
    refusal ? `As things are, the drain would not start. ${describeReason(refusal)}` : next,
  ];
  return {
    json: { rule: path, loosened, dispositions: prospects, strays, refusal },
    text: sections.filter(Boolean).join("\n\n"),
  };
}

function describeProspect({ id, outcome, rule, reason, title }: Prospect): string {
  const heading = `  ${id}  ${outcome} (${rule})  ${title ?? ""}`.trimEnd();
  return rule === "fields" ? heading : `${heading}\n    ${reason.replaceAll("\n", "\n    ")}`;
}
