import picomatch from "picomatch";

export const USUAL_CHANGELOGS = [
  "{CHANGELOG,CHANGES,HISTORY,NEWS,RELEASES,RELEASE-NOTES,RELEASE_NOTES,RELEASENOTES}{,.md,.markdown,.rst,.txt,.adoc}",
];

// biome-ignore format: a table
const CODE = new Set([
  "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "py", "pyi", "rb", "php", "pl", "lua", "r", "go", "rs",
  "c", "h", "cc", "cpp", "hpp", "cs", "java", "kt", "scala", "swift", "m", "dart", "ex", "exs", "erl", "hs", "clj", "zig", "sh",
  "bash", "ps1", "sql", "css", "scss", "html", "xml", "json", "yaml", "yml", "toml", "lock", "gradle", "mk", "tf", "nix",
]);

/** Whether `land.union` names a path. As in .gitignore, a pattern with no slash holds at any depth. Code is never named. */
export function changelogMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) =>
    glob.includes("/") ? glob.replace(/^\.?\//, "").replace(/\/$/, "/**") : `**/${glob}`,
  );
  const matches = picomatch(patterns, { dot: true, nocase: true });
  return (path) => matches(path) && !path.includes("\n") && !CODE.has(/\.(\w+)$/.exec(path.toLowerCase())?.[1] ?? "");
}
