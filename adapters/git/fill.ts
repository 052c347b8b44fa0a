import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { shellWord } from "../../domain/text.ts";
import { ifMissing, writePrivate } from "../system/files.ts";
import type { Checkout } from "./checkout.ts";
import { git, gitFailure, nulSeparated, tryGit } from "./git.ts";
import type { OwnSettings } from "./settings.ts";

// Fills a clone's working tree as the person's checkout is filled.

type Source = Pick<Checkout, "root" | "gitFolder">;

const UNFILTERED_FILE = ".git/abcd-unfiltered";

/**
 * The checkout's own filters, for one git command in a clone. Each runs in the checkout, where a script that it names is the
 * person's and not an agent's. It gets the clone's git folder, so a key in the person's, such as git-crypt's, unlocks nothing.
 */
export function filtersFor({ root }: Source, { filters }: OwnSettings, unapplied: readonly string[]): string[] {
  const inCheckout = `export GIT_DIR="$(git rev-parse --absolute-git-dir)" && cd ${shellWord(root).replaceAll("%", "%%")} && `;
  return [
    ...filters.map((setting) =>
      setting.replace(/^filter\.[^=]*\.(?:smudge|clean|process)=(?=.)/, (key) => key + inCheckout),
    ),
    ...unapplied.flatMap(switchedOff),
  ];
}

function switchedOff(filter: string): string[] {
  return ["smudge=", "clean=", "process=", "required=false"].map((setting) => `filter.${filter}.${setting}`);
}

/** Runs `git checkout` with these words. A filter that fails is left out, and noted for `readUnappliedFilters`. */
export async function fillClone(
  source: Source,
  settings: OwnSettings,
  clone: string,
  words: readonly string[],
): Promise<void> {
  await cp(join(source.gitFolder, "info/attributes"), join(clone, ".git/info/attributes")).catch(ifMissing);
  // Otherwise git passes over a filter that fails.
  const required = settings.filters.flatMap(
    (setting) => /^(filter\.[^=]*)\.(?:smudge|process)=./.exec(setting)?.[1] ?? [],
  );
  const unapplied: string[] = [];
  for (;;) {
    const config = [...settings.reach, ...required.map((key) => `${key}.required=true`)];
    const args = ["checkout", "--force", ...words];
    const own = { ...settings, filters: settings.filters.filter((setting) => !/^[^=]*\.required=/.test(setting)) };
    const { exitCode, stderr } = await tryGit(clone, args, {
      config: [...config, ...filtersFor(source, own, unapplied)],
    });
    if (exitCode === 0) break;
    const failed = /smudge filter (\S+) failed/.exec(stderr)?.[1];
    if (!failed || unapplied.includes(failed)) throw gitFailure(args, stderr);
    unapplied.push(failed);
  }
  if (unapplied.length === 0) return;
  await writePrivate(join(clone, UNFILTERED_FILE), unapplied.join("\0"));
  await keepSettings(clone, unapplied.flatMap(switchedOff));
}

export async function readUnappliedFilters(clone: string): Promise<string[]> {
  return nulSeparated((await readFile(join(clone, UNFILTERED_FILE), "utf8").catch(ifMissing)) ?? "");
}

/** Writes `key=value` settings into a repository's own file. */
export async function keepSettings(folder: string, settings: readonly string[]): Promise<void> {
  for (const setting of settings)
    await git(folder, [
      "config",
      "--add",
      setting.slice(0, setting.indexOf("=")),
      setting.slice(setting.indexOf("=") + 1),
    ]);
}
