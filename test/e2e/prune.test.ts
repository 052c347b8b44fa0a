import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { GATE, localAgent, MENDING_AGENT } from "../support/hand-off.ts";
import { testMachine } from "../support/scratch.ts";

test("a trial goes once its result is fetched, in a repository with no origin", async () => {
  const machine = testMachine();
  const repository = machine.repository({ "total.txt": "5\n" });
  repository.git("remote", "remove", "origin");
  const [agent] = localAgent(machine, MENDING_AGENT).here.agent;
  const { json, all } = await repository.abcd(["try", "Mend it", "--json", "--agent", agent, "--gate", GATE.run]);
  expect(json.state, all).toBe("passed");

  const early = await repository.abcd(["prune"]);
  expect(early.stdout).toMatch(/Kept\n {2}trial \w+ \(.*\): no branch of this repository has its result/);
  await machine.run(["sh", "-c", json.landing.fetch], { cwd: repository.root });
  const { removed, kept } = (await repository.abcd(["prune", "--json"])).json;
  expect([removed.map(({ what }) => what), kept]).toEqual([[`trial ${json.trial}`], []]);
  expect(removed[0].paths).toContainEqual(expect.stringContaining("/sessions/"));
  expect([json.checkout, ...removed[0].paths].filter((path) => existsSync(path))).toEqual([]);
});
