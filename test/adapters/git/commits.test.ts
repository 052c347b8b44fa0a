import { execaSync } from "execa";
import { expect, test } from "vitest";
import { readCommits, rootCommits } from "../../../adapters/git/commits.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { PERSON, testMachine } from "../../support/scratch.ts";

function setUp() {
  const machine = testMachine();
  const repository = machine.repository();
  const read = (...revisions) => inScope({ environment: machine.env }, () => readCommits(repository.root, revisions));
  return { machine, repository, read, base: repository.git("rev-parse", "HEAD") };
}

test("commits come oldest first, as recorded, whatever the settings say", async () => {
  const { repository, read, base } = setUp();
  const odd = ':a\n"b" é.txt';
  const first = repository.commit({ ".mailmap": `Other <o@example.com> <${PERSON.email}>\n`, [odd]: "x", [base]: "y" });
  repository.git("mv", "README.md", "READ.md");
  const second = repository.commit();
  const empty = repository.commit();
  repository.git("notes", "add", "-m", "A note", first);
  for (const setting of [
    "color.ui=always",
    "diff.renames=copies",
    "log.showSignature=true",
    "i18n.logOutputEncoding=UTF-16",
  ])
    repository.git("config", ...setting.split("="));

  const commits = await read(`${base}..HEAD`);
  expect(commits.map(({ id, paths }) => [id, paths.toSorted()])).toEqual([
    [first, [".mailmap", base, odd].sort()],
    [second, ["READ.md", "README.md"]],
    [empty, []],
  ]);
  expect(commits[0]).toMatchObject({
    parents: [base],
    tree: repository.git("rev-parse", `${first}^{tree}`),
    author: PERSON,
    committer: PERSON,
    message: "Change files\n\nAssisted-by: None\n",
  });
  expect(await read("HEAD..HEAD")).toEqual([]);
  expect((await read(base))[0]).toMatchObject({ parents: [], paths: ["README.md"] });
});

test("no byte in a message ends it or forges a header", async () => {
  const { machine, repository, read, base } = setUp();
  const message = `One\0\x1e\n\nauthor Forged <f@example.com> 1 +0000\n${base} commit 3\n`;
  const who = `${PERSON.name} <${PERSON.email}> 1796119200 +0100`;
  const input = `tree ${repository.git("rev-parse", "HEAD^{tree}")}\nparent ${base}\nauthor ${who}\ncommitter ${who}\n\n${message}`;
  const args = ["hash-object", "-t", "commit", "-w", "--literally", "--stdin"];
  const { stdout: id } = execaSync("git", args, { cwd: repository.root, env: machine.env, extendEnv: false, input });
  expect(await read(`${base}..${id}`)).toMatchObject([
    { message, author: PERSON, committedAt: "2026-12-01T10:00:00Z" },
  ]);
});

test("a merge's paths are against its first parent, and an unrelated history adds a root", async () => {
  const { machine, repository, read, base } = setUp();
  repository.git("switch", "--orphan", "side");
  const side = repository.commit({ "side.txt": "x" });
  repository.git("switch", "trunk");
  repository.git("merge", "--allow-unrelated-histories", "-m", "Merge", "side");
  const [merge, ...rest] = await read("--first-parent", `${base}..HEAD`);
  expect([merge, ...rest]).toMatchObject([{ parents: [base, side], paths: ["side.txt"] }]);
  const roots = await inScope({ environment: machine.env }, () => rootCommits(repository.root, merge.id));
  expect(roots).toEqual([base, side].sort());
});
