import { gitFailure, gitIfAny, tryGit } from "../../adapters/git/git.ts";
import { readIdentity } from "../../adapters/git/own-commits.ts";

const MOST_COMMITS = 50_000;
const LONGEST_SEARCH_MS = 5_000;
const CUT_SHORT =
  "The search for known authors stopped at 50,000 commits or 5 seconds, so an address below may be an earlier author's.";

/**
 * Tells whether an address is no news to the remote: the pusher's own, an allowed one, or an author's below `revisions`.
 * History is read only once an address needs it.
 */
export function knownAddresses(
  root: string,
  revisions: readonly string[],
  say: (note: string) => void,
): (address: string) => Promise<boolean> {
  let configured: Promise<Set<string>> | undefined;
  let authors: Promise<Set<string>> | undefined;
  return async (address) => {
    configured ??= configuredAddresses(root);
    if ((await configured).has(address.toLowerCase())) return true;
    authors ??= authorAddresses(root, revisions, say);
    return (await authors).has(address.toLowerCase());
  };
}

async function configuredAddresses(root: string): Promise<Set<string>> {
  const [author, committer, ...settings] = await Promise.all([
    readIdentity(root, "author"),
    readIdentity(root, "committer"),
    gitIfAny(root, ["config", "--get", "user.email"]),
    gitIfAny(root, ["config", "--get-all", "abcd.allowEmail"]),
  ]);
  const listed = [author?.email, committer?.email, ...settings].join(" ");
  return new Set(listed.toLowerCase().split(/[\s,<>]+/));
}

async function authorAddresses(
  root: string,
  revisions: readonly string[],
  say: (note: string) => void,
): Promise<Set<string>> {
  const args = ["log", "--no-show-signature", "--format=%ae %aE", `--max-count=${MOST_COMMITS + 1}`, ...revisions];
  const { stdout, stderr, exitCode, isCutShort } = await tryGit(root, [...args, "--"], {
    timeoutMs: LONGEST_SEARCH_MS,
  });
  if (exitCode !== 0 && !isCutShort) throw gitFailure(args, stderr);
  // What follows the last line break is nothing, or half an address.
  const lines = stdout.toLowerCase().split("\n").slice(0, -1);
  if (isCutShort || lines.length > MOST_COMMITS) say(CUT_SHORT);
  return new Set(lines.slice(0, MOST_COMMITS).flatMap((line) => line.split(" ")));
}
