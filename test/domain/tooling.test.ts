import fc from "fast-check";
import { expect, test } from "vitest";
import { Config } from "../../domain/config.ts";
import { findCollision, foldPath } from "../../domain/path-folding.ts";
import { toolingAmong } from "../../domain/tooling.ts";

const SEED = { seed: 2612, numRuns: 200 };
const config = (more) => Config.parse({ version: 1, gates: [], ...more });

// biome-ignore format: a table
const TOOLING = [
  "Makefile", "lib/rules.mk", "scripts", "scripts/x", "package.json", "packages/a/package.json", "yarn.lock", "go.sum", "Cargo.toml",
  "crates/a/build.rs", "pyproject.toml", "requirements-dev.txt", "tests/conftest.py", "vitest.config.ts", "web/jest.e2e.config.js",
  "tsconfig.build.json", "vendor/a/b.go", "a/node_modules/b/c.js", "pom.xml", "app/build.gradle.kts", "Gemfile.lock", ".github/workflows/ci.yml",
  ".gitattributes", ".husky/pre-push", ".env", ".changeset/config.json", ".abcd/cloud.json", ".abcd/config/x.yml", ".abcd/work/a.json",
  ".abcd/work/reviews/a.md", ".abcd/work/rulesets/a.json", "scripts/a\nb", "a\nb/package.json",
];
// biome-ignore format: a table
const ORDINARY = [
  "src/index.ts", "README.md", "docs/größe.md", "src/scripts/menu.js", "scripts.md", "src/config.ts", "src/vendor/list.ts", "docs/.pages",
  "test/total.test.ts", "data/prices.json", ".changeset/brave-owls.md", ".abcd/work/issues/resolved/iss-1-a.md", ".abcd/development/specs/closed/spc-1-a.md",
];

test("tooling needs approval, and ordinary work does not", () => {
  expect(toolingAmong([...TOOLING, ...ORDINARY], config())).toEqual(TOOLING);
});

test("a repository adds to the tooling, and takes from it", () => {
  const own = config({ tooling: ["CI/", "/gen/*.py"], toolingAllow: ["scripts/docs/**"] });
  const paths = ["ci/a/b", "gen/a.py", "gen/a.txt", "scripts/docs/a", "scripts/b", ".changeset/a.md"];
  expect(toolingAmong(paths, own)).toEqual(["ci/a/b", "gen/a.py", "scripts/b", ".changeset/a.md"]);
});

/** Any spelling of a path that a case-insensitive, normalising file system takes for the same. */
function respellings(path) {
  const lookAlikes = { k: ["\u212a"], s: ["\u017f"], ö: ["o\u0308"], ß: ["\u1e9e"] };
  const letters = [...path].map((letter) =>
    fc.constantFrom(letter, letter.toUpperCase(), `${letter}\u200c`, ...(lookAlikes[letter] ?? [])),
  );
  return fc.tuple(...letters).map((spelt) => [path, spelt.join("")]);
}
const respelt = fc.constantFrom(...TOOLING, ...ORDINARY).chain(respellings);

test("no respelling of a path changes whether it is tooling", () => {
  const property = fc.property(respelt, ([path, spelling]) => {
    expect(toolingAmong([spelling], config()).length > 0).toBe(TOOLING.includes(path));
  });
  fc.assert(property, SEED);
});

test("a respelling collides with its original, and passes as a rename", () => {
  const property = fc.property(respelt, ([path, spelling]) => {
    fc.pre(path !== spelling);
    expect(findCollision([spelling], [path, spelling])).toEqual([spelling, path]);
    expect(findCollision([spelling], [spelling, "other.txt"])).toBeUndefined();
  });
  fc.assert(property, SEED);
});

test("folding twice changes nothing more", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (path) => foldPath(foldPath(path)) === foldPath(path)),
    SEED,
  );
});

test.each([
  ["a file onto a folder", "Docs", "docs/a.md", true],
  ["a folder onto a file", "Link/a.md", "link", true],
  ["two folders, which overwrite nothing", "Docs/b.md", "docs/a.md", false],
  ["an accent that differs", "resume.md", "résumé.md", false],
])("collision: %s", (_, added, present, collides) => {
  expect(findCollision([added], [added, present])).toEqual(collides ? [added, present] : undefined);
});
