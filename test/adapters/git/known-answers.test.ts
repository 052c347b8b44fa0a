import { join } from "node:path";
import { expect, test } from "vitest";
import { changesAgainstFirstParent, ownChanges } from "../../../adapters/git/changes.ts";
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

test("what was asked of many commits is known of each, with empty commits and merges among them", async () => {
  const machine = testMachine();
  const source = machine.repository();
  const head = () => source.git("rev-parse", "HEAD");
  const [root, first] = [head(), source.commit({ a: "1" })];
  source.git("commit", "--allow-empty", "-m", "Nothing");
  const empty = head();
  source.git("switch", "--detach", root);
  const side = source.commit({ b: "1" });
  source.git("merge", "--no-edit", empty);
  const merge = head();
  const pairs = [
    { id: root, parents: [] },
    { id: empty, parents: [first] },
    { id: first, parents: [root] },
    { id: merge, parents: [side] },
    { id: merge, parents: [empty] },
    { id: side, parents: [root] },
  ];
  await inScope({ environment: machine.env }, async () => {
    const pathsOf = async (read, commits) => (await read(source.root, commits)).map(({ path }) => path).join();
    expect(await pathsOf(changesAgainstFirstParent, pairs)).toBe("README.md,a,a,b,b");
    expect(await pathsOf(ownChanges, [{ id: merge }, { id: empty }, { id: side }])).toBe("b");
    const each = await Promise.all(pairs.map((pair) => pathsOf(changesAgainstFirstParent, [pair])));
    expect(each).toEqual(["README.md", "", "a", "a", "b", "b"]);
  });
});
