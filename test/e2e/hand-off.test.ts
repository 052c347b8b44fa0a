import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  isAlive,
  localAgent,
  MENDING_AGENT,
  notifyAndWait,
  project,
  pushByHand,
  send,
  session,
  waitFor,
} from "../support/hand-off.ts";
import { fileMachine, PERSON } from "../support/scratch.ts";

const machine = fileMachine();
const mend = (clone) => clone.work({ "total.txt": "6\n" });

test("an item goes from capture to passed by signal, leaving origin's default branch and the working tree alone", async () => {
  // With a poll of an hour, only the signal can end this wait.
  const repository = await project(machine, { config: { connectors: localAgent(machine, MENDING_AGENT) } });
  const { id } = (await repository.abcd(["capture", "the total is off by one", "--json"])).json;
  const base = repository.publish();
  const told = join(machine.folder, "told.json");
  repository.write({
    "README.md": "An edit in progress.\n",
    ".abcd/.work.local/settings.json": JSON.stringify({ notify: `cat >> '${told}'` }),
  });

  const sent = await send(repository, `iss-${id.slice(-4)}`);
  expect(sent).toMatchObject({
    item: id,
    connector: "here",
    branch: `abcd-wip/${id}`,
    session: { id: expect.stringMatching(/^local-/) },
  });
  const { exitCode, json: row } = await waitFor(repository, id);
  expect([exitCode, row.state, row.reason]).toEqual([0, "passed", null]);
  expect(row.report).toMatchObject({ state: "handed-back", channel: "branch", summary: "Mended the total." });

  expect(JSON.parse(readFileSync(told, "utf8"))).toEqual(row);

  const landing = `collect/${id}`;
  expect(repository.git("rev-parse", landing)).toBe(row.landing.commit);
  expect(repository.git("log", "--format=%s by %an", `${base}..${landing}`)).toBe(`Mend the total by ${PERSON.name}`);
  expect(repository.git("ls-tree", "-r", "--name-only", landing)).not.toContain("cloud-reports");
  expect(readFileSync(row.landing.receipt, "utf8")).toMatch(
    new RegExp(`^commit ${row.landing.commit}\nminted \\S+Z\ntree \\w+\ngate \\w+ total\n$`),
  );
  expect(repository.originGit("for-each-ref", "--format=%(refname:short)").split("\n")).toEqual([
    `abcd-reserved/${id}`,
    `abcd-wip/${id}`,
    "trunk",
  ]);
  expect(repository.originGit("rev-parse", "trunk")).toBe(base);
  expect(repository.git("status", "--short")).toBe(" M README.md");

  expect((await repository.abcd(["list", "--json"])).json).toEqual([row]);
  const shown = (await repository.abcd(["show", id])).stdout;
  for (const text of ["## What it did", "total.txt", landing, `abcd land ${id} --push`]) expect(shown).toContain(text);

  const again = await repository.abcd(["send", id, "--json"]);
  expect([again.exitCode, again.json.error.code]).toEqual([1, "work-waiting"]);
  repository.git("push", "origin", `${landing}:trunk`);
  expect((await waitFor(repository, id)).json.state).toBe("landed");
});

test("with no signal at all the watcher finds the report, and the work lands on today's default branch", async () => {
  const repository = await project(machine, { config: { poll: "300ms" } });
  await send(repository);
  const cloud = await session(repository);
  const today = repository.publish({ "news.txt": "The default branch moved.\n" });
  mend(cloud);
  expect((await cloud.handBack()).exitCode).toBe(0);
  expect((await waitFor(repository)).json.state).toBe("passed");
  expect(repository.git("rev-parse", "collect/iss-1^")).toBe(today);
});

test("a launch that exits 0 and names no session is unconfirmed, and a second send does not repeat it", async () => {
  const repository = await project(machine, { launch: "echo started, probably" });
  const first = await repository.abcd(["send", "iss-1", "--json"]);
  const second = await repository.abcd(["send", "iss-1", "--json"]);
  expect([first.exitCode, first.json.state, first.json.session]).toEqual([8, "unconfirmed", null]);
  expect(second.json.attempt).toBe(first.json.attempt);
  expect((await repository.abcd(["wait", "iss-1", "--timeout", "100ms"])).exitCode).toBe(8);
  const cancelled = (await repository.abcd(["cancel", "iss-1", "--json"])).json;
  expect(cancelled).toMatchObject({
    state: "cancelled",
    reason: { message: expect.stringContaining("may still be running") },
  });
  expect(repository.briefs()).toHaveLength(1);
});

test("no report gives timed-out; a late one is listed and can be collected", async () => {
  const repository = await project(machine, { config: { deadlines: { report: "1s" } } });
  await send(repository);
  expect(await waitFor(repository)).toMatchObject({
    exitCode: 1,
    json: { state: "timed-out", reason: { code: "no-report" } },
  });
  const cloud = await session(repository);
  mend(cloud);
  await cloud.handBack();
  expect((await repository.abcd(["list", "--json"])).json).toMatchObject([{ state: "handed-back", reason: null }]);
  expect(await repository.abcd(["collect", "iss-1", "--json"])).toMatchObject({
    exitCode: 0,
    json: { state: "passed" },
  });
});

test("a stopped report runs no gate, and neither it nor another attempt's ends the next attempt", async () => {
  const repository = await project(machine);
  const first = await send(repository);
  await (await session(repository)).handBack("stopped", "--needs", "A decision.");
  const stopped = await notifyAndWait(repository);
  expect([stopped.exitCode, stopped.json.state, stopped.json.landing]).toEqual([1, "stopped", null]);
  expect(existsSync(join(machine.home, "requests", first.attempt, "gates"))).toBe(false);

  const oldTip = repository.originGit("rev-parse", "fake/abcd-wip/iss-1");
  const second = await send(repository);
  expect(repository.originGit("log", "-1", "--format=%P", "fake/abcd-wip/iss-1")).toBe(
    `${repository.git("rev-parse", "trunk")} ${oldTip}`,
  );
  pushByHand(repository, () => {}, { state: "stopped", attempt: first.attempt });
  await repository.abcd(["notify", "iss-1"]);
  const cloud = await session(repository);
  mend(cloud);
  await cloud.handBack();
  expect((await notifyAndWait(repository)).json).toMatchObject({ state: "passed", attempt: second.attempt });
});

test("notify --on-input tells the hand-off only if its input held something", async () => {
  const repository = await project(machine);
  await send(repository);
  const notify = async (input) => (await repository.abcd(["notify", "--on-input", "iss-1", "--json"], { input })).json;
  expect(await notify("")).toEqual({ item: "iss-1", signalled: false });
  expect(await notify("\n")).toEqual({ item: "iss-1", signalled: true });
});

test("a local agent that dies ends the wait with its last words", async () => {
  const connectors = localAgent(machine, "echo out of credit; exit 1");
  const repository = await project(machine, { config: { connectors, poll: "300ms" } });
  await send(repository);
  const { state, reason } = (await waitFor(repository)).json;
  expect([state, reason.code]).toEqual(["failed", "session-ended"]);
  expect(reason.message).toContain("out of credit");
});

test("with the database deleted, a session's log is still shown, and cancel ends it and frees the item", async () => {
  const pidFile = join(machine.folder, "lost-agent.pid");
  const repository = await project(machine, {
    config: { connectors: localAgent(machine, `echo at work; tail -f /dev/null & echo $! > '${pidFile}'; wait`) },
  });
  await send(repository);
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, "utf8")).toMatch(/\d\n/);
  const pid = Number(readFileSync(pidFile, "utf8"));
  await machine.abcd(["server", "stop"]);
  rmSync(join(machine.home, "server"), { recursive: true });
  expect((await repository.abcd(["show", "iss-1", "--log"])).stdout).toContain("at work");
  expect((await repository.abcd(["cancel", "iss-1", "--json"])).json).toMatchObject({
    state: "cancelled",
    reason: { message: expect.stringContaining("The session was stopped.") },
  });
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect((await send(repository)).state).toBe("working");
  expect((await repository.abcd(["list", "--state", "passed"])).stdout).toContain("No hand-off is passed.");
  await repository.abcd(["cancel", "iss-1"]);
});

test("cancel ends a local session's processes, and releases the item", async () => {
  const pidFile = join(machine.folder, "agent-child.pid");
  const repository = await project(machine, {
    config: { connectors: localAgent(machine, `tail -f /dev/null & echo $! > '${pidFile}'; wait`) },
  });
  await send(repository);
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, "utf8")).toMatch(/\d\n/);
  expect((await repository.abcd(["cancel", "iss-1", "--json"])).json.reason.message).toContain(
    "The session was stopped.",
  );
  await expect.poll(() => isAlive(Number(readFileSync(pidFile, "utf8")))).toBe(false);
  expect(repository.originGit("log", "-1", "--format=%s", "abcd-reserved/iss-1")).toBe(
    "abcd reservation released: iss-1",
  );
});

test("a host's refusal reaches the person with its exit code, and its words stay out of Temporal", async () => {
  const repository = await project(machine, { launch: 'echo "renew at the front desk, $NEWLY_EXPORTED" >&2; exit 5' });
  const sent = await repository.abcd(["send", "iss-1", "--json"], { env: { NEWLY_EXPORTED: "second floor" } });
  expect([sent.exitCode, sent.json.state, sent.json.reason.code]).toEqual([4, "refused", "host-login-expired"]);
  expect(sent.json.reason.message).toContain("renew at the front desk, second floor");
  const files = readdirSync(join(machine.home, "server")).filter((name) => name.includes(".db"));
  const database = files.map((name) => readFileSync(join(machine.home, "server", name), "latin1")).join("");
  expect(database).toContain("host-login-expired");
  expect(database).not.toContain("second floor");
});
