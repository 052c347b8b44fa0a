import { classifyIssues, type Disposition, withChains } from "../../domain/drain/disposition.ts";
import type { DrainRule } from "../../domain/drain/rule.ts";
import type { ItemId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { commitTree } from "../git/tree.ts";
import { readDrainRule } from "./ledger/backlog.ts";
import { trackerOf, trackers } from "./registry.ts";
import type { Candidates } from "./tracker.ts";

export interface DrainPlan extends Omit<Candidates, "facts"> {
  readonly rule: DrainRule;
  /** The eligible ones first, in the order to take them. */
  readonly dispositions: Disposition[];
}

/** The rule and the open issues' dispositions, all of them or one, read afresh from every tracker. `stackOn` allows chains, on these issues and on the eligible ones. */
export async function planDrain(
  checkout: Checkout,
  origin: Origin,
  only?: ItemId,
  stackOn?: readonly ItemId[],
): Promise<DrainPlan> {
  const rule = await readDrainRule(commitTree(checkout.root, origin.base));
  const lists: Candidates[] = [];
  for (const tracker of only ? [trackerOf(only)] : trackers)
    lists.push(await tracker.listCandidates(checkout, origin, rule, only));
  const facts = lists.flatMap((list) => list.facts);
  const dispositions = classifyIssues(facts, rule);
  return {
    rule,
    dispositions: stackOn ? withChains(dispositions, facts, rule, stackOn) : dispositions,
    strays: lists.flatMap(({ strays }) => strays),
    titleOf: (id) => lists.map((list) => list.titleOf(id)).find((title) => title !== undefined),
    versionOf: (id) => lists.map((list) => list.versionOf(id)).find((version) => version !== undefined),
    readItems: async (ids) => (await Promise.all(lists.map((list) => list.readItems(ids)))).flat(),
  };
}
