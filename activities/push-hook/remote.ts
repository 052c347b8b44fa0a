import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import { parseOriginUrl } from "../../domain/origin.ts";
import type { RefUpdate } from "../../domain/push/update.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { fetchOrigin, type Origin, peekOrigin } from "../git/fetch.ts";
import { gitIfAny, tryGit } from "../git/git.ts";
import { resolveCommit } from "../git/history.ts";
import { readObjects } from "../git/objects.ts";

export type DefaultBranch = Pick<Origin, "defaultBranch" | "base">;

/** As git names it to the hook. Either may hold credentials: never print them. */
export interface Destination {
  /** A remote's name, or the URL as it was typed. */
  readonly remote: string;
  readonly url: string;
}

export interface Remote {
  readonly isOrigin: boolean;
  /** Revisions for `git rev-list` that name what this remote, and no other, is known to have. */
  readonly history: readonly string[];
}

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

export async function readRemote(
  root: string,
  { remote, url }: Destination,
  updates: readonly RefUpdate[],
  base: CommitId,
): Promise<Remote> {
  const address = await addressOf(root, url);
  const isUrlOf = async (name: string, ...flags: string[]): Promise<boolean> => {
    const { stdout } = await tryGit(root, ["remote", "get-url", ...flags, "--", name]);
    const urls = stdout.split("\n").filter(Boolean);
    return (await Promise.all(urls.map((each) => addressOf(root, each)))).includes(address);
  };
  // Tracking refs describe a remote's fetch URL, and its push URL may be another repository.
  const tracked = (await isUrlOf("origin")) ? "origin" : (await isUrlOf(remote)) ? remote : undefined;
  const tips = [
    ...updates.flatMap(({ from }) => from ?? []),
    ...(tracked === "origin" ? [base] : await advertisedTips(root, url)),
  ];
  const present = (await readObjects(root, [...new Set(tips)], 0)).flatMap((object) => object?.id ?? []);
  return {
    isOrigin: tracked === "origin" || (await isUrlOf("origin", "--push", "--all")),
    history: [...present, ...(tracked ? [`--remotes=${tracked}`] : [])],
  };
}

/** The same for each spelling of one repository. */
async function addressOf(root: string, url: string): Promise<string> {
  const { host, path } = parseOriginUrl(url);
  if (host) return `${host}/${path.toLowerCase()}`;
  const folder = resolve(root, url.replace(/^file:\/\//, ""));
  return parseOriginUrl(await realpath(folder).catch(() => folder)).path;
}

/** None where the remote does not answer, which only makes the scan longer. */
async function advertisedTips(root: string, url: string): Promise<string[]> {
  const { stdout } = await tryGit(root, ["ls-remote", "--heads", "--", url]);
  return stdout.match(/^[0-9a-f]+(?=\t)/gm) ?? [];
}
