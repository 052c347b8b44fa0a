import { readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openCheckout } from "../../../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../../../adapters/git/fetch.ts";
import { inScope } from "../../../../adapters/system/scope.ts";
import { readPublishedItem } from "../../../../adapters/trackers/ledger/published.ts";
import { ISSUES, intent, issue, retyped, SAVINGS, spec } from "../../../support/records.ts";
import { testMachine } from "../../../support/scratch.ts";

const PATH = `${ISSUES}/open/iss-1-total.md`;
const NOTES = ".abcd/development/notes";

function ledger(more = {}) {
  return testMachine().repository({ ...issue(1), ...intent(1), ...spec(9), ".gitignore": "*.swp\n", ...more });
}

function read(repository, id) {
  return inScope({ environment: repository.machine.env }, async () => {
    const checkout = await openCheckout(repository.root);
    return readPublishedItem(checkout, await fetchOrigin(checkout), id);
  });
}

function refused(code, words) {
  return { reason: { code, message: expect.stringContaining(words) } };
}

test("gives the item from origin, despite changes that do not touch it, and leaves the index alone", async () => {
  const mine = ledger({ [`${NOTES}/"a" é\n.md`]: "A note.\n" });
  symlinkSync("nowhere", join(mine.root, NOTES, "link"));
  mine.publish();
  mine.machine.clone(mine.origin).publish(issue(3));
  mine.write({ ...issue(2), [`${NOTES}/.a.swp`]: "", ...spec(9) });
  utimesSync(join(mine.root, PATH), 1, 1);
  const index = readFileSync(join(mine.root, ".git/index"));

  expect(await read(mine, "iss-1")).toMatchObject({ path: PATH, blob: mine.git("rev-parse", `HEAD:${PATH}`) });
  expect(await read(mine, "itd-1")).toMatchObject({ title: "Export to CSV" });
  expect(readFileSync(join(mine.root, ".git/index"))).toEqual(index);
});

test("line endings are an edit only where git would call them one", async () => {
  const mine = ledger(retyped(issue(2), SAVINGS.CRLF));
  mine.write(retyped(issue(1), SAVINGS.CRLF));
  await expect(read(mine, "iss-1")).rejects.toMatchObject(refused("record-edited", PATH));
  mine.git("config", "core.autocrlf", "true");
  expect((await read(mine, "iss-1")).text).toBe(issue(1)[PATH]);
  expect((await read(mine, "iss-2")).id).toBe("iss-2");
});

test("refuses what is unknown, unready, unpushed, edited or deleted here", async () => {
  const mine = ledger();
  await expect(read(mine, "iss-77")).rejects.toMatchObject(refused("unknown-item", "iss-77"));
  mine.commit({ ...issue(2), ...issue(1, { severity: "major" }), ...intent(2, { state: "drafts" }) });
  await expect(read(mine, "iss-2")).rejects.toMatchObject(refused("record-unpushed", "origin's trunk"));
  await expect(read(mine, "iss-1")).rejects.toMatchObject(refused("record-edited", PATH));
  await expect(read(mine, "itd-2")).rejects.toMatchObject(refused("not-ready", "drafts/"));
  rmSync(join(mine.root, PATH));
  await expect(read(mine, "iss-1")).rejects.toMatchObject(refused("record-edited", PATH));
});

test("an untracked development file bars an intent, and no issue", async () => {
  const mine = ledger();
  mine.write({ [`${NOTES}/idea.md`]: "Not pushed.\n" });
  await expect(read(mine, "itd-1")).rejects.toMatchObject(refused("record-edited", `${NOTES}/idea.md`));
  expect((await read(mine, "iss-1")).id).toBe("iss-1");
});

test("says to pull when origin added, changed or finished the record", async () => {
  const mine = ledger(issue(3));
  const theirs = mine.machine.clone(mine.origin);
  theirs.git("rm", `${ISSUES}/open/iss-3-total.md`);
  theirs.publish({ ...issue(1, { severity: "major" }), ...issue(2), ...issue(3, { state: "wontfix" }), ...spec(8) });
  for (const id of ["iss-1", "iss-2", "itd-1"])
    await expect(read(mine, id)).rejects.toMatchObject({
      reason: { code: "checkout-behind", fix: expect.stringContaining("git pull origin trunk") },
    });
  await expect(read(mine, "iss-3")).rejects.toMatchObject(refused("finished-on-origin", "wontfix/"));
  mine.git("pull", "origin", "trunk");
  expect((await read(mine, "iss-2")).id).toBe("iss-2");
});

test("an intent must be ready on origin too", async () => {
  const mine = ledger({ ...intent(1, { blocked_by: "[iss-2]" }) });
  mine.write(issue(2, { state: "resolved" }));
  await expect(read(mine, "itd-1")).rejects.toMatchObject(refused("not-ready", "iss-2"));
});
