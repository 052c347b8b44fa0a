import { type Disposition, disposeAll } from "../../domain/drain/disposition.ts";
import type { DrainRule } from "../../domain/drain/rule.ts";
import type { GithubItem } from "../../domain/forge/issue.ts";
import { type ItemId, isGithubItem } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { commitTree } from "../git/tree.ts";
import { type Backlog, readBacklog, readDrainRule } from "../ledger/drain-facts.ts";

export interface DrainPlan {
  readonly rule: DrainRule;
  /** The eligible ones first, in the order to take them. */
  readonly dispositions: Disposition[];
  readonly backlog: Backlog;
  /** Each GitHub issue as it was judged. */
  readonly pinned: ReadonlyMap<ItemId, GithubItem>;
}

/** The rule and the open issues' dispositions, all of them or one, read afresh from origin's default branch and the forge. */
export async function planDrain(checkout: Checkout, origin: Origin, only?: ItemId): Promise<DrainPlan> {
  const tree = commitTree(checkout.root, origin.base);
  const rule = await readDrainRule(tree);
  const backlog = await readBacklog(checkout, tree, only);
  const facts = [...backlog.facts];
  const pinned = new Map<ItemId, GithubItem>();
  if (rule.githubLabel && (!only || isGithubItem(only))) {
    // Loaded only now: the forge's client would be a good part of a dry run's time.
    const { readLabelled } = await import("./labelled.ts");
    for (const issue of await readLabelled(checkout, rule.githubLabel, only)) {
      facts.push(issue.facts);
      if (issue.item) pinned.set(issue.facts.id, issue.item);
    }
  }
  return { rule, dispositions: disposeAll(facts, rule), backlog, pinned };
}

/** What the drain would have said of an issue that a person sends. Only a note: the person has decided. */
export async function drainOpinion(checkout: Checkout, origin: Origin, item: ItemId): Promise<string[]> {
  const [disposition] = (await planDrain(checkout, origin, item).catch(() => undefined))?.dispositions ?? [];
  if (!disposition || disposition.outcome === "eligible") return [];
  return [`A drain would have left ${item} (${disposition.rule}): ${disposition.reason}`];
}
