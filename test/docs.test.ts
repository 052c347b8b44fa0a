import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { declareProgram } from "../cli/verbs/all.ts";
import { EXAMPLES } from "../cli/verbs/examples.ts";
import { commandsPage } from "../scripts/reference/commands.ts";
import { configurationPage } from "../scripts/reference/configuration.ts";
import { troubleshootingPage } from "../scripts/reference/troubleshooting.ts";
import { projectRoot } from "./support/tools.ts";

const read = (path) => readFileSync(join(projectRoot, path), "utf8");
const manual = readdirSync(join(projectRoot, "docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

test.each([
  ["commands", commandsPage],
  ["configuration", configurationPage],
  ["troubleshooting", troubleshootingPage],
])("docs/%s.md is current; `npm run docs` writes it", async (name, render) => {
  await expect(render()).toMatchFileSnapshot(join(projectRoot, `docs/${name}.md`));
});

test("every link between pages leads to a file and a heading, and the README links every page", () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...manual].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const isSound = existsSync(join(projectRoot, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isSound ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
  expect(manual.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test.each(Object.values(EXAMPLES).flat())("the example `abcd %s` parses", (line) => {
  const program = declareProgram();
  let ran = 0;
  const disarm = (command) =>
    command.commands.length > 0 ? command.commands.map(disarm) : command.action(() => void ran++);
  disarm(program);
  program.parse(line.match(/"[^"]*"|\S+/g), { from: "user" });
  expect(ran).toBe(1);
});

test("every verb that a person types has an example", () => {
  const verbs = declareProgram().commands.filter((command) => command.helpGroup() !== "In a session:");
  expect(verbs.map((verb) => verb.name()).filter((name) => !EXAMPLES[name])).toEqual([]);
});
