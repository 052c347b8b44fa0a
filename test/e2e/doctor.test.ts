import { existsSync } from "node:fs";
import getPort from "get-port";
import { expect, test } from "vitest";
import { project } from "../support/hand-off.ts";
import { testMachine } from "../support/scratch.ts";

async function doctor(place, flags = [], options = {}) {
  const { json, exitCode } = await place.abcd(["doctor", "--json", ...flags], options);
  const failing = json.checks.filter(({ status }) => status === "fail").map(({ name }) => name);
  expect(exitCode).toBe(failing.length > 0 ? 1 : 0);
  for (const { status, fix } of json.checks) expect(fix === null).toBe(status === "ok");
  return { failing, ...Object.fromEntries(json.checks.map((row) => [row.name, row])) };
}

test("a sound set-up passes, and nothing is started or installed", async () => {
  const machine = testMachine();
  const repository = await project(machine);
  const rows = await doctor(repository, [], { env: { ABCD_TEMPORAL_BIN: "" } });
  expect(Object.keys(rows).join()).toContain("fake");
  expect(rows).toMatchObject({
    failing: [],
    Node: { status: "ok" },
    git: { status: "ok" },
    worker: { status: "ok" },
    origin: { status: "ok" },
    configuration: { status: "ok" },
    bundle: { status: "ok" },
    gh: { status: "not configured" },
    "gate tools": { status: "ok" },
    guard: { status: "ok" },
  });
  expect([existsSync(machine.home), repository.briefs()]).toEqual([false, []]);

  const { workerPid, address } = (await repository.abcd(["server", "start", "--json"])).json;
  expect(await doctor(repository)).toMatchObject({
    Temporal: { status: "ok", detail: `embedded, at ${address}` },
    worker: { status: "ok", detail: `process ${workerPid}` },
  });
});

test("each fault has its own row, and hides no other", async () => {
  const repository = await project(testMachine(), { config: { gates: [{ name: "a", run: "CI=1 no-such-tool" }] } });
  repository.git("remote", "set-url", "origin", `${repository.origin}-gone`);
  repository.write({ ".abcd/.work.local/settings.json": "{" });
  const rows = await doctor(repository, [], { env: { TEMPORAL_ADDRESS: `127.0.0.1:${await getPort()}` } });
  expect(rows.failing).toEqual(["Temporal", "origin", "configuration", "gate tools"]);
  expect(rows["gate tools"].fix).toBe("Install no-such-tool.");
});

test("follows a set-up from absent, through unpushed, to out of date", async () => {
  const machine = testMachine();
  expect((await doctor(machine)).failing).toEqual(["origin", "configuration"]);
  const repository = machine.repository();
  expect(await doctor(repository)).toMatchObject({ failing: [], configuration: { status: "not configured" } });
  await repository.abcd(["init", "--yes", "--agent", "sh"]);
  expect((await doctor(repository)).failing).toEqual(["configuration", "bundle"]);
  repository.publish({ "scripts/cloud/abcd.mjs": "// An older one.\n" });
  await repository.abcd(["init", "--gate", "true"]);
  expect(await doctor(repository)).toMatchObject({
    configuration: { status: "warn" },
    bundle: { status: "warn", fix: expect.stringContaining("Commit scripts/cloud/abcd.mjs") },
  });
});

test("the guard's row warns of what it could not judge, and only --live runs a reviewer", async () => {
  const review = { reviewers: [{ name: "second", run: ["echo", "No findings."] }] };
  const repository = await project(testMachine(), { config: { review } });
  repository.write({ ".abcd/.work.local/cloud/guard.log": "2026-01-01T00:00:00Z tool guard-unjudged\n" });
  expect(await doctor(repository)).toMatchObject({
    guard: { status: "warn", detail: "this checkout: guard-unjudged" },
    "reviewer second": { status: "ok", detail: expect.not.stringContaining("live") },
  });
  repository.write({ ".claude/settings.json": "{}" });
  expect(await doctor(repository, ["--live"])).toMatchObject({
    guard: { status: "warn", detail: expect.stringContaining("lacks abcd's hooks") },
    "reviewer second": { status: "ok", detail: expect.stringContaining("a live review gave a verdict") },
  });
});

test("--gates runs origin's gates on origin's default branch, not on the working tree", async () => {
  const repository = await project(testMachine());
  repository.commit({ "total.txt": "6\n" });
  expect((await doctor(repository, ["--gates"])).gates).toMatchObject({
    status: "fail",
    detail: expect.stringContaining('The gate "total"'),
  });
  repository.publish();
  expect((await doctor(repository, ["--gates"])).gates).toMatchObject({ status: "ok" });
});
