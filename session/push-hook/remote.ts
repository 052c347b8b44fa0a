import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { tryGit } from "../../adapters/git/git.ts";
import { readObjects } from "../../adapters/git/objects.ts";
import type { CommitId } from "../../domain/ids.ts";
import { parseOriginUrl } from "../../domain/origin.ts";
import type { RefUpdate } from "../../domain/push/verdict.ts";

/** As git names it to the hook. Either may hold credentials: never print them. */
export interface Destination {
  /** A remote's name, or the URL as it was typed. */
  readonly remote: string;
  readonly url: string;
}

interface PushRemote {
  readonly isOrigin: boolean;
  /** Revisions for `git rev-list` that name what this remote, and no other, is known to have. */
  readonly history: readonly string[];
}

export async function readPushRemote(
  root: string,
  { remote, url }: Destination,
  updates: readonly RefUpdate[],
  base: CommitId,
): Promise<PushRemote> {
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
