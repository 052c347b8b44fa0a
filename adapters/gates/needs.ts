import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { gateEnvironment } from "../../domain/gate-environment.ts";
import type { Admitted, Need } from "../../domain/gate-failure.ts";
import { isWithin } from "../../domain/path-folding.ts";
import { git, nulSeparated } from "../git/git.ts";
import { homePath } from "../home/home.ts";
import { namesIn } from "../system/files.ts";
import { environment } from "../system/scope.ts";

// What the person's shell has and a gate lacks.

const LARGEST_FILE_BYTES = 1024 ** 2;
const MOST_FILES = 100;
const SHARED_FOLDERS = [".config", ".cache", ".local", ".local/share"];
const LOGIN_FILES = [
  ".npmrc",
  ".yarnrc.yml",
  ".netrc",
  ".m2/settings.xml",
  ".cargo/credentials.toml",
  ".config/pip/pip.conf",
];
const NAMES_A_LOGIN = /\b40[13]\b|E40[134]|unauthori[sz]ed|authenticat|credential/i;

/** The variables that a gate does not get, and the small files that git ignores. */
export async function withheld(root: string, admitted: Admitted): Promise<Need[]> {
  const given = gateEnvironment(environment(), admitted.variables);
  const variables = Object.entries(environment()).filter(
    ([name, value]) => given[name] !== value && !/^(?:OLD)?PWD$|^_$/.test(name),
  );
  const ignored = nulSeparated(
    await git(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]),
  );
  const files: string[] = [];
  for (const path of ignored.filter(
    (each) => !each.endsWith("/") && !each.startsWith(".abcd/") && !admitted.files.includes(each),
  )) {
    const found = files.length < MOST_FILES ? await stat(join(root, path)).catch(() => undefined) : undefined;
    if (found?.isFile() && found.size <= LARGEST_FILE_BYTES) files.push(path);
  }
  return [
    ...variables.map(([value]): Need => ({ setting: "variables", value })),
    ...files.map((value): Need => ({ setting: "files", value })),
  ];
}

/** The paths that a failed command, a variable or the home's own listing names. The sandbox may hide them. */
export async function pathsToShow(output: string, variables: readonly Need[]): Promise<Need[]> {
  const home = environment().HOME ?? homedir();
  const listings = ["", ...SHARED_FOLDERS].map(async (folder) =>
    (await namesIn(join(home, folder))).map((name) => join(folder, name)),
  );
  const inHome = [...(NAMES_A_LOGIN.test(output) ? LOGIN_FILES : []), ...(await Promise.all(listings)).flat()];
  const paths = [
    ...(output.match(/(?<![\w:/.])\/[\w.@+-]+(?:\/[\w.@+-]*[\w@+-])+/g) ?? []),
    ...inHome.filter((path) => !SHARED_FOLDERS.includes(path)).map((path) => join(home, path)),
    ...variables.flatMap(({ setting, value }) => (setting === "variables" ? (environment()[value] ?? []) : [])),
  ];
  return [...new Set(paths)]
    .filter((path) => /^\/[^/]+\/[^/]/.test(path) && existsSync(path))
    .filter((path) => !isWithin(path, homePath()) && !isWithin(homePath(), path) && !isWithin(home, path))
    .map((path) => ({ setting: "readable", value: isWithin(path, home) ? `~/${relative(home, path)}` : path }));
}

/** Whether a failed command's output points at this. */
export function isHinted({ setting, value }: Need, output: string): boolean {
  if (setting !== "readable") return output.includes(value) && value.length > 3;
  const home = environment().HOME ?? homedir();
  return (
    output.includes(value.replace(/^~/, home)) || (LOGIN_FILES.includes(value.slice(2)) && NAMES_A_LOGIN.test(output))
  );
}

/** The files and folders of the checkout that no clone has, and that the text names as paths. */
export async function uncommittedIn(root: string, text: string): Promise<string[]> {
  const words = new Set(text.match(/[\w@+./-]*[\w@+-]/g)?.map((word) => word.replace(/^\.\//, "")));
  const isNamed = (path: string): boolean =>
    [...words].some((word) => word === path || (path.endsWith("/") && word.startsWith(path)));
  return nulSeparated(await git(root, ["ls-files", "-z", "--others", "--directory"])).filter(isNamed);
}
