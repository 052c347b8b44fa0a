import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, pushByHand } from "../support/hand-off.ts";
import { testMachine } from "../support/scratch.ts";

test("a list is the same with its cache as without, and follows origin at once", async () => {
  const repository = await project(testMachine());
  const cache = join(repository.root, ".git/abcd-cache");
  async function state() {
    const list = async () => (await repository.abcd(["list", "--json"])).json;
    const [afterChange, again] = [await list(), await list()];
    expect(readdirSync(cache)).not.toEqual([]);
    rmSync(cache, { recursive: true });
    expect([afterChange, again]).toEqual(Array(2).fill(await list()));
    return again[0]?.state;
  }
  await repository.abcd(["reserve", "iss-1"]);
  expect(await state()).toBe("working");
  await repository.abcd(["release", "iss-1"]);
  pushByHand(repository, (clone) => clone.work({ "total.txt": "6\n" }));
  expect(await state()).toBe("handed-back");
  repository.publish({ "total.txt": "6\n" });
  expect(await state()).toBe("landed");
});
