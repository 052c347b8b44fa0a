import { diagnose } from "../app/doctor/doctor.ts";
import type { Diagnosis } from "../domain/diagnosis.ts";
import { Exit } from "../domain/exit.ts";
import { columns } from "../domain/text.ts";
import type { Outcome } from "./output.ts";

export async function run({ gates, live }: { gates?: true; live?: true }): Promise<Outcome> {
  const checks = await diagnose({ gates, live });
  return {
    json: { checks: checks.map((row) => ({ ...row, fix: "fix" in row ? row.fix : null })) },
    text: describeChecks(checks),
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
  const rows = columns(cells, [STATUS_WIDTH]);
  const failed = checks.filter(({ status }) => status === "fail").map(({ name }) => name);
  const warned = checks.filter(({ status }) => status === "warn").map(({ name }) => name);
  const verdict =
    failed.length > 0
      ? `Next: mend ${failed.join(", ")}, then run \`abcd doctor\` again.`
      : `Nothing fails${warned.length > 0 ? `, but see the warning on ${warned.join(", ")}` : ""}.\nNext: \`abcd ready\` lists the open items that are ready, and \`abcd doctor --gates\` rehearses the gates.`;
  return `${rows.join("\n")}\n\n${verdict}`;
}
