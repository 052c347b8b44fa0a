import { Exit } from "../../domain/exit.ts";
import type { ReasonTable } from "../../domain/reasons/entry.ts";
import { reasons } from "../../domain/reasons/table.ts";
import { page, prose } from "./markdown.ts";

const INTRODUCTION = `# Troubleshooting

Start with \`abcd doctor\` for the set-up, \`abcd show <item>\` for one hand-off, and \`abcd server logs\` for the worker.

Every refusal has a code, which is \`reason.code\` or \`error.code\` in JSON. Codes are stable, and messages may change.
Its \`blame\` says whose fault it is: \`item\` (this one item), \`agent\`, \`host\` (the service that runs sessions),
\`machine\` (this computer, its logins or the set-up) or \`person\` (it waits on a person's decision). Each entry gives the
usual one. A failure of git is the machine's when git names a cause such as a full disk, and otherwise the item's.
Below, \`<name>\` stands for a value that the message fills in.`;

export function troubleshootingPage(): string {
  const entries = Object.entries(reasons as ReasonTable).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const blanked = (text: string): string => prose(text.replace(/\{(\w+)\}/g, "<$1>"));
  return page(
    INTRODUCTION,
    ...entries.map(([code, { exit = Exit.refused, blame, cause, fix, transient }]) => {
      const retried = transient ? " A workflow tries again by itself first." : "";
      return `### ${code}\n\n${blanked(cause)} (Exit ${exit}. Blame: ${blame}.${retried})\\\n**Next:** ${blanked(fix)}`;
    }),
  );
}
