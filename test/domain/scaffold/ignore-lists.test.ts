import { expect, test } from "vitest";
import { hunkBetween, withoutHunk } from "../../../domain/scaffold/hunk.ts";
import { ignoreLists } from "../../../domain/scaffold/ignore-lists.ts";

const B = "scripts/cloud/abcd.mjs";
const ENTRY = `{ ignores: ["${B}"] },`;
const manifest = (fields) => ({ "package.json": JSON.stringify(fields) });
const listsOf = (files) => ignoreLists(new Map(Object.entries(files)), [B]);

// biome-ignore format: a table
test.for([
  [".prettierignore", "\uFEFFdist\r\nout", `\uFEFFdist\r\nout\r\n.abcd\r\n${B}\r\n`],
  [".prettierignore", "/.abcd/ \n", `/.abcd/ \n${B}\n`],
  [".eslintignore", "dist\n", `dist\n${B}\n`, { ".eslintrc.yml": "" }],
  ["package.json", '{"eslintConfig":{},"eslintIgnore":["a"]}', `{"eslintConfig":{},"eslintIgnore":["a", "${B}"]}`],
  ["eslint.config.js", "export default [\n  // Mine.\n  a,\n];\n", `export default [\n  ${ENTRY}\n  // Mine.\n  a,\n];\n`],
  ["eslint.config.cjs", "module.exports = [require('a')]", `module.exports = [${ENTRY.replaceAll('"', "'")} require('a')]`],
  ["eslint.config.ts", "export default defineConfig([\r\n\ta,\r\n]);", `export default defineConfig([\r\n\t${ENTRY}\r\n\ta,\r\n]);`],
  ["eslint.config.mjs", "const all = tseslint.config(a);\nexport default all;", `const all = tseslint.config(${ENTRY} a);\nexport default all;`],
  ["biome.jsonc", '{\n\t"files": {\n\t\t"includes": [\n\t\t\t"**" // All.\n\t\t]\n\t}\n}', `{\n\t"files": {\n\t\t"includes": [\n\t\t\t"**", // All.\n\t\t\t"!.abcd",\n\t\t\t"!${B}"\n\t\t]\n\t}\n}`],
  ["biome.json", '\uFEFF{\n  "a": 1,\n}', `\uFEFF{\n  "a": 1,\n  "files": { "includes": ["**", "!.abcd", "!${B}"] },\n}`],
  ["biome.json", '{"a":1}', `{"a":1, "files": { "ignore": [".abcd", "${B}"] }}`, manifest({ devDependencies: { "@biomejs/biome": "^1.9.4" } })],
  [".oxlintrc.json", '{ "ignorePatterns": [] }', `{ "ignorePatterns": ["${B}"] }`],
  [".markdownlintignore", "", ".abcd\n", { ".markdownlint.json": "{}" }],
  [".markdownlint-cli2.jsonc", "", '{ "ignores": [".abcd/**"] }\n'],
  [".prettierignore", "", `.abcd\n${B}\n`, manifest({ devDependencies: { oxfmt: "1" } })],
  ["dprint.json", '{ "excludes": ["a"] }', `{ "excludes": ["a", ".abcd/**", "${B}"] }`],
  ["deno.jsonc", '{ "tasks": {} }', `{ "tasks": {}, "exclude": [".abcd", "${B}"] }`],
  ["cspell.json", '{ "ignorePaths": [] }', `{ "ignorePaths": [".abcd", "${B}"] }`],
  ["tsconfig.json", '{"compilerOptions":{"checkJs":true},"exclude":["a"]}', `{"compilerOptions":{"checkJs":true},"exclude":["a", "${B}"]}`],
])("adds to %s, once, and can take it back: %j", ([file, before, after, others = {}]) => {
  const [list, ...more] = listsOf({ [file]: before, ...others });
  expect([list.file, more]).toEqual([file, []]);
  expect(list.add(before)).toBe(after);
  expect(list.add(after)).toBe(after);
  expect(withoutHunk(after, hunkBetween(before, after))).toBe(before);
});

test.for([
  ["eslint.config.js", "export default antfu({ vue: true });"],
  ["eslint.config.js", "const all = [a];\nall[0].rules = {};\nexport default all;"],
  ["eslint.config.ts", "const all: Config[] = [a];\nexport default all;"],
  ["biome.json", '{ "extends": ["shared"] }'],
  [".oxlintrc.json", '{ "ignorePatterns": "dist" }'],
  [".oxlintrc.json", "{ broken"],
  [".markdownlint-cli2.yaml", "ignores:\n  - dist\n"],
  ["tsconfig.json", '{ "compilerOptions": { "allowJs": true } }'],
  [".pre-commit-config.yaml", "repos: []"],
])("leaves %s to the person: %j", ([file, text]) => {
  expect(listsOf({ [file]: text }).map((list) => [list.file, list.add(text)])).toEqual([[file, undefined]]);
});

test.each([
  ["xo", "^1.2.1", undefined, { ignores: [B] }],
  ["xo", "^0.60.0", { space: true }, { space: true, ignores: [B] }],
  ["xo", "^1.2.1", { space: true }, [{ space: true }, { ignores: [B] }]],
  ["xo", "^1.2.1", [{ space: true }], [{ space: true }, { ignores: [B] }]],
  ["standard", "*", { ignore: ["a"] }, { ignore: ["a", B] }],
])("%s %s with the settings %j passes over the bundle", (tool, range, settings, expected) => {
  const files = manifest({ devDependencies: { [tool]: range }, [tool]: settings });
  const [list] = listsOf(files);
  const after = list.add(files["package.json"]);
  expect([JSON.parse(after)[tool], list.add(after)]).toEqual([expected, after]);
});

test("a repository with no such tool gets no list", () => {
  const tsconfig = '{ "compilerOptions": { "checkJs": true }, "include": ["src"] }';
  expect(listsOf({ ...manifest({}), "tsconfig.json": tsconfig })).toEqual([]);
});

test.for([
  ["a line added since", "dist\nours\nmine\n", "dist\nmine\n"],
  ["converted line ends", "top\r\ndist\r\nours\r\nmine\r\n", "top\r\ndist\r\nmine\r\n"],
  ["an edited line", "dist\nours-and-mine\n", undefined],
  ["the lines twice", "dist\nours\ndist\nours\n", undefined],
])("taking back an edit, with %s", ([, text, undone]) => {
  expect(withoutHunk(text, hunkBetween("dist", "dist\nours\n"))).toBe(undone);
});
