import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { expect, onTestFinished, test } from "vitest";
import { HAND_OFF, handOffOptions } from "../../workflows/contract.ts";
import { isAlive, project, send } from "../support/hand-off.ts";
import { cliPath, fileMachine, writeFiles } from "../support/scratch.ts";

const machine = fileMachine();
const server = async (action, options) => (await machine.abcd(["server", action, "--json"], options)).json;

async function connect() {
  const connection = await Connection.connect({ address: (await server("start")).address });
  onTestFinished(() => connection.close());
  return new Client({ connection });
}

/** The ports that a process listens on, with the address of each in the kernel's hexadecimal. */
function listening(pid) {
  const sockets = readdirSync(`/proc/${pid}/fd`).map((fd) =>
    String(statSync(`/proc/${pid}/fd/${fd}`, { throwIfNoEntry: false })?.ino),
  );
  const rows = ["tcp", "tcp6"]
    .flatMap((table) => readFileSync(`/proc/net/${table}`, "utf8").split("\n"))
    .map((line) => line.trim().split(/\s+/));
  return rows
    .filter((row) => row[3] === "0A" && sockets.includes(row[9]))
    .map((row) => row[1].split(":"))
    .map(([address, port]) => ({ address, port: Number.parseInt(port, 16) }));
}

test("verbs that start at once get one server and one worker, in a private home, with a year's retention", async () => {
  expect(await server("status")).toMatchObject({ address: null, serverPid: null, workerPid: null });
  const [first, ...others] = await Promise.all([1, 2, 3].map(() => server("start")));
  expect(first).toMatchObject({
    address: expect.stringMatching(/^127\.0\.0\.1:\d+$/),
    serverPid: expect.any(Number),
    workerPid: expect.any(Number),
  });
  expect(others).toEqual([first, first]);

  const mode = (...path) => (statSync(join(machine.home, ...path)).mode & 0o777).toString(8);
  const database = readdirSync(join(machine.home, "server")).find((name) => name.endsWith(".db"));
  expect([mode(), mode("server", database), mode("worker.sock")]).toEqual(["700", "600", "600"]);
  const { config } = await (await connect()).workflowService.describeNamespace({ namespace: "default" });
  expect(Number(config.workflowExecutionRetentionTtl.seconds)).toBe(365 * 86_400);
});

test.runIf(process.platform === "linux")(
  "the server listens on loopback alone, and no port of it serves the HTTP API",
  async () => {
    const ports = listening((await server("start")).serverPid);
    expect(new Set(ports.map(({ address }) => address))).toEqual(new Set(["0100007F"]));
    const ask = ({ port }) =>
      fetch(`http://127.0.0.1:${port}/api/v1/namespaces`, { signal: AbortSignal.timeout(3000) }).then(
        ({ status }) => status,
        () => 0,
      );
    const statuses = await Promise.all(ports.map(ask));
    expect(statuses).toContain(403);
    expect(statuses).not.toContain(200);
  },
);

test("a workflow started through Temporal alone does nothing, even with a real request's id", async () => {
  const repository = await project(machine);
  const { attempt } = await send(repository);
  await repository.abcd(["cancel", "iss-1"]);
  const before = repository.originGit("for-each-ref");
  const client = await connect();
  const { value: real } = await client.workflow.list({ query: "AbcdItem = 'iss-1'" })[Symbol.asyncIterator]().next();
  const [, origin, home] = real.workflowId.split(/[@.]/);

  const forged = [
    ["0".repeat(16), "check"],
    ["../../x", "check"],
    [attempt, "check"],
    [attempt, "collect"],
  ];
  for (const [request, from] of forged) {
    const result = await client.workflow.execute(
      HAND_OFF,
      handOffOptions({ home, origin, item: "iss-1", request, from }, new Date()),
    );
    expect(result.reason.code).toBe("not-authorised");
  }
  expect([repository.briefs().length, repository.originGit("for-each-ref")]).toEqual([1, before]);
  expect((await repository.abcd(["show", "iss-1", "--json"])).json.state).toBe("cancelled");
});

test("worker takes over in the foreground and stops on Ctrl-C; stop then ends the server", async () => {
  const before = await server("start");
  const worker = spawn(process.execPath, [cliPath, "worker"], {
    env: machine.env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => worker.kill("SIGKILL"));
  expect(String(await once(worker.stderr, "data"))).toContain(before.address);
  expect([(await server("start")).workerPid, isAlive(before.workerPid)]).toEqual([worker.pid, false]);
  worker.kill("SIGINT");
  expect((await once(worker, "exit"))[0]).toBe(0);
  expect(await server("stop")).toMatchObject({ serverPid: null, workerPid: null });
  expect(isAlive(before.serverPid)).toBe(false);
});

test("a server of another version is kept from the database", async () => {
  writeFiles(machine.folder, {
    "newer/temporal": "#!/bin/sh\necho 'temporal version 9.0.0 (Server 9.0.0, UI 9.0.0)'\n",
  });
  await server("stop");
  expect(
    (await server("start", { env: { ABCD_TEMPORAL_BIN: join(machine.folder, "newer/temporal") } })).error.code,
  ).toBe("server-version");
});

test("a server that exits as it starts is started again, and one that always does says why", async () => {
  const failingUntil = (starts) => `#!/bin/sh
[ "$1" = server ] && echo >>"$0.starts" && [ $(wc -l <"$0.starts") -lt ${starts} ] && echo 'address already in use' && exit 2
exec '${machine.env.ABCD_TEMPORAL_BIN}' "$@"
`;
  writeFiles(machine.folder, { "unlucky/temporal": failingUntil(3), "broken/temporal": failingUntil(99) });
  const startWith = (name) => server("start", { env: { ABCD_TEMPORAL_BIN: join(machine.folder, name, "temporal") } });
  await server("stop");
  expect((await startWith("broken")).error).toMatchObject({
    code: "start-failed",
    message: expect.stringContaining("address already in use"),
  });
  expect(isAlive((await startWith("unlucky")).serverPid)).toBe(true);
});
