import { type Entry, freshId, TITLE_MAX_CHARACTERS } from "../../domain/checklist/checklist.ts";
import { parseMarkdown } from "../../domain/forge/markdown.ts";
import { type ItemId, isGithubItem } from "../../domain/ids.ts";
import { criteriaIn } from "../../domain/ledger/intent.ts";
import { asRefusal } from "../../domain/refusal.ts";
import { oneLine } from "../../domain/text.ts";
import { openForge } from "../forge/client.ts";
import { readOpenIssue } from "../forge/issues.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { commitTree } from "../git/tree.ts";
import { readItem } from "../ledger/items.ts";
import type { SessionState } from "../session/state.ts";
import { rulesBrokenBy } from "./check.ts";
import { rewriteChecklist, writerIn } from "./store.ts";

/** Starts a session's checklist from its item. A fault stops no session, so it is given back as a note. */
export async function startChecklist(checkout: Checkout, origin: Origin, session: SessionState): Promise<string[]> {
  const { item } = session;
  const notes: string[] = [];
  const noting =
    (what: string) =>
    (error: unknown): undefined =>
      void notes.push(`${what}: ${asRefusal(error).reason.message}`);
  const criteria = await criteriaOf(checkout, origin, item).catch(noting("The checklist lacks the item's criteria"));
  const titles = criteria?.length
    ? await Promise.all(
        criteria.map((text, index) => titleOf(text, `Criterion ${index + 1} of ${item}: read it there`)),
      )
    : [`Do what ${item} asks`];
  await rewriteChecklist(checkout.root, ({ checklist }) => {
    // A machine that is used again may still hold an earlier session's.
    const isStale = checklist?.updated_by.startsWith("session-") && checklist.updated_by !== writerIn(session);
    const entries: Entry[] = isStale ? [] : [...(checklist?.items ?? [])];
    if (entries.some(({ owner_refs }) => owner_refs?.includes(item))) return entries;
    for (const [index, title] of titles.entries())
      entries.push({ id: freshId(`criterion-${index + 1}`, entries), title, state: "working", owner_refs: [item] });
    return entries;
  }).catch(noting("The checklist could not be started"));
  return notes;
}

async function criteriaOf(checkout: Checkout, { base }: Origin, item: ItemId): Promise<readonly string[]> {
  if (!isGithubItem(item)) return (await readItem(commitTree(checkout.root, base), item)).criteria;
  // An outsider's text is quoted in it, so only a maintainer's headings are found.
  const { text, remedy } = (await readOpenIssue(await openForge(checkout), item)).item;
  const bullets = criteriaIn(text, parseMarkdown(text));
  return bullets.length > 0 || !remedy ? bullets : [remedy];
}

/** The whole text is scanned too, since cutting a token short would hide it from the scanner. */
async function titleOf(criterion: string, inItsPlace: string): Promise<string> {
  const title = oneLine(criterion.replace(/^\[[ xX]\] /, ""), TITLE_MAX_CHARACTERS);
  const rules = [...(await rulesBrokenBy(criterion)), ...(await rulesBrokenBy(title))];
  return rules.length > 0 ? inItsPlace : title;
}
