import { isSignOfLife, parseWipBranch, prefixOf, WIP_PREFIX } from "../../domain/branches.ts";
import type { FoundReport } from "../../domain/found-report.ts";
import type { CommitId, ItemId, RequestId } from "../../domain/ids.ts";
import { REPORTS_FOLDER } from "../../domain/paths.ts";
import { ifRefused } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { fetchOtherBranches } from "../git/fetch.ts";
import { keepExisting } from "../git/objects.ts";
import { attemptFiles } from "../home/attempts.ts";
import { withReports } from "./reports.ts";

// Some hosts let a session push only to a branch that they have named.

/** An attempt whose report may be on any branch that has moved since `otherTips` was noted. */
export interface Sought {
  readonly item: ItemId;
  readonly attempt: string;
  /** The branch that it was told to use. */
  readonly branch: string | undefined;
  readonly otherTips: readonly string[] | undefined;
}

export interface OtherBranch {
  readonly name: string;
  readonly tip: CommitId;
  readonly found: FoundReport | undefined;
}

const TIP_CHARACTERS = 10;
const FETCHED_AT_ONCE = 200;

export function otherTipsOf({ others }: Origin): string[] {
  return [...new Set([...others.values()].map((tip) => tip.slice(0, TIP_CHARACTERS)))];
}

/** The branches that have moved since a send, but for those that are known to be for something else. */
export function movedBranches({ branches, others }: Origin, sought: readonly Sought[]): [string, CommitId][] {
  if (sought.length === 0) return [];
  const [items, planned] = [new Set(sought.map(({ item }) => item)), new Set(sought.map(({ branch }) => branch))];
  const misnamed = [...branches].filter(([name]) => {
    const item = parseWipBranch(name)?.item;
    return item ? items.has(item) && !planned.has(name) : WIP_PREFIX.test(prefixOf(name)) && !isSignOfLife(name);
  });
  const known = sought.flatMap(({ otherTips }) => (otherTips ? [new Set(otherTips)] : []));
  return [...others, ...misnamed].filter(([, tip]) => known.some((tips) => !tips.has(tip.slice(0, TIP_CHARACTERS))));
}

/** For an attempt that this home has launched. */
export async function soughtFor(item: ItemId, attempt: RequestId): Promise<Sought> {
  const plan = await attemptFiles.read(attempt, "plan");
  return { item, attempt, branch: plan?.branch, otherTips: plan?.otherTips };
}

/** By attempt, the branch whose report names it. `isWhole` is false where some branch could not be read this time. */
export async function searchOtherBranches(
  checkout: Checkout,
  origin: Origin,
  sought: readonly Sought[],
): Promise<{ branches: Map<string, OtherBranch>; isWhole: boolean }> {
  const { root } = checkout;
  const moved = movedBranches(origin, sought);
  const present = (): Promise<typeof moved> => keepExisting(root, moved, ([, tip]) => tip);
  const here = new Set(await present());
  const lacking = moved.flatMap((branch) => (here.has(branch) ? [] : [branch[0]]));
  for (let from = 0; from < lacking.length; from += FETCHED_AT_ONCE)
    // One of them may have been deleted since it was listed.
    await fetchOtherBranches(checkout, origin, lacking.slice(from, from + FETCHED_AT_ONCE)).catch(
      ifRefused("origin-unreachable"),
    );

  const reporting = await keepExisting(root, moved, ([, tip]) => `${tip}:${REPORTS_FOLDER}`);
  const pairs = reporting.flatMap(([name, tip]) => sought.map(({ item, attempt }) => ({ name, tip, item, attempt })));
  const time = ({ found }: OtherBranch): number => Date.parse(found?.report?.finishedAt ?? "");
  const named = (await withReports(root, pairs))
    .filter(({ found, attempt }) => found?.report?.attempt === attempt)
    .sort((one, other) => time(one) - time(other));
  return {
    branches: new Map(named.map((branch) => [branch.attempt, branch])),
    isWhole: lacking.length === 0 || (await present()).length === moved.length,
  };
}
