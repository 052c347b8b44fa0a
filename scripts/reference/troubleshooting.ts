import type { ReasonTable } from "../../domain/reasons/entry.ts";
import { reasons } from "../../domain/reasons/table.ts";
import { page, prose } from "./markdown.ts";

const INTRODUCTION = `# Troubleshooting

Start with \`abcd doctor\` for the set-up, \`abcd show <item>\` for one hand-off, and \`abcd server logs\` for the worker.

Every refusal has a code, which is \`reason.code\` or \`error.code\` in JSON. Codes are stable, and messages may change.
Below, \`<name>\` stands for a value that the message fills in.`;

export function troubleshootingPage(): string {
  const entries = Object.entries(reasons as ReasonTable).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const blanked = (text: string): string => prose(text.replace(/\{(\w+)\}/g, "<$1>"));
  return page(
    INTRODUCTION,
    ...entries.map(([code, { exit, cause, fix, transient }]) => {
      const retried = transient ? " A workflow tries again by itself first." : "";
      return `### ${code}\n\n${blanked(cause)} (Exit ${exit}.${retried})\\\n**Next:** ${blanked(fix)}`;
    }),
  );
}
