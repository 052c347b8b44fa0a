import { renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { issuePath, issueText, project } from "../support/hand-off.ts";
import { ADVISORY, writeStore } from "../support/leaks.ts";
import { testMachine } from "../support/scratch.ts";

const HELD = ["embargo"];

async function found(repository) {
  const { json } = await repository.abcd(["scan", "-", "--json"], { input: ADVISORY.title });
  return json.error?.code ?? json.findings.map(({ rule }) => rule);
}

function embargoed() {
  const repository = testMachine().repository();
  return { repository, machine: repository.machine, file: writeStore(repository) };
}

function rewrite(repository) {
  repository.git("reset", "--hard", repository.git("commit-tree", "-m", "A new start", "HEAD^{tree}"));
  repository.git("push", "--force", "origin", "trunk");
}

function forgetOldHistory(repository) {
  repository.git("update-ref", "-d", "ORIG_HEAD");
  repository.git("reflog", "expire", "--expire=now", "--all");
  repository.git("gc", "--prune=now");
}

/** A clone by path would copy the old history's objects too. */
const freshClone = ({ machine, origin }) => machine.clone(`file://${origin}`);

function moveOrigin(repository) {
  const origin = `${repository.origin}-renamed`;
  renameSync(repository.origin, origin);
  repository.git("remote", "set-url", "origin", origin);
  repository.origin = origin;
}

test("send refuses an embargoed item after the first commit is rewritten", async () => {
  const files = { [issuePath("iss-2")]: issueText("iss-2", { body: ADVISORY.title }) };
  const repository = await project(testMachine(), { files });
  writeStore(repository);
  rewrite(repository);
  expect((await repository.abcd(["send", "iss-2", "--json"])).all).toContain("HIGH embargo");
  expect(repository.briefs()).toEqual([]);
});

test("a graft that gives the first commit a parent lifts nothing", async () => {
  const { repository } = embargoed();
  const earlier = repository.git("commit-tree", "-m", "Earlier", "HEAD^{tree}");
  writeFileSync(join(repository.root, ".git/info/grafts"), `${repository.git("rev-parse", "HEAD")} ${earlier}\n`);
  expect(await found(repository)).toEqual(HELD);
});

test("the checkout keeps its embargo when the history, origin's URL and its own path all change", async () => {
  const { repository } = embargoed();
  expect(await found(repository)).toEqual(HELD);
  rewrite(repository);
  forgetOldHistory(repository);
  moveOrigin(repository);
  renameSync(repository.root, `${repository.root} moved`);
  repository.root += " moved";
  expect(await found(repository)).toEqual(HELD);
  repository.git("remote", "remove", "origin");
  expect(await found(repository)).toEqual(HELD);
});

test("a fresh clone of the new history has it by origin's URL, and then by its new first commit", async () => {
  const { repository, machine } = embargoed();
  expect(await found(repository)).toEqual(HELD);
  rewrite(repository);
  expect(await found(freshClone(repository))).toEqual(HELD);
  moveOrigin(repository);
  expect(await found(freshClone(repository))).toEqual(HELD);
  expect(await found(machine.repository({ other: "x" }))).toEqual([]);
});

test("a store that was never used here is found by the repository that it names, and refuses if it is unsafe", async () => {
  const { repository, machine, file } = embargoed();
  rewrite(repository);
  const clone = freshClone(repository);
  clone.git("remote", "set-url", "origin", "git@forge.example:x/O/R2.git");
  expect(await found(clone)).toEqual([]);
  clone.git("remote", "set-url", "origin", "git@forge.example:O/R.git");
  expect(await found(clone)).toEqual(HELD);

  writeFileSync(file, "{ damaged");
  expect(await found(clone)).toBe("embargo-unreadable");
  expect(await found(machine.repository({ other: "x" }))).toEqual([]);
});

test("another repository that takes over the URL is freed by deleting the links", async () => {
  const { repository, machine, file } = embargoed();
  expect(await found(repository)).toEqual(HELD);
  const other = machine.repository({ other: "x" });
  other.git("remote", "set-url", "origin", repository.origin);
  expect(await found(other)).toEqual(HELD);
  rmSync(join(dirname(file), "../../../../embargo-links"), { recursive: true });
  expect(await found(other)).toEqual([]);
});
