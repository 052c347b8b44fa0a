import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localAgent, send, waitFor } from "../support/hand-off.ts";
import { fileMachine } from "../support/scratch.ts";
import { projectRoot } from "../support/tools.ts";

const machine = fileMachine();
const MODULES = join(projectRoot, "node_modules");

/** A repository with the real tools installed, and a shell in it. */
function linted(files) {
  const repository = machine.repository({
    ".gitignore": "node_modules\n",
    "index.js": "export const a = 1;\n",
    ...files,
  });
  symlinkSync(MODULES, join(repository.root, "node_modules"));
  const env = { PATH: `${MODULES}/.bin:${machine.env.PATH}` };
  const sh = (command) => machine.run(["sh", "-ec", command], { cwd: repository.root, env });
  const passes = async (command) => {
    const ran = await sh(command);
    expect(ran.exitCode, ran.all).toBe(0);
  };
  return { repository, sh, passes };
}

test("husky, commitlint, ESLint and Prettier pass init's commit, and block no report", async () => {
  const CHECKS = "eslint --max-warnings 0 .\nprettier --check .\n";
  const { repository, sh, passes } = linted({
    "package.json": '{\n  "type": "module"\n}\n',
    ".prettierrc": '{ "singleQuote": true }\n',
    ".commitlintrc.json": '{ "extends": ["@commitlint/config-conventional"] }\n',
    "eslint.config.js":
      "import js from '@eslint/js';\n\nexport default [js.configs.recommended, { rules: { eqeqeq: 2 } }];\n",
    ".husky/pre-commit": CHECKS,
    ".husky/commit-msg": 'commitlint --edit "$1"\n',
  });
  const { agent } = localAgent(
    machine,
    `ln -s '${MODULES}' node_modules && node_modules/.bin/husky
echo 'export const a = 2;' > index.js
abcd resolve "$ABCD_ITEM" "Mended."
git add -A && git commit -m "fix: mend it" -m "Assisted-by: Test:script"
abcd hand-back --state handed-back --did "*  Prettier   would __not__ leave this"`,
  ).here;
  const { json } = await repository.abcd([
    "init",
    "--agent",
    agent[0],
    "--collect",
    "manual",
    "--drain-rule",
    "--json",
  ]);
  const { id } = (await repository.abcd(["capture", "*  It is   __wrong__", "--json"])).json;
  await passes(`husky\ngit add .abcd\n${json.next.slice(0, 3).join("\n")}`);
  expect((await sh("commitlint <<END\nabcd report: iss-1\nEND")).exitCode).toBe(1);

  const { branch } = await send(repository, id);
  expect((await waitFor(repository, id)).json).toMatchObject({ state: "handed-back" });
  await passes(`git fetch origin\ngit switch ${branch}\ntest -f .abcd/work/cloud-reports/${id}.md\n${CHECKS}`);
  expect((await sh("prettier --check --ignore-path .gitignore .abcd")).exitCode).toBe(1);
});

test.for([
  [
    "Biome",
    { "biome.json": '{\n\t"files": { "includes": ["**", "!node_modules", "!a-folder-of-builds"] }\n}\n' },
    "biome check --error-on-warnings .",
  ],
  [
    "ESLint's legacy configuration",
    { ".eslintrc.json": '{ "root": true, "parserOptions": { "ecmaVersion": 2015, "sourceType": "module" } }' },
    "ESLINT_USE_FLAT_CONFIG=false eslint --ext .js,.mjs .",
  ],
  [
    "an ESLint configuration that init cannot edit",
    { "eslint.config.mjs": 'import js from "@eslint/js";\nexport default Array.of(js.configs.recommended);\n' },
    "eslint --max-warnings 0 .",
  ],
  ["tsc with checkJs", { "tsconfig.json": '{ "compilerOptions": { "checkJs": true, "noEmit": true } }' }, "tsc"],
])("%s passes after init, and --undo restores its files", async ([, files, command]) => {
  const { repository, passes } = linted(files);
  expect(await repository.abcd(["init", "--yes"])).toMatchObject({ exitCode: 0 });
  await passes(command);
  await repository.abcd(["init", "--undo"]);
  expect(repository.git("status", "--porcelain")).toBe("");
});
