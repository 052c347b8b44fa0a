import pMap from "p-map";
import { changesAgainstFirstParent, ownChanges } from "../../adapters/git/changes.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { A_FEW_AT_ONCE } from "../../adapters/git/git.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import { requireIdentity } from "../../adapters/git/own-commits.ts";
import { readAttempt } from "../../adapters/home/attempts.ts";
import type { LandPlan } from "../../adapters/home/lands.ts";
import { requestsFor } from "../../adapters/home/requests.ts";
import { readChain } from "../../adapters/landing/chains.ts";
import { hasDroppedCommits } from "../../adapters/landing/dropped-commits.ts";
import {
  agentsCommits,
  findLanded,
  hasLanded,
  readBranchWork,
  requirePublishable,
} from "../../adapters/landing/own-work.ts";
import { branchToPush } from "../../adapters/landing/pushed-branch.ts";
import { readPublishedProject } from "../../adapters/project/project.ts";
import { requireAttribution } from "../../domain/attribution.ts";
import { landingBranch } from "../../domain/branches.ts";
import { requireNoForbiddenPath } from "../../domain/collect.ts";
import { type Commit, shortId } from "../../domain/commit.ts";
import type { Config } from "../../domain/config.ts";
import type { LandRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { type LandVerdict, skipped } from "../../domain/land/progress.ts";
import { fullReason, ifRefused, isRefusal, Refusal, refusal } from "../../domain/refusal.ts";
import { listSome } from "../../domain/text.ts";
import { toolingIn } from "../../domain/tooling.ts";

type Asked = LandRequest["items"][number];

interface Work extends Asked {
  readonly commits: readonly Commit[];
  /** Those that the agent answers for. */
  readonly agents: readonly Commit[];
}

/** Holds each item's branch against the rules, on the default branch as it is now. It writes only remote-tracking refs. */
export async function makeLandPlan(
  checkout: Checkout,
  { items, signoff }: Pick<LandRequest, "items" | "signoff">,
): Promise<LandPlan> {
  const origin = await fetchOrigin(checkout);
  const { config } = await readPublishedProject(checkout.root, origin);
  const { base, defaultBranch } = origin;
  const committer = await requireIdentity(checkout.root, "committer");
  // Where one item's commits cannot be read, each is asked about alone.
  const landed = await findLanded(checkout, origin, items).catch(ifRefused());
  await readAhead(checkout.root, base, items).catch(ifRefused());
  const read = await judgeEach(items, async (asked) => {
    const { item } = asked;
    if (landed?.has(item) ?? (await hasLanded(checkout, origin, asked))) throw refusal("already-landed", { item });
    return readFitWork(checkout, origin, config, asked);
  });
  const isClean = await scansClean(checkout.root, base, config, read.passed);
  const judged = await judgeEach(read.passed, async (work) => {
    const { item, tip } = work;
    if (!isClean) await requirePublishable(checkout.root, base, config, item, work.commits);
    const approved = await requireApprovedTooling(checkout, config, work);
    const chain = await readChain(checkout, origin, item, tip);
    if (chain?.reason) throw new Refusal(chain.reason);
    return { item, tip, approved, floor: chain?.floor.commit, after: chain && [...chain.waiting] };
  });
  return {
    base,
    defaultBranch,
    committer,
    signoff,
    admitted: judged.passed,
    setAside: [...read.setAside, ...judged.setAside],
  };
}

/** Sets aside each item that `judge` refuses. */
async function judgeEach<Entry extends Asked, Passed>(
  entries: readonly Entry[],
  judge: (entry: Entry) => Promise<Passed>,
): Promise<{ passed: Passed[]; setAside: LandVerdict[] }> {
  async function judgeOne(entry: Entry): Promise<{ passed: Passed } | LandVerdict> {
    try {
      return { passed: await judge(entry) };
    } catch (error) {
      // A fault that would meet every item is no reason to set this one aside.
      if (!isRefusal(error) || error.reason.blame === "machine") throw error;
      return skipped(entry.item, fullReason(error));
    }
  }
  const results = await pMap(entries, judgeOne, A_FEW_AT_ONCE);
  return {
    passed: results.flatMap((each) => ("passed" in each ? [each.passed] : [])),
    setAside: results.filter((each) => "outcome" in each),
  };
}

/** One scan of all the work spares one for each item, unless it finds something. */
async function scansClean(root: string, base: CommitId, config: Config, works: readonly Work[]): Promise<boolean> {
  const [first, second] = works;
  if (!first || !second) return false;
  const commits = works.flatMap((work) => work.commits);
  return (await requirePublishable(root, base, config, first.item, commits).then(() => true, ifRefused())) ?? false;
}

/** The scan asks what each item's commits change. After one call about them all, git need not be asked again. */
async function readAhead(root: string, base: CommitId, items: readonly Asked[]): Promise<void> {
  const tips = items.map(({ tip }) => tip);
  if (tips.length > 1) await ownChanges(root, await readCommits(root, [`^${base}`], tips));
}

/** Refuses a branch whose history breaks a rule. */
async function readFitWork(checkout: Checkout, origin: Origin, config: Config, asked: Asked): Promise<Work> {
  const { root } = checkout;
  const { base } = origin;
  const { item, tip } = asked;
  if (await hasDroppedCommits(checkout, item, tip, origin))
    throw refusal("base-dropped", { item, branch: landingBranch(item) });

  // Refuses a branch that lacks what others have added to its pull request.
  await branchToPush(root, origin, item, tip);

  const work = await readBranchWork(checkout, base, item, tip);
  const { commits } = work;
  const agents = await agentsCommits(root, origin, item, work);
  for (const { id, parents } of agents)
    if (parents.length > 1) throw refusal("merge-in-work", { item, commit: shortId(id) });
  for (const commit of commits) requireNoForbiddenPath(commit, item);
  requireAttribution(agents, config.attribution);
  return { ...asked, commits, agents };
}

/** Gives the tooling that the work may change: what the person has changed themselves, or has approved. */
async function requireApprovedTooling(
  checkout: Checkout,
  config: Config,
  { item, commits, agents }: Work,
): Promise<string[]> {
  const peoples = commits.filter((commit) => !agents.includes(commit));
  const approved = new Set([...(await approvedPaths(checkout, item)), ...peoples.flatMap(({ paths }) => paths)]);
  const changes = await changesAgainstFirstParent(checkout.root, agents);
  requireApproved(item, toolingIn(changes, config), approved);
  return [...approved];
}

/** What this home's builds of the item changed, where the person let tooling through. */
async function approvedPaths({ root, originKey }: Checkout, item: ItemId): Promise<string[]> {
  const paths: string[] = [];
  for (const request of await requestsFor([item], ["send", "collect"])) {
    const landing =
      request.allowToolingChanges && request.originKey === originKey && (await readAttempt(request.id)).landing;
    if (landing && (await resolveCommit(root, landing.commit)))
      paths.push(...(await readCommits(root, [landing.commit, `^${landing.base}`])).flatMap((commit) => commit.paths));
  }
  return paths;
}

export function requireApproved(item: ItemId, tooling: readonly string[], approved: ReadonlySet<string>): void {
  const lacking = tooling.filter((path) => !approved.has(path));
  if (lacking.length > 0) throw refusal("tooling-changed", { item, branch: landingBranch(item) }, listSome(lacking));
}
