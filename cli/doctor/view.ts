import type { Diagnosis } from "../../domain/diagnosis.ts";

const STATUS_WIDTH = "not configured".length;

export function describeChecks(checks: readonly Diagnosis[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const rows = checks.map((row) => {
    const head = `${row.status.padEnd(STATUS_WIDTH)}  ${row.name.padEnd(width)}  `;
    const body = row.status === "ok" ? row.detail : `${row.detail}\nFix: ${row.fix}`;
    return head + body.replaceAll("\n", `\n${" ".repeat(head.length)}`);
  });
  const failed = checks.filter(({ status }) => status === "fail").map(({ name }) => name);
  const verdict =
    failed.length > 0
      ? `Next: mend ${failed.join(", ")}, then run \`abcd doctor\` again.`
      : "Nothing fails.\nNext: `abcd ready` lists the open items that are ready, and `abcd doctor --gates` rehearses the gates.";
  return `${rows.join("\n")}\n\n${verdict}`;
}
