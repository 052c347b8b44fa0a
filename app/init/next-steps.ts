import { join, relative } from "node:path";
import { git, gitIfAny, nulSeparated } from "../../adapters/git/git.ts";
import type { Project } from "../../adapters/project/project.ts";
import type { WrittenFile } from "../../adapters/working-copy/project-files.ts";
import { shellWord } from "../../domain/text.ts";

/** The commands that take this repository to its first hand-off. They work from the folder that `init` ran in. */
export async function nextCommands(
  root: string,
  project: Project,
  files: readonly WrittenFile[],
  hook: HookState,
): Promise<string[]> {
  if (project.connectors.length === 0) return ['abcd init --connector <kind>   # or --agent "<command>"'];
  // The subject is one that Conventional Commits accepts too.
  const commit = await commitCommands(root, files, "chore: set up abcd");
  const hasOrigin = await gitIfAny(root, ["config", "--get", "remote.origin.url"]);
  return [
    ...commit,
    ...(hasOrigin ? [] : ["git remote add origin <url>"]),
    ...(commit.length > 0 || !hasOrigin ? pushCommands(hook) : []),
    ...(hook === "waiting" ? ["abcd init --hooks"] : []),
    "abcd doctor",
    'abcd capture "<what is wrong>"   # or send an issue on your forge: abcd send <number>',
  ];
}

function pushCommands(hook: HookState): string[] {
  const push = "git push -u origin HEAD   # it must reach the default branch";
  if (hook !== "on") return [push];
  return ["git switch -c update-abcd   # the push hook refuses the default branch", "abcd preflight", push];
}

/** Adds by name, so that none of the person's other changes is swept up. */
export async function commitCommands(root: string, files: readonly WrittenFile[], subject: string): Promise<string[]> {
  const named = files.flatMap(({ path, isForeign }) => (isForeign ? [] : [path]));
  if (named.length === 0) return [];
  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored"];
  const entries = nulSeparated(await git(root, ["status", ...flags, "--", ...named]));
  if (entries.length === 0) return [];
  const paths = entries.map((entry) => shellWord(relative(process.cwd(), join(root, entry.slice(3)))));
  const force = entries.some((entry) => entry.startsWith("!!")) ? " -f" : "";
  const sparse = (await gitIfAny(root, ["config", "--type=bool", "core.sparseCheckout"])) === "true" ? " --sparse" : "";
  return [`git add${force}${sparse} ${paths.join(" ")}`, `git commit -m "${subject}"`];
}

export type HookState = "on" | "off" | "waiting";
