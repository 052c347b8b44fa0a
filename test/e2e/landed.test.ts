import { describe, expect, test } from "vitest";
import { notifyAndWait, project, pushByHand, send, session } from "../support/hand-off.ts";
import { fileMachine, testMachine } from "../support/scratch.ts";
import { collected, shippingProject } from "../support/ship.ts";

const machine = fileMachine();
const WIP = "fake/abcd-wip/iss-1";
const rowOf = async (repository) => (await repository.abcd(["show", "iss-1", "--json"])).json;

async function mend(repository) {
  await send(repository);
  const agent = await session(repository);
  agent.work({ "total.txt": "6\n" });
  await agent.handBack();
  expect((await notifyAndWait(repository)).json.state).toBe("passed");
}

test("the same line elsewhere in a file is not the work, so it is collected and never pruned", async () => {
  const settings = (api, worker) => `api:\n${api}  a: 1\n  b: 2\nworker:\n${worker}  a: 1\n  b: 2\n`;
  const repository = await project(machine, { files: { "total.txt": "6\n", "app.yml": settings("", "") } });
  pushByHand(repository, (it) => it.work({ "app.yml": settings("", "  retries: 3\n") }));
  repository.publish({ "app.yml": settings("  retries: 3\n", "") });

  expect((await rowOf(repository)).state).toBe("handed-back");
  await repository.abcd(["prune", "--remote", "--yes"]);
  expect(repository.originGit("branch", "--list", WIP)).toContain(WIP);
  await collected(repository, "iss-1");
  expect(repository.git("show", "collect/iss-1:app.yml")).toBe(settings("  retries: 3\n", "  retries: 3\n").trimEnd());
});

test("reverted work has not landed, and the same fix can be sent and shipped again", async () => {
  const { repository, pulls } = await shippingProject(testMachine());
  await mend(repository);
  repository.git("merge", "--squash", "collect/iss-1");
  repository.publish();
  expect((await rowOf(repository)).state).toBe("landed");
  repository.git("revert", "--no-edit", "HEAD");
  repository.git("push");
  expect(await rowOf(repository)).toMatchObject({ state: "passed", notes: [expect.stringContaining("reverted")] });

  await mend(repository);
  expect(await rowOf(repository)).toMatchObject({ state: "passed", notes: [] });
  expect((await repository.abcd(["ship", "iss-1", "--json"])).json.state).toBe("ready");
  expect(await pulls()).toHaveLength(1);
});

test.each([["--no-ff"], ["--ff-only"]])(
  "after a merge with %s a colleague sees landed, and prune keeps a ref",
  async (how) => {
    const repository = await project(machine);
    await mend(repository);
    repository.git("merge", how, "collect/iss-1");
    repository.git("push");

    const colleague = testMachine().clone(repository.origin);
    expect((await colleague.abcd(["list", "--json"])).json).toMatchObject([{ state: "landed" }]);
    const tip = repository.originGit("rev-parse", WIP);
    await colleague.abcd(["prune", "--remote", "--yes"]);
    expect(repository.originGit("branch", "--list", WIP)).toBe("");
    expect(colleague.git("for-each-ref", `--contains=${tip}`)).not.toBe("");
  },
);

describe("a commit that is forced off the default branch", () => {
  const PRIVATE = { "customers.csv": "a,b\n" };
  const forceOff = (repository) => {
    repository.git("reset", "--hard", "HEAD^");
    repository.git("push", "--force");
  };
  const filesOf = (repository) => repository.git("ls-tree", "-r", "--name-only", "collect/iss-1").split("\n");

  test.each(["began from it", "rebased onto it"])(
    "is not the work of an agent that %s, here or for a colleague",
    async (how) => {
      const repository = await project(machine);
      await send(repository);
      const early = how === "rebased onto it" && (await session(repository));
      repository.commit(PRIVATE, early ? "Add the customers\n\nAssisted-by: None" : "Add the customers");
      repository.git("push");
      const agent = early || (await session(repository));
      agent.work({ "total.txt": "6\n" });
      agent.git("pull", "--rebase", "origin", "trunk");
      forceOff(repository);
      expect(await agent.handBack()).toMatchObject({ exitCode: 0 });

      const { json } = await notifyAndWait(repository);
      expect(json).toMatchObject({ state: "passed", notes: [expect.stringContaining("no longer has")] });
      expect(filesOf(repository)).not.toContain("customers.csv");
      const colleague = testMachine().clone(repository.origin);
      await collected(colleague, "iss-1");
      expect(filesOf(colleague)).not.toContain("customers.csv");
    },
  );

  test("after the work has passed is not shipped, and a new collect leaves it out", async () => {
    const { repository, pulls } = await shippingProject(testMachine());
    repository.publish(PRIVATE);
    pushByHand(repository, (it) => it.work({ "total.txt": "6\n" }));
    await collected(repository, "iss-1");
    forceOff(repository);

    expect((await rowOf(repository)).notes).toEqual([expect.stringContaining("would bring them back")]);
    expect((await repository.abcd(["ship", "iss-1", "--json"])).json.error.code).toBe("base-dropped");
    expect(await pulls()).toEqual([]);
    await collected(repository, "iss-1");
    expect(filesOf(repository)).not.toContain("customers.csv");
  });
});
