import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { workingTree } from "../../../adapters/git/tree.ts";
import { readProject } from "../../../adapters/project/project.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

const CONFIG = ".abcd/cloud.json";
const FOLDER = "scripts/cloud/connectors/mine";
const CONF = "name=mine\nwip_prefix=mine/abcd-wip/\nis_remote=is-remote\n";
const config = (more) => JSON.stringify({ version: 1, gates: [{ name: "test", run: "npm test" }], ...more }, null, 2);
const conf = (text) => ({ [`${FOLDER}/connector.conf`]: text });
const local = { kind: "local", agent: ["agent"] };

function read(files, arrange = () => {}) {
  const root = scratchFolder();
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFiles(root, {
    [CONFIG]: config(),
    ...conf(CONF),
    [`${FOLDER}/is-remote`]: "#!/bin/sh\n",
    [`${FOLDER}/plain`]: "",
    ...files,
  });
  arrange(root);
  return readProject(workingTree(root));
}

test.each([
  ["clean", {}],
  [
    "with a byte-order mark and CRLF",
    { [CONFIG]: `\ufeff${config().replaceAll("\n", "\r\n")}`, ...conf(`\ufeff${CONF.replaceAll("\n", "\r\n")}`) },
  ],
  [
    "with comments and a trailing comma",
    { [CONFIG]: `// Ours.\n${config().replace(/\n}$/, ",\n}")}`, ...conf(`# Ours.\n\n${CONF}`) },
  ],
  ["with spaces and quotes", conf(CONF.replace(/=(.*)/g, ' = "$1" '))],
])("a set-up typed %s gives the same project, with its defaults", async (_, files) => {
  const project = await read(files);
  expect(project.config).toMatchObject({
    gates: [{ run: "npm test", timeout: 1_800_000 }],
    deadlines: { report: 86_400_000 },
    poll: 15_000,
    collect: "auto",
  });
  expect(project.connectors).toMatchObject([{ name: "mine", wipPrefix: "mine/abcd-wip/" }]);
});

test.each([
  [{ [CONFIG]: '{\n  "version": 1\n  "gates": []\n}' }, "line 3"],
  [{ [CONFIG]: config({ gatse: [] }) }, '"gatse"'],
  [{ [CONFIG]: config({ version: 2 }) }, "version:"],
  [{ [CONFIG]: config({ poll: "15" }) }, "poll: expected a duration"],
  [{ [CONFIG]: config({ deadlines: { report: "1h30m" } }) }, "deadlines.report: expected a duration"],
  [{ [CONFIG]: config({ tools: [{ name: "go", gates: ["vet"] }] }) }, 'no gate is named "vet"'],
  [{ [CONFIG]: config({ connectors: { a: { kind: "cloudy" } } }) }, "connectors.a.kind"],
  [{ [CONFIG]: config({ connectors: { a: { kind: "local", agent: "agent -p" } } }) }, "connectors.a.agent"],
  [{ [CONFIG]: config({ connectors: { a: local, b: local } }) }, "share the prefix abcd-wip/"],
  [{ [CONFIG]: config({ connectors: { mine: local } }) }, "also named mine"],
  [conf(`${CONF}lunch=x\n`), '"lunch"'],
  [conf(`${CONF}name=mine\n`), "line 4 repeats the key name"],
  [conf(`${CONF}export launch=x\n`), "line 4 is not key=value"],
  [conf(CONF.replace("name=mine", "name=yours")), "not its folder's name"],
  [conf(CONF.replace("mine/abcd-wip/", "wip/")), "wip_prefix"],
  [conf(`${CONF}launch=plain\n`), "launch must name an executable file"],
  [{ ...conf(`${CONF}launch=../outside\n`), "scripts/cloud/connectors/outside": "#!/bin/sh\n" }, "inside its folder"],
])("a fault is named: %# %s", async (files, problem) => {
  await expect(read(files)).rejects.toMatchObject({
    reason: { code: "bad-config", message: expect.stringContaining(problem) },
  });
});

test("a script that is a symbolic link is refused", async () => {
  const link = (root) => symlinkSync("is-remote", join(root, FOLDER, "launch"));
  await expect(read(conf(`${CONF}launch=launch\n`), link)).rejects.toThrow("no symbolic link");
});
