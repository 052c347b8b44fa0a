import { repositoryRoot } from "../activities/git/checkout.ts";
import { type Tree, workingTree } from "../activities/git/tree.ts";
import { judgeItem, readReadyItems } from "../activities/ledger/items.ts";
import { openLedger } from "../activities/ledger/ledger.ts";
import { readTypedId } from "../activities/ledger/typed-id.ts";
import { Exit } from "../domain/exit.ts";
import type { ItemId } from "../domain/ids.ts";
import type { LedgerItem, Readiness } from "../domain/ledger/item.ts";
import { indented } from "../domain/text.ts";
import { note, type Outcome } from "./output.ts";

export async function run(typed: string | undefined): Promise<Outcome> {
  const root = await repositoryRoot(process.cwd());
  const tree = workingTree(root);
  return typed === undefined ? listReady(tree) : judgeOne(tree, await readTypedId(root, typed));
}

async function judgeOne(tree: Tree, id: ItemId): Promise<Outcome> {
  const { item, causes } = await judgeItem(await openLedger(tree), id);
  const isReady = causes.length === 0;
  const verdict = isReady ? `${id} is ready${blocked(item)}: ${item.title}` : `${id} is not ready: ${item.title}`;
  const details = [...causes, ...item.notes.map((text) => `Note: ${text}`)];
  return {
    json: row({ item, causes }),
    text: [verdict, ...details.map(indented), adviceFor({ item, causes })].join("\n"),
    exit: isReady ? Exit.done : Exit.refused,
  };
}

async function listReady(tree: Tree): Promise<Outcome> {
  const { items, faults } = await readReadyItems(tree);
  for (const fault of faults) note(fault);
  const width = items.reduce((widest, { id }) => Math.max(widest, id.length), 0);
  const lines = items.map((item) => `${item.id.padEnd(width)}  ${item.title}${blocked(item)}`);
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

export function blocked({ openBlockers }: LedgerItem): string {
  return openBlockers.length > 0 ? ` (blocked by ${openBlockers.join(", ")})` : "";
}

function row({ item: { id, title, path, notes, openBlockers }, causes }: Readiness): object {
  return { id, title, path, ready: causes.length === 0, causes, notes, openBlockers };
}
