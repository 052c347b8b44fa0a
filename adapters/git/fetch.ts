import { join } from "node:path";
import { LANDING_PREFIX, parseWipBranch, prefixOf, RESERVATION_PREFIX, WIP_PREFIX } from "../../domain/branches.ts";
import { CommitId } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { withLock } from "../system/lock.ts";
import { type Checkout, isShallow } from "./checkout.ts";
import { isHistoryCut, revList, rootCommits } from "./commits.ts";
import { git, gitComplaint, gitIfAny, tryGit } from "./git.ts";
import { resolveCommit } from "./history.ts";
import { type LandingNames, landingNameOf, readLandingNames } from "./landing-names.ts";
import { keepExisting } from "./objects.ts";

type Branches = ReadonlyMap<string, CommitId>;

/** Origin at one moment. Later steps use these commit ids, never a ref that could have moved. */
export interface Origin {
  readonly defaultBranch: string;
  /** The default branch's tip. */
  readonly base: CommitId;
  /** The default branch, and every work-in-progress, reservation and landing branch. */
  readonly branches: Branches;
  /** Every other branch. These have not been fetched. */
  readonly others: Branches;
  readonly landingNames: LandingNames;
}

/** Asks origin for its branches: one call, which writes nothing. */
export async function peekOrigin(checkout: Checkout): Promise<Origin> {
  const listing = await reachOrigin(checkout.root, ["ls-remote", "--symref", "origin", "HEAD", "refs/heads/*"]);
  const defaultBranch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? "";
  const known = { defaultBranch, landingNames: await readLandingNames(checkout) };
  return withBase({ ...known, ...parseRefs(listing, "refs/heads/", known) });
}

const TRACKING = "refs/remotes/origin/";
const ONLY_THOSE = ["--refmap=", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];

/** The one way abcd fetches. It writes only remote-tracking refs. */
export async function fetchOrigin(checkout: Checkout, peeked?: Origin): Promise<Origin> {
  const [remote, tracking] = await Promise.all([
    peeked ?? peekOrigin(checkout),
    listTracking(checkout.root).catch(() => ""),
  ]);
  const origin = isInStep(remote, trackedIn(tracking, remote)) ? remote : await fetchBranches(checkout, remote);
  const work = [...origin.branches].filter(
    ([name]) => parseWipBranch(name) || prefixOf(name) === LANDING_PREFIX || landingNameOf(name, origin.landingNames),
  );
  await deepenFor(
    checkout,
    origin.base,
    work.map(([, tip]) => tip),
  );
  return origin;
}

/**
 * In a shallow clone, work that began before the cut seems to hold all of history as its own. That history has come with the work,
 * so the rest is fetched too.
 */
async function deepenFor({ root, gitFolder }: Checkout, base: CommitId, tips: readonly CommitId[]): Promise<void> {
  if (tips.length === 0 || !isShallow({ gitFolder })) return;
  for (const cut of await rootCommits(root, base)) {
    const above = new Set([cut, ...(await revList(root, ["--ancestry-path", `^${cut}`], tips)).flat()]);
    if (tips.every((tip) => above.has(tip)) || !(await isHistoryCut(root, [cut]))) continue;
    return withLock(join(gitFolder, "abcd-fetch"), async () => {
      if (isShallow({ gitFolder }))
        await reachOrigin(root, ["fetch", "--progress", "--unshallow", ...ONLY_THOSE, "origin", "HEAD"]);
    });
  }
}

function listTracking(root: string): Promise<string> {
  return git(root, ["for-each-ref", "--format=%(objectname)%09%(refname)", TRACKING]);
}

function trackedIn(listing: string, remote: Origin): Branches {
  return parseRefs(listing, TRACKING, remote).branches;
}

function isInStep({ branches }: Origin, tracked: Branches): boolean {
  return branches.size === tracked.size && [...branches].every(([name, tip]) => tracked.get(name) === tip);
}

async function fetchBranches({ root, gitFolder }: Checkout, remote: Origin): Promise<Origin> {
  const { defaultBranch, landingNames } = remote;
  const tracked = async (): Promise<Branches> => trackedIn(await listTracking(root), remote);
  // Two fetches at once fail on each other's ref locks.
  return withLock(join(gitFolder, "abcd-fetch"), async () => {
    // Whoever held the lock may have fetched the same.
    const before = await tracked();
    if (isInStep(remote, before)) return remote;
    const names = [...remote.branches.keys(), ...before.keys()];
    const patterns = new Set(
      names.map((name) => (name === defaultBranch ? name : `${landingNameOf(name, landingNames) ?? prefixOf(name)}*`)),
    );
    const refspecs = [...patterns].map((pattern) => `+refs/heads/${pattern}:refs/remotes/origin/${pattern}`);
    await reachOrigin(root, ["fetch", "--progress", "--prune", ...ONLY_THOSE, "origin", ...refspecs]);
    return withBase({ ...remote, branches: await tracked() });
  });
}

/** Fetches the commits of other branches, and writes no ref. */
export async function fetchOtherBranches(
  checkout: Checkout,
  { base, others }: Origin,
  names: readonly string[],
): Promise<void> {
  if (names.length === 0) return;
  const { root } = checkout;
  await reachOrigin(root, [
    "fetch",
    "--progress",
    ...ONLY_THOSE,
    "origin",
    ...names.map((name) => `refs/heads/${name}`),
  ]);
  if (isShallow(checkout) && (await resolveCommit(root, base)))
    await deepenFor(
      checkout,
      base,
      await keepExisting(
        root,
        names.flatMap((name) => others.get(name) ?? []),
        String,
      ),
    );
}

async function reachOrigin(root: string, args: readonly string[]): Promise<string> {
  const result = await tryGit(root, args, { config: ["fetch.pruneTags=false", "remote.origin.pruneTags=false"] });
  if (result.exitCode !== 0) throw refusal("origin-unreachable", {}, gitComplaint(result.stderr));
  return result.stdout;
}

function parseRefs(
  listing: string,
  namespace: string,
  { defaultBranch, landingNames }: Pick<Origin, "defaultBranch" | "landingNames">,
): Pick<Origin, "branches" | "others"> {
  const [branches, others] = [new Map<string, CommitId>(), new Map<string, CommitId>()];
  for (const line of listing.split("\n")) {
    const [id = "", ref = ""] = line.split("\t");
    // A line that starts with "ref:" says where a symbolic ref points, and the next has its commit.
    if (!ref.startsWith(namespace) || id.startsWith("ref:")) continue;
    const name = ref.slice(namespace.length);
    const prefix = prefixOf(name);
    const isOurs = WIP_PREFIX.test(prefix) || prefix === RESERVATION_PREFIX || prefix === LANDING_PREFIX;
    (isOurs || name === defaultBranch || landingNameOf(name, landingNames) ? branches : others).set(
      name,
      CommitId.parse(id),
    );
  }
  return { branches, others };
}

function withBase(origin: Omit<Origin, "base">): Origin {
  const base = origin.branches.get(origin.defaultBranch);
  if (!base) throw refusal("no-default-branch", {});
  return { ...origin, base };
}

type DefaultBranch = Pick<Origin, "defaultBranch" | "base">;

/** Asks origin. A login that needs a prompt gets none here, so what the last fetch saw serves in its place. */
export async function readDefaultBranch(checkout: Checkout): Promise<DefaultBranch> {
  const { root } = checkout;
  try {
    const peeked = await peekOrigin(checkout);
    return (await resolveCommit(root, peeked.base)) ? peeked : await fetchOrigin(checkout, peeked);
  } catch (error) {
    if (!isRefusal(error, "origin-unreachable", "no-default-branch")) throw error;
    const tracking = await gitIfAny(root, ["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
    const base = tracking && (await resolveCommit(root, tracking));
    if (!base) throw refusal("push-origin-unknown", {}, error.detail);
    return { defaultBranch: tracking.slice(TRACKING.length), base };
  }
}
