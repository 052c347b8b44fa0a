import { type ItemId, parseItemId } from "../../domain/ids.ts";
import { expandAbbreviation, mayBeAbbreviated } from "../../domain/ledger/abbreviation.ts";
import { likelyMeant } from "../../domain/ledger/catalog.ts";
import { workingTree } from "../git/tree.ts";
import { openLedger } from "./ledger.ts";

/** The item that a person typed, where the end of a long id is enough. */
export async function readTypedId(root: string, typed: string, hasGithubIssues = false): Promise<ItemId> {
  const text = typed.trim().toLowerCase();
  if (!mayBeAbbreviated(text)) return parseItemId(typed);
  return parseItemId(expandAbbreviation((await openLedger(workingTree(root))).catalog, text, hasGithubIssues));
}

/** A question for someone who may have mistyped a ledger id. */
export async function didYouMean(root: string, item: ItemId): Promise<string | undefined> {
  const meant = item.startsWith("gh-") ? undefined : likelyMeant((await openLedger(workingTree(root))).catalog, item);
  return meant && meant !== item ? `Did you mean ${meant}?` : undefined;
}
