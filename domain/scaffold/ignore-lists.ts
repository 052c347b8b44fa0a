import { BUNDLE_PATH, LOCAL_FOLDER } from "../paths.ts";
import { withEslintIgnore } from "./eslint-config.ts";
import { newlineOf } from "./hunk.ts";
import { jsonAt, withJsonItems, withJsonValue } from "./json-edit.ts";
import { packageManifest, type RootFiles } from "./root-files.ts";

export interface IgnoreList {
  readonly tool: string;
  readonly file: string;
  readonly entries: readonly string[];
  /** What to do by hand, where that is not to have the tool pass over the entries. */
  readonly advice?: string;
  /** The file's text with the entries. Undefined where that cannot be done soundly. A missing file's text is empty. */
  add(text: string): string | undefined;
}

/** Reports, records and settings. No formatter may touch a record: the ledger's format is stricter than YAML. */
export const ABCD_FOLDER = ".abcd";

const STANDARD = ["standard", "semistandard", "ts-standard"];

export const GIT_IGNORE = lines("git", ".gitignore", [`${LOCAL_FOLDER}/`]);

/** A forge then folds the bundle away in a diff, and leaves it out of the repository's languages. */
const GENERATED = `${BUNDLE_PATH} linguist-generated gitlab-generated`;
export const GIT_ATTRIBUTES: IgnoreList = {
  ...lines("git", ".gitattributes", [GENERATED]),
  advice: `Add this line: ${GENERATED}`,
};

/** Where the linters and formatters at a repository's root are told to pass over abcd's folder and `generated` files. */
export function ignoreLists(files: RootFiles, generated: readonly string[]): IgnoreList[] {
  const { keys = [], versions = {}, scripts = {} } = packageManifest(files) ?? {};
  const named = (pattern: RegExp): string | undefined => [...files.keys()].sort().find((name) => pattern.test(name));
  const inFile = (pattern: RegExp, list: (file: string, text: string) => IgnoreList | false): IgnoreList | false => {
    const file = named(pattern);
    return file !== undefined && list(file, files.get(file) ?? "");
  };
  const all = [ABCD_FOLDER, ...generated];
  const globs = [`${ABCD_FOLDER}/**`, ...generated];

  const usesPrettier = "prettier" in versions || keys.includes("prettier") || named(/^\.prettier|^prettier\.config\./);
  const ownIgnorePath = Object.values(scripts).some(
    (script) => /prettier [^&|;]*--ignore-path/.test(script) && !script.includes(".prettierignore"),
  );
  const usesLegacyEslint = named(/^\.eslintrc/) || keys.includes("eslintConfig");
  // An .eslintignore would switch the list in package.json off.
  const legacyEslint =
    keys.includes("eslintIgnore") && !files.has(".eslintignore")
      ? json("ESLint", "package.json", ["eslintIgnore"], [BUNDLE_PATH])
      : lines("ESLint", ".eslintignore", [BUNDLE_PATH]);
  const markdownlint2 =
    named(/^\.markdownlint-cli2\./) ?? ("markdownlint-cli2" in versions && ".markdownlint-cli2.jsonc");

  return [
    (usesPrettier || "oxfmt" in versions) && lines("Prettier", ".prettierignore", all),
    ownIgnorePath && byHand("Prettier, whose --ignore-path leaves .prettierignore out,", "package.json", all),
    inFile(/^eslint\.config\.[cm]?[jt]s$/, flatEslint) || (usesLegacyEslint && legacyEslint),
    "xo" in versions && (inFile(/^xo\.config\.[cm]?[jt]s$/, flatEslint) || xo(files, versions.xo)),
    ...STANDARD.map((tool) => tool in versions && json(tool, "package.json", [tool, "ignore"], [BUNDLE_PATH])),
    inFile(/^\.?biome\.jsonc?$/, (file, text) => biome(file, text, versions["@biomejs/biome"], all)),
    inFile(/^\.oxlintrc\.jsonc?$/, (file) => json("oxlint", file, ["ignorePatterns"], [BUNDLE_PATH])),
    markdownlint2 && json("markdownlint-cli2", markdownlint2, ["ignores"], [`${ABCD_FOLDER}/**`]),
    ("markdownlint-cli" in versions || (!markdownlint2 && named(/^\.markdownlint/))) &&
      lines("markdownlint", ".markdownlintignore", [ABCD_FOLDER]),
    inFile(/^\.?dprint\.jsonc?$/, (file) => json("dprint", file, ["excludes"], globs)),
    inFile(/^deno\.jsonc?$/, (file) => json("Deno", file, ["exclude"], all)),
    inFile(/^\.?cspell\.jsonc?$/, (file) => json("CSpell", file, ["ignorePaths"], all)),
    inFile(/^tsconfig\.json$/, typeScript),
    inFile(/^\.pre-commit-config\.yaml$/, (file) => byHand("pre-commit", file, [ABCD_FOLDER, BUNDLE_PATH])),
  ].flatMap((list) => list || []);
}

function lines(tool: string, file: string, entries: readonly string[]): IgnoreList {
  const bare = (line: string): string => line.trim().replace(/^\/|\/$/g, "");
  return {
    tool,
    file,
    entries,
    add(text) {
      const present = text.split("\n").map(bare);
      const missing = entries.filter((entry) => !present.includes(bare(entry)));
      const newline = newlineOf(text);
      return missing.length === 0
        ? text
        : text + (/[^\n]$/.test(text) ? newline : "") + missing.join(newline) + newline;
    },
  };
}

function json(
  tool: string,
  file: string,
  path: string[],
  entries: readonly string[],
  opening: string[] = [],
): IgnoreList {
  return {
    tool,
    file,
    entries,
    add(text) {
      if (text === "") return withJsonItems("{}\n", path, [...opening, ...entries])?.replace(/^\{(.*)\}/, "{ $1 }");
      const list = jsonAt(text, path);
      const items = Array.isArray(list) ? entries.filter((entry) => !list.includes(entry)) : [...opening, ...entries];
      return withJsonItems(text, path, items);
    },
  };
}

function byHand(tool: string, file: string, entries: readonly string[]): IgnoreList {
  const isNamed = (text: string): boolean => text.replaceAll("\\", "").includes(BUNDLE_PATH);
  return { tool, file, entries, add: (text) => (isNamed(text) ? text : undefined) };
}

function flatEslint(file: string): IgnoreList {
  const add = (text: string): string | undefined =>
    text.includes(BUNDLE_PATH) ? text : withEslintIgnore(text, BUNDLE_PATH);
  return { tool: "ESLint", file, entries: [BUNDLE_PATH], add };
}

/** Since version 1 its settings are ESLint's, where `ignores` passes over a file only in an entry of its own. */
function xo(files: RootFiles, range = ""): IgnoreList {
  const file = [...files.keys()].find((name) => name.startsWith(".xo-config"));
  if (file) return byHand("XO", file, [BUNDLE_PATH]);
  const list = json("XO", "package.json", ["xo", "ignores"], [BUNDLE_PATH]);
  const add = (text: string): string | undefined => {
    const settings = jsonAt(text, ["xo"]) ?? {};
    const own = { ignores: [BUNDLE_PATH] };
    if (JSON.stringify(settings).includes(BUNDLE_PATH)) return text;
    if (Array.isArray(settings)) return withJsonItems(text, ["xo"], [own]);
    const isPlain = /^\D*0\./.test(range) || Object.keys(settings).every((key) => key === "ignores");
    return isPlain ? list.add(text) : withJsonValue(text, ["xo"], [settings, own], "block");
  };
  return { ...list, add };
}

/** Version 2 replaced `ignore` with negated `includes`, and each version refuses the other's key. */
function biome(file: string, text: string, range: string | undefined, paths: readonly string[]): IgnoreList {
  const major = /\d+/.exec(range ?? "")?.[0] ?? /schemas\/(\d+)\./.exec(text)?.[1];
  const isFirstVersion = major === "1" || jsonAt(text, ["files", "ignore"]) !== undefined;
  const path = ["files", isFirstVersion ? "ignore" : "includes"];
  // A new list here could replace an inherited one.
  if (jsonAt(text, ["extends"]) && !jsonAt(text, path)) return byHand("Biome", file, paths);
  const negated = paths.map((entry) => `!${entry}`);
  return isFirstVersion ? json("Biome", file, path, paths) : json("Biome", file, path, negated, ["**"]);
}

/**
 * The bundle's `@ts-nocheck` keeps it from being checked, and this keeps it from being compiled. A first `exclude`
 * would replace TypeScript's default one, so none is made.
 */
function typeScript(file: string, text: string): IgnoreList | false {
  const readsJavaScript = ["allowJs", "checkJs"].some((key) => jsonAt(text, ["compilerOptions", key]) === true);
  if (!readsJavaScript || jsonAt(text, ["include"]) || jsonAt(text, ["files"])) return false;
  return jsonAt(text, ["exclude"])
    ? json("TypeScript", file, ["exclude"], [BUNDLE_PATH])
    : byHand("TypeScript", file, [BUNDLE_PATH]);
}
