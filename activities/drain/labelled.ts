import type { IssueFacts } from "../../domain/drain/disposition.ts";
import { githubFacts } from "../../domain/drain/github-facts.ts";
import { isSetUpFault } from "../../domain/drain/outcomes.ts";
import type { GithubItem } from "../../domain/forge/issue.ts";
import type { ItemId } from "../../domain/ids.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { type Forge, openForge } from "../forge/client.ts";
import { listLabelledIssues, readOpenIssue } from "../forge/issues.ts";
import type { Checkout } from "../git/checkout.ts";

export interface Labelled {
  readonly facts: IssueFacts;
  /** Missing where the issue could not be read. */
  readonly item?: GithubItem;
}

/** The forge's open issues that have the rule's label: all of them, or one. */
export async function readLabelled(checkout: Checkout, label: string, only?: ItemId): Promise<Labelled[]> {
  const forge = await openForge(checkout);
  const found: Labelled[] = [];
  for (const id of only ? [only] : await listLabelledIssues(forge, label)) {
    const issue = await readIssue(forge, id, label);
    if (issue) found.push(issue);
  }
  return found;
}

/** Undefined for an issue that is no longer open, or no longer has the label. */
async function readIssue(forge: Forge, id: ItemId, label: string): Promise<Labelled | undefined> {
  try {
    const { item, blockers } = await readOpenIssue(forge, id);
    const isLabelled = item.labels.some((name) => name.toLowerCase() === label.toLowerCase());
    return isLabelled ? { facts: githubFacts(item, blockers), item } : undefined;
  } catch (error) {
    if (isRefusal(error, "issue-closed", "issue-missing", "issue-is-pull-request")) return undefined;
    if (!isRefusal(error) || isSetUpFault(error.reason)) throw error;
    return { facts: { id, unreadable: error.reason.message } };
  }
}
