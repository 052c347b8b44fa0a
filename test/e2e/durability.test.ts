import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GATE, isAlive, notifyAndWait, project, send, session, waitFor } from "../support/hand-off.ts";
import { cliPath, fileMachine } from "../support/scratch.ts";

const machine = fileMachine();
const status = async () => (await machine.abcd(["server", "status", "--json"])).json;

async function kill(...names) {
  const running = await status();
  for (const name of names) process.kill(running[name], "SIGKILL");
  await expect.poll(() => names.some((name) => isAlive(running[name]))).toBe(false);
}

async function finish(repository) {
  const cloud = await session(repository);
  cloud.work({ "total.txt": "6\n" });
  expect((await cloud.handBack()).exitCode).toBe(0);
}

test("the worker is killed just after the launch: one launch, and the rebuilt watcher ends the hand-off", async () => {
  const repository = await project(machine, { config: { poll: "300ms" } });
  await send(repository);
  await kill("workerPid");
  await finish(repository);
  expect((await waitFor(repository)).json.state).toBe("passed");
  expect(repository.briefs()).toHaveLength(1);
});

test("the worker dies before it has stored the host's answer: unconfirmed, one launch, and the work still comes back", async () => {
  const repository = await project(machine, { launch: "kill -9 $PPID; echo id=lost" });
  expect((await repository.abcd(["send", "iss-1", "--json"])).json.state).toBe("unconfirmed");
  await finish(repository);
  expect((await notifyAndWait(repository)).json.state).toBe("passed");
  expect(repository.briefs()).toHaveLength(1);
});

test("a report pushed while server and worker were down past the deadline is collected", async () => {
  const repository = await project(machine, { config: { deadlines: { report: "8s" } } });
  const { deadline } = await send(repository);
  // Were the deadline to come early on a busy machine, the look would only keep trying.
  renameSync(repository.origin, `${repository.origin}-away`);
  await kill("watchdogPid", "workerPid", "serverPid");
  renameSync(`${repository.origin}-away`, repository.origin);
  await finish(repository);
  await expect.poll(() => Date.now()).toBeGreaterThan(Date.parse(deadline));
  expect((await waitFor(repository)).json.state).toBe("passed");
});

test("the worker is killed during a gate: that gate's processes end, and the gates run again in a fresh clone", async () => {
  const [first, pidFile] = [join(machine.folder, "first-run"), join(machine.folder, "gate.pid")];
  writeFileSync(first, "");
  rmSync(join(machine.home, "gate-process.json"), { force: true });
  const hangOnce = `test ! -e litter || exit 1; touch litter; if rm '${first}'; then echo $$ > '${pidFile}'; exec tail -f /dev/null; fi`;
  const repository = await project(machine, {
    config: { sandbox: "off", gates: [{ name: "slow", run: hangOnce }, GATE] },
  });
  await send(repository);
  await finish(repository);
  await repository.abcd(["notify", "iss-1"]);
  await expect.poll(() => existsSync(pidFile) && existsSync(join(machine.home, "gate-process.json"))).toBe(true);
  await kill("workerPid");
  expect((await waitFor(repository)).json.state).toBe("passed");
  expect(isAlive(Number(readFileSync(pidFile, "utf8")))).toBe(false);
});

test("the worker restarts a server that dies, with no verb", async () => {
  const before = (await machine.abcd(["server", "start", "--json"])).json;
  await kill("serverPid");
  await expect.poll(async () => (await status()).serverPid, { interval: 1000 }).toEqual(expect.any(Number));
  expect(await status()).toMatchObject({ address: before.address, workerPid: before.workerPid });
});

test("the folder that a wait stands in is deleted: the wait goes on, and the next command there names the cause", async () => {
  const repository = await project(machine, { config: { poll: "300ms" } });
  await send(repository);
  const folder = join(repository.root, "scratch");
  mkdirSync(folder);
  const abcd = `'${process.execPath}' '${cliPath}'`;
  const shell = machine.run(["sh", "-c", `${abcd} wait iss-1; ${abcd} list`], { cwd: folder });
  await once(shell.stderr, "data");
  rmSync(folder, { recursive: true });
  // It has to bring these back, from a folder that is gone.
  await machine.abcd(["server", "stop"]);
  await finish(repository);
  const { stdout, stderr, exitCode } = await shell;
  expect(stdout, stderr).toMatch(/State +passed/);
  expect(stderr).toContain("The folder that this command was started in no longer exists.");
  expect(exitCode).toBe(1);
});

test("with the database deleted, list and collect still work from the remote", async () => {
  const repository = await project(machine);
  await send(repository);
  await finish(repository);
  await machine.abcd(["server", "stop"]);
  rmSync(join(machine.home, "server"), { recursive: true });
  expect((await repository.abcd(["list", "--json"])).json).toMatchObject([{ item: "iss-1", state: "handed-back" }]);
  expect((await repository.abcd(["collect", "iss-1", "--json"])).json.state).toBe("passed");
});

test("the database is deleted under a running server mid-wait: one server, no second launch, and the work comes back", async () => {
  const repository = await project(machine);
  await send(repository);
  const { serverPid } = await status();
  rmSync(join(machine.home, "server"), { recursive: true });
  for (const verb of ["send", "retry"]) {
    expect(await repository.abcd([verb, "iss-1", "--json"])).toMatchObject({
      exitCode: 8,
      json: { error: { code: "workflow-lost" } },
    });
  }
  expect((await repository.abcd(["show", "iss-1", "--json"])).json).toMatchObject({
    state: "working",
    reason: { code: "workflow-lost" },
  });
  await finish(repository);
  expect((await repository.abcd(["collect", "iss-1", "--json"])).json.state).toBe("passed");
  expect([repository.briefs().length, isAlive(serverPid)]).toEqual([1, false]);
});

test("a workflow is terminated mid-wait: cancel needs origin to see that, then frees the item for a new send", async () => {
  const repository = await project(machine);
  await send(repository);
  const temporal = [machine.env.ABCD_TEMPORAL_BIN, "--address", (await status()).address, "workflow"];
  const running = ["list", "--query", "ExecutionStatus = 'Running'", "--output", "json"];
  const listed = async () => JSON.parse((await machine.run([...temporal, ...running])).stdout);
  await expect.poll(listed).toHaveLength(1);
  await machine.run([...temporal, "terminate", "--workflow-id", (await listed())[0].execution.workflowId]);
  const code = async (verb) => (await repository.abcd([verb, "iss-1", "--json"])).json.error?.code;
  expect(await code("send")).toBe("workflow-lost");

  renameSync(repository.origin, `${repository.origin}-away`);
  expect(await code("cancel")).toBe("origin-unreachable");
  renameSync(`${repository.origin}-away`, repository.origin);
  expect((await repository.abcd(["cancel", "iss-1", "--json"])).json.state).toBe("cancelled");
  await send(repository);
  expect(repository.briefs()).toHaveLength(2);
});
