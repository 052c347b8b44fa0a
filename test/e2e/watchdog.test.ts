import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { GATE, isAlive, project, pushByHand } from "../support/hand-off.ts";
import { cliPath, testMachine, writeFiles } from "../support/scratch.ts";

const status = async (machine) => (await machine.abcd(["server", "status", "--json"])).json;
const workerRow = async (machine) =>
  (await machine.abcd(["doctor", "--json"])).json.checks.find(({ name }) => name === "worker");

/** Every process that this machine has started, on record or not: each has the scratch folder in its environment. */
function processesOf({ folder }) {
  const read = (pid, name) => {
    try {
      return readFileSync(`/proc/${pid}/${name}`, "utf8").replaceAll("\0", " ");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid) && read(pid, "environ").includes(folder) && isAlive(Number(pid)))
    .map((pid) => ({ pid: Number(pid), command: read(pid, "cmdline") }));
}

function tidyMachine() {
  const machine = testMachine();
  onTestFinished(async () => {
    await machine.abcd(["server", "stop"]);
    for (const { pid } of processesOf(machine)) process.kill(pid, "SIGKILL");
  });
  return machine;
}

/** Signals the worker, and waits until another has started to serve. `status` and `doctor` start nothing. */
async function killAndAwaitNext(machine, signal) {
  const { workerPid } = await status(machine);
  process.kill(workerPid, signal);
  const isReplaced = async () => {
    const { status: verdict, detail } = await workerRow(machine);
    return verdict === "ok" && detail.startsWith("process") && detail !== `process ${workerPid}`;
  };
  await expect.poll(isReplaced, { interval: 1000 }).toBe(true);
}

describe.runIf(process.platform === "linux")("with no verb typed", () => {
  test("a killed worker comes back with each request's own variables, and `server stop` ends everything", async () => {
    const machine = tidyMachine();
    const gates = [{ name: "key", run: 'test "$SENDERS_KEY" = kept && test -z "$STARTERS_KEY"' }, GATE];
    const repository = await project(machine, { config: { poll: "300ms", gates } });
    const settings = { gates: { variables: ["SENDERS_KEY", "STARTERS_KEY"] }, notify: `cat >'${machine.folder}/told'` };
    repository.write({ ".abcd/.work.local/settings.json": JSON.stringify(settings) });
    await machine.abcd(["server", "start"], { env: { STARTERS_KEY: "other" } });
    expect((await repository.abcd(["send", "iss-1"], { env: { SENDERS_KEY: "kept" } })).exitCode).toBe(0);

    await killAndAwaitNext(machine, "SIGTERM");
    const { workerPid, serverPid } = await status(machine);
    for (const pid of [workerPid, serverPid]) process.kill(pid, "SIGKILL");
    pushByHand(repository, (clone) => clone.work({ "total.txt": "6\n" }));
    await expect.poll(() => existsSync(join(machine.folder, "told")), { timeout: 120_000 }).toBe(true);
    expect((await repository.abcd(["wait", "iss-1", "--json"])).json.state).toBe("passed");

    process.kill((await status(machine)).workerPid, "SIGKILL");
    await machine.abcd(["server", "stop"]);
    expect(processesOf(machine)).toEqual([]);
  });

  test("a worker that keeps dying is left dead after five restarts, and doctor says so", async () => {
    const machine = tidyMachine();
    await machine.abcd(["server", "start"]);
    for (let restarts = 0; restarts < 5; restarts++) await killAndAwaitNext(machine, "SIGKILL");
    const { workerPid, serverPid } = await status(machine);
    process.kill(workerPid, "SIGKILL");
    await expect.poll(() => processesOf(machine).filter(({ pid }) => pid !== serverPid)).toEqual([]);
    expect(await workerRow(machine)).toMatchObject({ status: "warn", detail: expect.stringContaining("has died") });
  });

  test.for([
    ["SIGINT", "start-dev"],
    ["SIGKILL", "--background"],
  ])("%s as a verb spawns %s leaves no orphan, and the next verb starts no second", async ([signal, word]) => {
    const machine = tidyMachine();
    // It stops the verb in the very call that starts the program, before anything else can happen.
    const trap = `const { ChildProcess } = require("node:child_process");
const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const result = spawn.call(this, options);
  const isWatchdog = options.args.some((arg) => arg.includes("ABCD_WATCHDOG"));
  if (options.args.includes("${word}") && !isWatchdog) process.kill(process.pid, "${signal}");
  return result;
};`;
    writeFiles(machine.folder, { "trap.cjs": trap });
    const verb = await machine.run([process.execPath, "--require", "./trap.cjs", cliPath, "server", "start"]);
    expect(verb.signal).toBe(signal);
    // A server with no worker would never exit by itself.
    const isSettled = async () => processesOf(machine).length === 0 || (await status(machine)).workerPid !== null;
    await expect.poll(isSettled, { interval: 1000 }).toBe(true);

    const { serverPid, workerPid } = (await machine.abcd(["server", "start", "--json"])).json;
    const running = () =>
      processesOf(machine).flatMap(({ pid, command }) => (/^\S+(temporal|node) /.test(command) ? [pid] : []));
    await expect.poll(() => new Set(running())).toEqual(new Set([serverPid, workerPid]));
    await machine.abcd(["server", "stop"]);
    expect(processesOf(machine)).toEqual([]);
  });
});
