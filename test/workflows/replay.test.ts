import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "@temporalio/worker";
import { beforeAll, expect, test } from "vitest";
import { historiesFolder } from "../support/histories.ts";
import { quietRuntime, workflowBundle } from "../support/workflows.ts";

const names = readdirSync(historiesFolder);
const read = (name) => readFileSync(join(historiesFolder, name), "utf8");

beforeAll(quietRuntime);

test("every recorded history replays", async () => {
  const histories = names.map((name) => ({ workflowId: name, history: JSON.parse(read(name)) }));
  const replayed = {};
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, histories))
    replayed[workflowId] = error?.message ?? "ok";
  expect(names.length).toBeGreaterThan(0);
  expect(replayed).toEqual(Object.fromEntries(names.map((name) => [name, "ok"])));
});

test("a history whose steps differ from the code's fails the replay", async () => {
  const changed = read("0.1.0-hand-off-passed.json").replace('"name":"reserve"', '"name":"launch"');
  await expect(Worker.runReplayHistory({ workflowBundle }, JSON.parse(changed))).rejects.toThrow(/Nondeterminism/i);
});
