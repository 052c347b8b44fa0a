import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { openCheckout } from "../../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../../adapters/git/fetch.ts";
import { commitTree } from "../../../adapters/git/tree.ts";
import { testMachine } from "../../support/scratch.ts";

test("fetches the default branch and abcd's branches, and forgets those that origin deleted", async () => {
  const mine = testMachine().repository();
  const theirs = mine.machine.clone(mine.origin);
  const base = theirs.publish({ "a.txt": "\ufeffa\n" });
  theirs.git("push", "origin", "HEAD:refs/heads/host/abcd-wip/iss-1", "HEAD:refs/heads/feature");
  const checkout = await openCheckout(mine.root);

  const [origin] = await Promise.all([1, 2, 3, 4].map(() => fetchOrigin(checkout)));
  expect(origin).toMatchObject({ defaultBranch: "trunk", base });
  expect([...origin.branches.keys()]).toEqual(["host/abcd-wip/iss-1", "trunk"]);
  const tree = commitTree(mine.root, origin.base);
  expect(await tree.read(await tree.list("a.txt", "README.md"), 8)).toEqual([undefined, "a\n"]);

  theirs.git("push", "origin", ":host/abcd-wip/iss-1");
  expect([...(await fetchOrigin(checkout)).branches.keys()]).toEqual(["trunk"]);
});

test("an origin that cannot be read is a refusal, never an empty answer", async () => {
  const mine = testMachine().repository();
  const checkout = await openCheckout(mine.root);
  rmSync(mine.origin, { recursive: true });
  await expect(fetchOrigin(checkout)).rejects.toMatchObject({ reason: { code: "origin-unreachable" } });
});
