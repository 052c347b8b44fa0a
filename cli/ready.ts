import { listReadyItems, readinessOf } from "../app/ledger.ts";
import { Exit } from "../domain/exit.ts";
import type { LedgerItem, Readiness } from "../domain/ledger/record.ts";
import { columns, indented } from "../domain/text.ts";
import type { Outcome } from "./output.ts";

export async function run(typed: string | undefined): Promise<Outcome> {
  return typed === undefined ? listReady(await listReadyItems()) : describeOne(await readinessOf(typed));
}

function describeOne({ item, causes }: Readiness): Outcome {
  const { id } = item;
  const isReady = causes.length === 0;
  const verdict = isReady ? `${id} is ready${blocked(item)}: ${item.title}` : `${id} is not ready: ${item.title}`;
  const details = [...causes, ...item.notes.map((text) => `Note: ${text}`)];
  return {
    json: row({ item, causes }),
    text: [verdict, ...details.map(indented), adviceFor({ item, causes })].join("\n"),
    exit: isReady ? Exit.done : Exit.refused,
  };
}

function listReady(items: readonly LedgerItem[]): Outcome {
  const lines = columns(items.map((item) => [item.id, `${item.title}${blocked(item)}`]));
  return {
    json: items.map((item) => row({ item, causes: [] })),
    text:
      lines.length > 0
        ? [...lines, nextFor("<item>")].join("\n")
        : 'No item is ready. Add one with `abcd capture "<text>"`.',
  };
}

/** Readiness is the record's alone, so it knows nothing of hand-offs. */
function nextFor(item: string): string {
  return `Next: \`abcd send ${item}\`, unless \`abcd list\` shows that it has been sent.`;
}

function adviceFor({ item: { id, finished, openBlockers }, causes }: Readiness): string {
  if (finished) return "Next: `abcd ready` lists the items that can be sent.";
  if (openBlockers.length > 0) return `Next: finish ${openBlockers.join(", ")}, and run this again.`;
  return causes.length > 0 ? "Next: settle each point above, and run this again." : nextFor(id);
}

function blocked({ openBlockers }: LedgerItem): string {
  return openBlockers.length > 0 ? ` (blocked by ${openBlockers.join(", ")})` : "";
}

function row({ item: { id, title, path, notes, openBlockers }, causes }: Readiness): object {
  return { id, title, path, ready: causes.length === 0, causes, notes, openBlockers };
}
