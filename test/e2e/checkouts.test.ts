import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GATE, localAgent, MENDING_AGENT, project, pushByHand, send, waitFor } from "../support/hand-off.ts";
import { fileMachine, Repository, writeFiles } from "../support/scratch.ts";

// abcd's clones behave as the person's checkout does, however that was made.

const machine = fileMachine();
const withAgent = (options = {}) =>
  project(machine, { ...options, config: { connectors: localAgent(machine, MENDING_AGENT), ...options.config } });

function cloneWith(source, ...flags) {
  const root = join(machine.folder, `checkout-${++machine.count}`);
  source.originGit("config", "uploadpack.allowFilter", "true");
  machine.git(machine.folder, "clone", ...flags, `file://${source.origin}`, root);
  return new Repository(machine, root, source.origin);
}

async function expectToLand(repository) {
  await send(repository);
  const waited = await waitFor(repository);
  expect(waited.json.state, waited.all).toBe("passed");
  const landed = await repository.abcd(["land", "iss-1", "--push", "--json"]);
  expect([landed.json.state, repository.originGit("show", "trunk:total.txt")], landed.all).toEqual(["pushed", "6"]);
  return waited.json;
}

test("a blobless, sparse checkout sends a record outside its cone, and lands the work", async () => {
  const source = await withAgent({ files: { "far/away.txt": "one\n" } });
  source.publish({ "far/away.txt": "two\n" });
  const repository = cloneWith(source, "--filter=blob:none", "--sparse");
  expect((await expectToLand(repository)).notes.join()).not.toContain("edit");
  expect(repository.git("status", "--porcelain")).toBe("");
});

test("from a shallow checkout, work that began before the cut holds only its own changes", async () => {
  const source = await project(machine, { files: { "package.json": "{}" } });
  pushByHand(source, (it) => it.work({ "total.txt": "6\n" }));
  source.publish({ "later.txt": "" });
  const repository = cloneWith(source, "--depth=1");
  const { json, all } = await repository.abcd(["collect", "iss-1", "--json"]);
  expect(json.state, all).toBe("passed");
  expect(repository.git("diff", "--name-only", "trunk", "collect/iss-1")).toBe("total.txt");
});

test("the way to origin and a filter come from an includeIf, and a file that every clone finds dirty is no obstacle", async () => {
  const gates = [{ name: "total", run: `${GATE.run} && grep plain secret.txt` }];
  const source = await withAgent({ config: { gates }, files: { "old.txt": "a\r\nb\r\n", "secret.txt": "cynva\n" } });
  source.write({ ".gitattributes": "old.txt text eol=lf\nsecret.txt filter=rot\n" });
  source.git("add", ".gitattributes");
  source.git("commit", "-m", "Set attributes");
  source.git("push");

  const repository = cloneWith(source, "--depth=1");
  const rot = "tr a-z n-za-m";
  writeFiles(machine.env.HOME, {
    "work.config": `[url "file://${source.origin}"]\ninsteadOf = work:project\n[filter "rot"]\nsmudge = ${rot}\nclean = ${rot}\n`,
  });
  appendFileSync(
    join(machine.env.HOME, ".gitconfig"),
    `[includeIf "gitdir:${repository.root}/"]\npath = work.config\n`,
  );
  repository.git("remote", "set-url", "origin", "work:project");
  rmSync(join(repository.root, "secret.txt"));
  repository.git("restore", "secret.txt");
  await expectToLand(repository);
  expect(repository.originGit("show", "trunk:secret.txt")).toBe("cynva");
});

test("a filter whose key is in the checkout alone is named", async () => {
  const config = { gates: [{ name: "reads", run: "grep plain secret.txt" }] };
  const repository = await project(machine, {
    config,
    files: { ".gitattributes": "secret.txt filter=crypt\n", "secret.txt": "locked\n" },
  });
  repository.write({ ".git/key": "" });
  repository.git("config", "filter.crypt.smudge", 'test -e "$(git rev-parse --git-dir)/key" && sed s/locked/plain/');
  repository.git("config", "filter.crypt.clean", "sed s/plain/locked/");
  repository.git("config", "filter.crypt.required", "true");
  rmSync(join(repository.root, "secret.txt"));
  repository.git("restore", "secret.txt");
  expect((await repository.abcd(["preflight"])).all).toMatch(/filter.*crypt/);
  repository.write({ ".abcd/.work.local/settings.json": '{ "gates": { "files": ["secret.txt"] } }' });
  expect(await repository.abcd(["preflight"])).toMatchObject({ exitCode: 0 });
});
