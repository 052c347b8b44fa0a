import { join } from "node:path";
import { LANDING_PREFIX, prefixOf, RESERVATION_PREFIX, WIP_PREFIX } from "../../domain/branches.ts";
import { CommitId } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { withLock } from "../system/lock.ts";
import type { Checkout } from "./checkout.ts";
import { git, gitComplaint, gitIfAny, tryGit } from "./git.ts";
import { resolveCommit } from "./history.ts";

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
}

/** Asks origin for its branches: one call, which writes nothing. */
export async function peekOrigin({ root }: Checkout): Promise<Origin> {
  const listing = await reachOrigin(root, ["ls-remote", "--symref", "origin", "HEAD", "refs/heads/*"]);
  const defaultBranch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? "";
  const { branches, others } = parseRefs(listing, "refs/heads/", defaultBranch);
  return originOf(defaultBranch, branches, others);
}

const ONLY_THOSE = ["--refmap=", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];

/** The one way abcd fetches. It writes only remote-tracking refs. */
export async function fetchOrigin(checkout: Checkout, peeked?: Origin): Promise<Origin> {
  const { root, gitFolder } = checkout;
  const remote = peeked ?? (await peekOrigin(checkout));
  const { defaultBranch } = remote;
  const tracked = async (): Promise<Branches> => {
    const listing = await git(root, ["for-each-ref", "--format=%(objectname)%09%(refname)", "refs/remotes/origin/"]);
    return parseRefs(listing, "refs/remotes/origin/", defaultBranch).branches;
  };
  // Two fetches at once fail on each other's ref locks.
  return withLock(join(gitFolder, "abcd-fetch"), async () => {
    const before = await tracked();
    const names = [...remote.branches.keys(), ...before.keys()];
    if (names.every((name) => before.get(name) === remote.branches.get(name))) return remote;
    const patterns = new Set(names.map((name) => (name === defaultBranch ? name : `${prefixOf(name)}*`)));
    const refspecs = [...patterns].map((pattern) => `+refs/heads/${pattern}:refs/remotes/origin/${pattern}`);
    await reachOrigin(root, ["fetch", "--progress", "--prune", ...ONLY_THOSE, "origin", ...refspecs]);
    return originOf(defaultBranch, await tracked(), remote.others);
  });
}

/** Fetches the commits of other branches, and writes no ref. */
export async function fetchOtherBranches({ root }: Checkout, names: readonly string[]): Promise<void> {
  if (names.length > 0)
    await reachOrigin(root, [
      "fetch",
      "--progress",
      ...ONLY_THOSE,
      "origin",
      ...names.map((name) => `refs/heads/${name}`),
    ]);
}

async function reachOrigin(root: string, args: readonly string[]): Promise<string> {
  const result = await tryGit(root, args, { config: ["fetch.pruneTags=false", "remote.origin.pruneTags=false"] });
  if (result.exitCode !== 0) throw refusal("origin-unreachable", {}, gitComplaint(result.stderr));
  return result.stdout;
}

function parseRefs(listing: string, namespace: string, defaultBranch: string): Pick<Origin, "branches" | "others"> {
  const [branches, others] = [new Map<string, CommitId>(), new Map<string, CommitId>()];
  for (const line of listing.split("\n")) {
    const [id = "", ref = ""] = line.split("\t");
    // A line that starts with "ref:" says where a symbolic ref points, and the next has its commit.
    if (!ref.startsWith(namespace) || id.startsWith("ref:")) continue;
    const name = ref.slice(namespace.length);
    const prefix = prefixOf(name);
    const isOurs = WIP_PREFIX.test(prefix) || prefix === RESERVATION_PREFIX || prefix === LANDING_PREFIX;
    (isOurs || name === defaultBranch ? branches : others).set(name, CommitId.parse(id));
  }
  return { branches, others };
}

function originOf(defaultBranch: string, branches: Branches, others: Branches): Origin {
  const base = branches.get(defaultBranch);
  if (!base) throw refusal("no-default-branch", {});
  return { defaultBranch, base, branches, others };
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
    return { defaultBranch: tracking.slice("refs/remotes/origin/".length), base };
  }
}
