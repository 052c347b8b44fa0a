import { once } from "node:events";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { stallOf } from "../../workers/client/stalls.ts";
import { isAlive, project, pushByHand, send, waitFor } from "../support/hand-off.ts";
import { fileMachine, writeFiles } from "../support/scratch.ts";

const machine = fileMachine();
const SLOWLY = { timeout: 120_000, interval: 1000 };
const config = { poll: "300ms" };
const handBack = (repository) => pushByHand(repository, (clone) => clone.work({ "total.txt": "6\n" }));
const row = async (repository) => (await repository.abcd(["list", "--json"])).json[0];
const hasCollected = (repository) => repository.git("branch", "--list", "collect/*") !== "";
const doctorRow = async (place) =>
  (await place.abcd(["doctor", "--json"])).json.checks.find(({ name }) => name === "hand-offs");

/** A project that reaches origin through a stand-in for ssh, which runs `first` and then the command, right here. */
async function overSsh(first) {
  const repository = await project(machine, { config });
  const ssh = `${repository.origin}-ssh`;
  writeFiles("/", { [ssh]: `#!/bin/sh\n${first}\nexec sh -c "$2"\n` });
  const settings = `[core]\nsshCommand = ${ssh}\n[ssh]\nvariant = simple\n`;
  writeFileSync(`${ssh}.config`, `${readFileSync(join(machine.env.HOME, ".gitconfig"))}${settings}`);
  repository.git("remote", "set-url", "origin", `localhost:${repository.origin}`);
  const abcd = repository.abcd.bind(repository);
  repository.abcd = (args, { env } = {}) => abcd(args, { env: { GIT_CONFIG_GLOBAL: `${ssh}.config`, ...env } });
  return Object.assign(repository, { ssh });
}

test("a connection that hangs is ended, shows in the row and in doctor, and holds up no other repository", async () => {
  const hung = await overSsh(
    'if [ -e "$0.hangs" ] && [ "$SENDER" ]; then echo $$ >>"$0.pids"; exec tail -f /dev/null; fi',
  );
  const pids = () => (existsSync(`${hung.ssh}.pids`) ? readFileSync(`${hung.ssh}.pids`, "utf8").match(/\d+/g) : []);
  const hanging = () => (pids() ?? []).map(Number).filter(isAlive);
  const release = () => {
    rmSync(`${hung.ssh}.hangs`, { force: true });
    for (const pid of hanging()) process.kill(pid, "SIGKILL");
  };
  onTestFinished(release);
  expect((await hung.abcd(["send", "iss-1"], { env: { SENDER: "1" } })).exitCode).toBe(0);
  writeFileSync(`${hung.ssh}.hangs`, "");
  await expect.poll(hanging).toHaveLength(1);
  const [first] = hanging();

  const other = await project(machine, { config });
  await send(other);
  handBack(other);
  expect((await waitFor(other)).json.state).toBe("passed");

  await expect
    .poll(() => row(hung), SLOWLY)
    .toMatchObject({ state: "working", reason: { message: expect.stringContaining("origin could not be read") } });
  expect([isAlive(first), hanging().length <= 1]).toEqual([false, true]);
  expect(await doctorRow(hung)).toMatchObject({ status: "fail", detail: expect.stringContaining("no answer") });
  expect((await doctorRow(other)).status).toBe("warn");

  release();
  handBack(hung);
  expect((await waitFor(hung)).json).toMatchObject({ state: "passed", reason: null });
});

test("after a new login, a verb typed anywhere gives its ssh agent to a hand-off whose own has gone", async () => {
  const repository = await overSsh(
    'test -S "$SSH_AUTH_SOCK" || { echo "Permission denied (publickey)." >&2; exit 255; }',
  );
  async function logIn(name) {
    const agent = createServer((socket) => socket.destroy()).listen(join(machine.folder, name));
    onTestFinished(() => void agent.close());
    await once(agent, "listening");
    return { agent, env: { SSH_AUTH_SOCK: agent.address() } };
  }
  const before = await logIn("old-agent");
  expect((await repository.abcd(["send", "iss-1"], before)).exitCode).toBe(0);
  before.agent.close();
  handBack(repository);

  const after = await logIn("new-agent");
  await machine.abcd(["server", "start"], { env: after.env });
  await expect.poll(() => hasCollected(repository)).toBe(true);
  expect((await repository.abcd(["wait", "iss-1", "--json"], after)).json.state).toBe("passed");
});

test("a step that fails and is tried again shows in every view, and none says to collect", async () => {
  const repository = await project(machine, { config });
  const { attempt } = await send(repository);
  const lock = ".git/refs/heads/collect/iss-1.lock";
  repository.write({ [lock]: "" });
  handBack(repository);
  await expect
    .poll(() => row(repository), { interval: 1000 })
    .toMatchObject({
      state: "handed-back",
      reason: { code: "step-failing", blame: "machine", message: expect.stringContaining("iss-1.lock") },
    });
  const views = [["show", "iss-1"], ["wait", "iss-1", "--timeout", "1s"], ["list"], [], ["doctor"]];
  for (const { stdout } of await Promise.all(views.map((args) => repository.abcd(args)))) {
    expect(stdout).toMatch(/The collect step has failed.*iss-1\.lock/);
    expect(stdout).not.toContain("abcd collect");
  }

  // With no word from the worker, as just after its restart, Temporal and the home tell the same.
  vi.stubEnv("ABCD_HOME", machine.home);
  const { address } = (await machine.abcd(["server", "status", "--json"])).json;
  const client = new Client({ connection: await Connection.connect({ address }) });
  onTestFinished(() => client.connection.close());
  const query = "ExecutionStatus = 'Running' AND AbcdState = 'handed-back'";
  const { value: run } = await client.workflow.list({ query })[Symbol.asyncIterator]().next();
  const recorded = await stallOf(await client.workflow.getHandle(run.workflowId).describe(), attempt, []);
  expect(recorded.message).toMatch(/^The collect step has failed.*iss-1\.lock/s);

  rmSync(join(repository.root, lock));
  expect((await waitFor(repository)).json).toMatchObject({ state: "passed", reason: null });
  expect((await doctorRow(repository)).status).toBe("ok");
});

test("a checkout that has gone shows in the row, and the watcher follows its request to the new place", async () => {
  const repository = await project(machine, { config });
  await send(repository);
  const [was, moved] = [repository.root, `${repository.root} moved`];
  const colleague = machine.clone(repository.origin);
  renameSync(was, moved);
  await expect
    .poll(() => row(colleague), { interval: 1000 })
    .toMatchObject({ state: "working", reason: { message: expect.stringContaining(`${was} no longer exists`) } });

  repository.root = moved;
  handBack(repository);
  expect((await waitFor(repository)).json.state).toBe("passed");
});
