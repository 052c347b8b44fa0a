import type { Unread } from "../app/everywhere.ts";
import { listEverywhere, situationsEverywhere } from "../app/everywhere.ts";
import type { ReturnEntry, ReturnList } from "../domain/away/situation.ts";
import { returnList } from "../domain/away/situation.ts";
import { Exit } from "../domain/exit.ts";
import type { State } from "../domain/hand-off/states.ts";
import { indented, paragraphs, shellWord } from "../domain/text.ts";
import type { Outcome } from "./output.ts";
import { note } from "./output.ts";
import { describeReturnList } from "./views/away.ts";
import { describeList, inListOrder } from "./views/list.ts";

const NO_REPOSITORY = "abcd knows no repository yet.\nNext: run `abcd init` in one.";

export async function returnLists(): Promise<Outcome> {
  const { found, unread } = await situationsEverywhere();
  const lists = found.map((situation) => ({
    checkout: situation.checkout,
    list: returnList(situation, new Date()),
    syncProblem: situation.syncProblem,
  }));
  const all = (group: keyof ReturnList): ReturnEntry[] =>
    lists.flatMap(({ checkout, list }) => list[group].map((entry) => ({ ...entry, checkout })));
  const json = { readyToLand: all("readyToLand"), needsYou: all("needsYou"), working: all("working"), unread };
  return outcomeOf(
    json,
    lists.map(({ checkout, list, syncProblem }) => [checkout, describeReturnList(list, syncProblem)]),
    unread,
  );
}

export async function list(states: readonly State[] | undefined): Promise<Outcome> {
  const { found, unread } = await listEverywhere();
  const lists = found.map(({ checkout, handOffs }) => ({
    checkout,
    rows: inListOrder(handOffs.map(({ row }) => row).filter((row) => states?.includes(row.state) ?? true)),
  }));
  const json = lists.flatMap(({ checkout, rows }) => rows.map((row) => ({ ...row, checkout })));
  const width = (process.stdout.columns || Infinity) - indented("x").length + 1;
  const parts: [string, string][] = [];
  for (const { checkout, rows } of lists)
    parts.push([checkout, rows.length > 0 ? await describeList(rows, width, new Date()) : ""]);
  return outcomeOf(json, parts, unread);
}

/** Each repository's part opens with the command that goes there, after which its own commands work. */
function outcomeOf(
  json: unknown,
  parts: readonly [checkout: string, text: string][],
  unread: readonly Unread[],
): Outcome {
  for (const { checkout, source, reason } of unread)
    note(`abcd: left out ${source} of ${checkout}: ${reason.message}`.replace("the repository of ", ""));
  const text = paragraphs(parts.map(([checkout, part]) => part && `cd ${shellWord(checkout)}\n${indented(part)}`));
  if (parts.length === 0)
    return unread.length > 0 ? { json, text: "", exit: Exit.refused } : { json, text: NO_REPOSITORY };
  return { json, text: text || "Nothing is under way in the repositories that could be read." };
}
