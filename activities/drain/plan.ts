import { type Disposition, disposeAll, type IssueFacts } from "../../domain/drain/disposition.ts";
import { githubFacts } from "../../domain/drain/github-facts.ts";
import { isMachineFault } from "../../domain/drain/outcomes.ts";
import type { DrainRule } from "../../domain/drain/rule.ts";
import type { ItemId } from "../../domain/ids.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { type Forge, openForge } from "../forge/client.ts";
import { listLabelledIssues, readOpenIssue } from "../forge/issues.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { commitTree } from "../git/tree.ts";
import { isGithubItem } from "../items/work-item.ts";
import { readDrainRule, readLedgerFacts } from "../ledger/drain-facts.ts";

export interface DrainPlan {
  readonly rule: DrainRule;
  /** The eligible ones first, in the order to take them. */
  readonly dispositions: Disposition[];
  /** The hash of each GitHub issue's text as it was judged. */
  readonly pinned: ReadonlyMap<ItemId, string>;
}

/** The rule and the open issues' dispositions, all of them or one, read afresh from origin's default branch and the forge. */
export async function planDrain(checkout: Checkout, origin: Origin, only?: ItemId): Promise<DrainPlan> {
  const tree = commitTree(checkout.root, origin.base);
  const rule = await readDrainRule(tree);
  const facts = await readLedgerFacts(checkout, tree, only);
  const pinned = new Map<ItemId, string>();
  const label = rule.githubLabel;
  if (label && (!only || isGithubItem(only))) {
    const forge = await openForge(checkout);
    for (const id of only ? [only] : await listLabelledIssues(forge, label)) {
      const issue = await readIssue(forge, id, label);
      if (issue) facts.push(issue.facts);
      if (issue?.blob) pinned.set(id, issue.blob);
    }
  }
  return { rule, dispositions: disposeAll(facts, rule), pinned };
}

/** Undefined for an issue that is no longer open, or no longer has the label. */
async function readIssue(
  forge: Forge,
  id: ItemId,
  label: string,
): Promise<{ facts: IssueFacts; blob?: string } | undefined> {
  try {
    const { item, blockers } = await readOpenIssue(forge, id);
    const isLabelled = item.labels.some((name) => name.toLowerCase() === label.toLowerCase());
    return isLabelled ? { facts: githubFacts(item, blockers), blob: item.blob } : undefined;
  } catch (error) {
    if (isRefusal(error, "issue-closed", "issue-missing", "issue-is-pull-request")) return undefined;
    if (!isRefusal(error) || isMachineFault(error.reason)) throw error;
    return { facts: { id, unreadable: error.reason.message } };
  }
}

/** What the drain would have said of an issue that a person sends. Only a note: the person has decided. */
export async function drainOpinion(checkout: Checkout, origin: Origin, item: ItemId): Promise<string[]> {
  const [disposition] = (await planDrain(checkout, origin, item).catch(() => undefined))?.dispositions ?? [];
  if (!disposition || disposition.outcome === "eligible") return [];
  return [`A drain would have left ${item} (${disposition.rule}): ${disposition.reason}`];
}
