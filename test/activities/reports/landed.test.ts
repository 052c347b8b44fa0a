import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLanded } from "../../../activities/reports/landed.ts";
import { issuePath, issueText } from "../../support/hand-off.ts";
import { testMachine } from "../../support/scratch.ts";

test("a resolved record marks work that was edited on its way, but not a later commit that was left behind", async () => {
  const repository = testMachine().repository({ [issuePath("iss-1")]: issueText("iss-1"), "total.txt": "5\n" });
  repository.git("switch", "-c", "work");
  rmSync(join(repository.root, issuePath("iss-1")));
  const resolved = { [issuePath("iss-1", "resolved")]: issueText("iss-1", { resolution: "Mended" }) };
  const first = repository.commit({ ...resolved, "total.txt": "6\n" });
  const second = repository.commit({ "review.txt": "A fix.\n" });
  const isLanded = async (commit, base) =>
    (await readLanded(repository.root, { base }, [], [{ item: "iss-1", commit }])).has("iss-1");

  repository.git("switch", "trunk");
  repository.git("merge", "--squash", first);
  const early = repository.commit({ "total.txt": "six\n" });
  expect([await isLanded(first, early), await isLanded(second, early)]).toEqual([true, false]);
  expect(await isLanded(second, repository.commit({ "review.txt": "A fix, reworded.\n" }))).toBe(true);
});

test("a record that someone else has closed marks no work that is built on top of it", async () => {
  const closed = { [issuePath("iss-1", "wontfix")]: issueText("iss-1", { wontfix_reason: "Not needed" }) };
  const repository = testMachine().repository({ ...closed, "total.txt": "5\n" });
  repository.git("switch", "-c", "work");
  const commit = repository.commit({ "total.txt": "6\n" });
  repository.git("switch", "trunk");
  const base = repository.commit({ "total.txt": "7\n" });
  expect(await readLanded(repository.root, { base }, [], [{ item: "iss-1", commit }])).toEqual(new Set());
});
