import { join } from "node:path";
import { expect, test } from "vitest";
import { revList } from "../../../adapters/git/commits.ts";
import { readObjects } from "../../../adapters/git/objects.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { testMachine } from "../../support/scratch.ts";

test("an answer that a fetch or a commit can change is never an old one", async () => {
  const machine = testMachine();
  const source = machine.repository();
  const [first, second] = [source.commit({ a: "1" }), source.commit({ a: "2" })];
  const [whole, shallow] = ["whole", "shallow"].map((name) => join(machine.folder, name));
  source.git("clone", "--no-local", ".", whole);
  source.git("clone", "--no-local", "--depth=1", ".", shallow);
  const third = source.commit({ a: "3" });
  const read = () =>
    inScope({ environment: machine.env }, async () => ({
      byName: (await revList(whole, ["--max-count=1", "HEAD"])).flat(),
      file: (await readObjects(whole, [`${third}:a`], 10))[0]?.bytes.toString(),
      hasFirst: (await revList(shallow, [second])).flat().includes(first),
    }));
  expect(await read()).toEqual({ byName: [second], file: undefined, hasFirst: false });
  source.git("-C", whole, "pull");
  source.git("-C", shallow, "fetch", "--unshallow");
  expect(await read()).toEqual({ byName: [third], file: "3", hasFirst: true });
});
