import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changesAgainstFirstParent } from "../../../adapters/git/changes.ts";
import { replayBranch } from "../../../adapters/git/replay.ts";
import { fileMachine, PERSON } from "../../support/scratch.ts";

const machine = fileMachine();

test("a branch goes on top commit by commit, and what the first adds the second may take away", async () => {
  const repository = machine.repository();
  const fork = repository.git("rev-parse", "HEAD");
  const base = repository.commit({ "ours.txt": "ours\n" }, "Ours");
  repository.git("switch", "--detach", fork);
  repository.commit({ "draft.txt": "draft\n", "kept.txt": "kept\n" }, "First");
  repository.git("rm", "draft.txt");
  const tip = repository.commit({}, "Second");

  const replayer = { root: repository.root, base, committer: PERSON };
  const { head } = await replayBranch(replayer, base, tip);
  expect(repository.git("log", "--format=%s", `${fork}..${head}`)).toBe("Second\nFirst\nOurs");
  expect(repository.git("ls-tree", "--name-only", head)).toBe("README.md\nkept.txt\nours.txt");
  expect((await replayBranch(replayer, base, head)).head).toBe(head);
});

test("a branch that shares no history is not taken to be on top", async () => {
  const repository = machine.repository();
  const base = repository.git("rev-parse", "HEAD");
  repository.git("switch", "--orphan", "apart");
  const tip = repository.commit({ "apart.txt": "apart\n" });

  const { head } = await replayBranch({ root: repository.root, base, committer: PERSON }, base, tip);
  expect(repository.git("log", "-1", "--format=%P", head)).toBe(`${base} ${tip}`);
});

test("a link that became a file is not a modified file, so it is never merged as a changelog", async () => {
  const repository = machine.repository();
  symlinkSync("README.md", join(repository.root, "CHANGELOG.md"));
  const parent = repository.commit();
  rmSync(join(repository.root, "CHANGELOG.md"));
  const id = repository.commit({ "CHANGELOG.md": "- One\n", "README.md": "Changed.\n", "new.txt": "\n" });

  const changes = await changesAgainstFirstParent(repository.root, [{ id, parents: [parent] }]);
  expect(changes.filter(({ isModified }) => isModified).map(({ path }) => path)).toEqual(["README.md"]);
});
