import { listReadyItems, readinessOf } from "../app/ledger.ts";
import { readSentItems } from "../app/rows/hand-offs.ts";
import { Exit } from "../domain/exit.ts";
import type { State } from "../domain/hand-off/states.ts";
import type { ItemId } from "../domain/ids.ts";
import type { LedgerItem, Readiness } from "../domain/ledger/record.ts";
import { columns, indented, pluralise } from "../domain/text.ts";
import type { Outcome } from "./output.ts";

export async function run(typed: string | undefined): Promise<Outcome> {
  if (typed === undefined) return listReady(await listReadyItems(), await readSentItems());
  const readiness = await readinessOf(typed);
  const { id, finished } = readiness.item;
  return describeOne(readiness, finished ? undefined : (await readSentItems(id)).get(id));
}

function describeOne({ item, causes }: Readiness, sent: State | undefined): Outcome {
  const { id } = item;
  const isReady = causes.length === 0;
  const verdict = isReady ? `${id} is ready${blocked(item)}: ${item.title}` : `${id} is not ready: ${item.title}`;
  const details = [...causes, ...item.notes.map((text) => `Note: ${text}`)];
  return {
    json: row({ item, causes }, sent),
    text: [
      verdict,
      ...details.map(indented),
      sent ? `Next: it has been sent already (${sent}). Run \`abcd show ${id}\`.` : adviceFor({ item, causes }),
    ].join("\n"),
    exit: isReady ? Exit.done : Exit.refused,
  };
}

function listReady(items: readonly LedgerItem[], sent: ReadonlyMap<ItemId, State>): Outcome {
  const unsent = items.filter(({ id }) => !sent.has(id));
  const lines = columns(unsent.map((item) => [item.id, `${item.title}${blocked(item)}`]));
  const rest = items.length - unsent.length;
  const first = unsent.find(({ openBlockers }) => openBlockers.length === 0);
  return {
    json: items.map((item) => row({ item, causes: [] }, sent.get(item.id))),
    text: [
      ...(lines.length > 0 ? lines : ['No item is ready. Add one with `abcd capture "<text>"`.']),
      ...(rest > 0 ? [`Left out: ${pluralise(rest, "item")} sent already, which \`abcd list\` shows.`] : []),
      ...(first ? [nextFor(first.id)] : []),
    ].join("\n"),
  };
}

function nextFor(item: ItemId): string {
  return `Next: \`abcd send ${item}\`.`;
}

function adviceFor({ item: { id, finished, openBlockers }, causes }: Readiness): string {
  if (finished) return "Next: `abcd ready` lists the items that can be sent.";
  if (openBlockers.length > 0) return `Next: finish ${openBlockers.join(", ")}, and run this again.`;
  return causes.length > 0 ? "Next: settle each point above, and run this again." : nextFor(id);
}

function blocked({ openBlockers }: LedgerItem): string {
  return openBlockers.length > 0 ? ` (blocked by ${openBlockers.join(", ")})` : "";
}

function row({ item: { id, title, path, notes, openBlockers }, causes }: Readiness, sent: State | undefined): object {
  return { id, title, path, ready: causes.length === 0, causes, notes, openBlockers, sent: sent ?? null };
}
