import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLanded } from "../../../adapters/origin/landed.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { issuePath, issueText } from "../../support/hand-off.ts";
import { fileMachine } from "../../support/scratch.ts";

const machine = fileMachine();
const settings = (api = "", worker = "", end = "") =>
  `api:\n  port: 1\n${api}  a: 1\n  b: 2\n  c: 3\nworker:\n  port: 1\n${worker}  a: 1\n  b: 2\n  c: 3\n${end}`;
const RETRIES = "  retries: 3\n";
const squash = (it, files = {}) => {
  it.git("merge", "--squash", "work");
  return it.commit(files);
};
const addOther = (it) => it.commit({ "app.yml": settings("", "", "other: 1\n") });
const closeRecord = (it) => {
  rmSync(join(it.root, issuePath("iss-1")));
  it.write({ [issuePath("iss-1", "resolved")]: issueText("iss-1", { resolution: "Mended" }) });
};

test.each([
  ["nothing", undefined, () => {}],
  [
    "the same line in another place",
    undefined,
    (it) => it.commit({ "app.yml": settings(RETRIES), "new.txt": "New.\n" }),
  ],
  ["the first of two commits", undefined, (it) => it.git("cherry-pick", "work~1")],
  [
    "another's fix, with the record closed",
    undefined,
    (it) => {
      closeRecord(it);
      it.commit({ "app.yml": settings("", "  retries: 4\n"), "new.txt": "" });
    },
  ],
  [
    "a merge that keeps our side by a driver",
    undefined,
    (it) => {
      it.git("config", "merge.ours.driver", "true");
      it.commit({ ".gitattributes": "*.yml merge=ours\n", "app.yml": settings(RETRIES), "new.txt": "New.\n" });
    },
  ],
  [
    "a revert and an edit of the next line",
    "reverted",
    (it) => {
      squash(it);
      it.git("revert", "--no-edit", "HEAD");
      it.commit({ "app.yml": settings("", "  workers: 2\n"), "new.txt": "Other.\n" });
    },
  ],
  [
    "a merge commit and its revert",
    "reverted",
    (it) => {
      it.git("merge", "--no-ff", "work");
      it.git("revert", "--no-edit", "-m1", "HEAD");
    },
  ],
  [
    "a fast-forward and its revert",
    "reverted",
    (it) => {
      it.git("merge", "work");
      it.git("revert", "--no-edit", "HEAD", "HEAD^");
    },
  ],
  ["a fast-forward", "landed", (it) => it.git("merge", "work")],
  ["a merge commit", "landed", (it) => it.git("merge", "--no-ff", "work")],
  ["a squash", "landed", squash],
  [
    "a squash after other changes to the file",
    "landed",
    (it) => {
      addOther(it);
      squash(it);
    },
  ],
  ["a squash with more in it", "landed", (it) => squash(it, { "more.txt": "More.\n" })],
  [
    "a rebase",
    "landed",
    (it) => {
      addOther(it);
      it.git("cherry-pick", "work~1", "work");
    },
  ],
  [
    "a squash whose lines are edited later",
    "landed",
    (it) => {
      squash(it);
      it.commit({ "app.yml": settings("", "  retries: 9\n"), "new.txt": "Newer.\n" });
    },
  ],
  [
    "a squash whose file is removed later",
    "landed",
    (it) => {
      squash(it);
      it.git("rm", "new.txt");
      it.commit();
    },
  ],
  [
    "a squash and its revert",
    "reverted",
    (it) => {
      addOther(it);
      squash(it);
      it.git("revert", "--no-edit", "HEAD");
    },
  ],
  [
    "a squash, its revert and the revert of that",
    "landed",
    (it) => {
      squash(it);
      it.git("revert", "--no-edit", "HEAD");
      it.git("revert", "--no-edit", "HEAD");
    },
  ],
])("after %s on the default branch, the work is %s", async (_, expected, change) => {
  const it = machine.repository({ [issuePath("iss-1")]: issueText("iss-1"), "app.yml": settings() });
  const base = it.git("rev-parse", "HEAD");
  it.git("switch", "-c", "work");
  it.commit({ "app.yml": settings("", RETRIES) });
  const commit = it.commit({ "new.txt": "New.\n" });
  it.git("switch", "trunk");
  change(it);

  const origin = { base: it.git("rev-parse", "HEAD") };
  const landed = await inScope({ environment: machine.env }, () =>
    readLanded(it.root, origin, [], [{ item: "iss-1", commit, base }]),
  );
  expect(landed.get("iss-1")).toBe(expected);
});

test("several works are told apart in one reading", async () => {
  const it = machine.repository({ "app.yml": settings() });
  const commits = [settings(RETRIES), settings("", RETRIES), settings("", "", "end: 1\n")].map((text) => {
    it.git("switch", "--detach", "trunk");
    return it.commit({ "app.yml": text });
  });
  it.git("switch", "trunk");
  const origin = { base: it.commit({ "app.yml": settings(RETRIES, "", "end: 1\n") }) };
  const landings = commits.map((commit, index) => ({ item: `iss-${index + 1}`, commit }));
  expect([...(await readLanded(it.root, origin, [], landings)).keys()].sort()).toEqual(["iss-1", "iss-3"]);
});
