import { type GitOptions, git, gitComplaint, nulSeparated, tryGit } from "../../adapters/git/git.ts";
import { environment } from "../../adapters/system/scope.ts";

type Setting = readonly [key: string, value: string];

const CARRIED = /^(https?\.|url\.|user\.(name|email)$)/;
const ANSWER_FROM_VARIABLE = '!f() { test "$1" != get || printf "%s\\n" "$ABCD_GIT_LOGIN"; }; f';

/**
 * Root's way to origin, as variables: its proxy and URL settings, its identity, and the login that its credential helper
 * gives. All that is in root's home, which the user cannot read, and this way no token is copied to disk.
 */
export async function gitLoginVariables(root: string): Promise<Record<string, string>> {
  const login = await originLogin(root);
  const settings = [...(await globalSettings(root)), ...(login?.settings ?? [])];
  const first = Number(environment().GIT_CONFIG_COUNT ?? 0);
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(first + settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
    ...(login ? [["ABCD_GIT_LOGIN", login.answer]] : []),
  ]);
}

async function settingsIn(root: string, scope: "--global" | "--local"): Promise<Setting[]> {
  const { stdout } = await tryGit(root, ["config", scope, "--includes", "--list", "-z"]);
  return nulSeparated(stdout).map((entry) => {
    const [key = "", ...value] = entry.split("\n");
    return [key, value.length === 0 ? "true" : value.join("\n")];
  });
}

/** A setting in a variable outranks the checkout's own, so those that the checkout has are left out. */
async function globalSettings(root: string): Promise<Setting[]> {
  const local = new Set((await settingsIn(root, "--local")).map(([key]) => key));
  return (await settingsIn(root, "--global")).filter(([key]) => CARRIED.test(key) && !local.has(key));
}

async function originLogin(root: string): Promise<{ settings: Setting[]; answer: string } | undefined> {
  const url = await git(root, ["remote", "get-url", "--push", "origin"]).catch(() => "");
  if (!/^https?:/.test(url) || !URL.canParse(url)) return undefined;
  const { stdout } = await tryGit(root, ["credential", "fill"], { input: `url=${url}\n\n` });
  const answer = stdout.match(/^(username|password)=.*/gm)?.join("\n");
  // For origin's host alone. The empty value sets aside helpers that work only for root.
  const helper = `credential.${new URL(url).origin}.helper`;
  const settings = ["", ANSWER_FROM_VARIABLE].map((value): Setting => [helper, value]);
  return answer ? { answer, settings } : undefined;
}

const PROBE_TIMEOUT_MS = 30_000;

/** A dry run logs in to origin as a push does, and sends nothing. Gives git's complaint, if it has one. */
export async function tryLogin(root: string, options: GitOptions = {}): Promise<string | undefined> {
  const args = ["push", "--dry-run", "origin", "HEAD:refs/heads/abcd-dry-run"];
  const { exitCode, stderr } = await tryGit(root, args, { ...options, timeoutMs: PROBE_TIMEOUT_MS });
  return exitCode === 0 ? undefined : gitComplaint(stderr) || "git said nothing.";
}
