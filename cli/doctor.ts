import { diagnose } from "../app/doctor/doctor.ts";
import type { Diagnosis } from "../domain/diagnosis.ts";
import { Exit } from "../domain/exit.ts";
import { columns, fenced, paragraphs } from "../domain/text.ts";
import type { Outcome } from "./output.ts";

interface Options {
  readonly gates?: true;
  readonly live?: true;
  readonly liveHost?: string;
  readonly yes?: true;
}

export async function run({ gates, live, liveHost, yes }: Options): Promise<Outcome> {
  if (liveHost === undefined) {
    const checks = await diagnose({ gates, live });
    return outcomeOf(checks, `${describeChecks(checks)}\n\n${verdictOn(checks)}`);
  }
  const { checks, summary } = await (await import("../app/doctor/live-host.ts")).checkLiveHost(liveHost, yes === true);
  const text = paragraphs([
    describeChecks(checks),
    `For a bug report, with secrets, session links and your home's path taken out:\n${fenced(summary)}`,
    "Next: go through the safety nets in docs/hosts/first-live-run.md, which need changes to origin's rules.",
  ]);
  return outcomeOf(checks, text, { summary });
}

function outcomeOf(checks: readonly Diagnosis[], text: string, more: object = {}): Outcome {
  return {
    json: { checks: checks.map((row) => ({ ...row, fix: "fix" in row ? row.fix : null })), ...more },
    text,
    exit: checks.some(({ status }) => status === "fail") ? Exit.refused : Exit.done,
  };
}

const STATUS_WIDTH = "not configured".length;

function describeChecks(checks: readonly Diagnosis[]): string {
  const cells = checks.map((row) => [
    row.status,
    row.name,
    row.status === "ok" ? row.detail : `${row.detail}\nFix: ${row.fix}`,
  ]);
  return columns(cells, [STATUS_WIDTH]).join("\n");
}

function verdictOn(checks: readonly Diagnosis[]): string {
  const failed = checks.filter(({ status }) => status === "fail").map(({ name }) => name);
  const warned = checks.filter(({ status }) => status === "warn").map(({ name }) => name);
  return failed.length > 0
    ? `Next: mend ${failed.join(", ")}, then run \`abcd doctor\` again.`
    : `Nothing fails${warned.length > 0 ? `, but see the warning on ${warned.join(", ")}` : ""}.\nNext: \`abcd ready\` lists the open items that are ready, and \`abcd doctor --gates\` runs the gates on origin's default branch.`;
}
