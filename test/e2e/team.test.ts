import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { execa } from "execa";
import getPort from "get-port";
import { afterAll, beforeAll, expect, inject, onTestFinished, test, vi } from "vitest";
import { SEARCH_ATTRIBUTES } from "../../workers/server/namespace.ts";
import { HAND_OFF, handOffOptions } from "../../workflows/contract.ts";
import { namespaceScript } from "../support/compose.ts";
import { GATE, issuePath, issueText, project, send, session, waitFor } from "../support/hand-off.ts";
import { cliPath, Machine, writeFiles } from "../support/scratch.ts";

const machines = [new Machine(), new Machine(), new Machine()];
const [first, second, cloud] = machines;
const temporal = inject("toolVariables").ABCD_TEMPORAL_BIN;
const address = `127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;
const shell = (script, env) => first.run(["sh", "-euc", script], { env });
let server = null;

beforeAll(async () => {
  writeFiles(cloud.folder, { "bin/abcd": `#!/bin/sh\nexec node '${cliPath}' "$@"\n` });
  first.env.PATH += `:${dirname(temporal)}`;
  cloud.env.PATH += `:${join(cloud.folder, "bin")}`;
  for (const [index, { env }] of machines.entries())
    Object.assign(env, { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: "abcd", WHO: `person ${index + 1}` });
  const settings = ["frontend.enableServerVersionCheck=false", 'system.namespaceCacheRefreshInterval="1s"'];
  const args = [
    ...["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", address.split(":")[1]],
    ...settings.flatMap((setting) => ["--dynamic-config-value", setting]),
  ];
  const start = () =>
    execa(temporal, args, { env: { HOME: first.folder }, extendEnv: false, stdio: "ignore", reject: false });
  server = start();
  await vi.waitUntil(async () => {
    // It exits if another test's server takes a port that it had picked.
    if (server.exitCode !== null) server = start();
    return (await shell("temporal operator cluster health")).exitCode === 0;
  }, 120_000);
  // As in docker-compose.yml, where it runs at every start.
  expect(await shell(namespaceScript())).toMatchObject({ exitCode: 0 });
  expect(await shell(namespaceScript())).toMatchObject({ exitCode: 0 });
});

afterAll(async () => {
  await Promise.all(machines.map((machine) => machine.dispose()));
  server.kill("SIGKILL");
  await server;
});

test("a server that lacks the namespace, or some search attributes, gives the command that adds it", async () => {
  const env = { TEMPORAL_NAMESPACE: "fresh" };
  const start = async () => (await first.abcd(["server", "start", "--json"], { env })).json;
  const obey = async ({ fix }) => expect(await shell(/`(.*)`/.exec(fix)[1])).toMatchObject({ exitCode: 0 });

  const { error: noNamespace } = await start();
  expect(noNamespace.code).toBe("namespace-missing");
  await obey(noNamespace);
  const addSome = "temporal operator search-attribute create --type Keyword --name AbcdHome";
  await expect.poll(async () => (await shell(addSome, env)).exitCode).toBe(0);

  const { error: noAttribute } = await start();
  expect(noAttribute.code).toBe("search-attributes-missing");
  await obey(noAttribute);
  const { stdout } = await shell("temporal operator search-attribute list", env);
  for (const { name, type } of SEARCH_ATTRIBUTES) expect(stdout).toMatch(new RegExp(`${name} +${type.name}\\b`));
});

test("two people see each other's hand-offs, and each one's steps run at home and at nobody else's word", async () => {
  const gateRuns = join(first.folder, "gate-runs");
  const mine = await project(first, {
    launch: 'echo "id=$WHO"',
    config: { sandbox: "off", gates: [{ name: "where", run: `echo "$HOME" >> '${gateRuns}'` }, GATE] },
    files: { [issuePath("iss-2")]: issueText("iss-2") },
  });
  const theirs = second.clone(mine.origin);
  const [one, two] = await Promise.all([send(mine), send(theirs, "iss-2")]);
  expect([one.session.id, two.session.id]).toEqual(["person 1", "person 2"]);
  const statuses = await Promise.all([first, second].map((machine) => machine.abcd(["server", "status", "--json"])));
  for (const { json } of statuses) expect(json).toMatchObject({ address, embedded: false, serverPid: null });
  expect(statuses[0].json.workerPid).not.toBe(statuses[1].json.workerPid);

  // A session's id is in Temporal alone, and not on origin.
  const listed = async (repository) =>
    (await repository.abcd(["list", "--json"])).json.map((row) => `${row.item} ${row.state} ${row.session?.id}`).sort();
  const both = ["iss-1 working person 1", "iss-2 working person 2"];
  await expect.poll(() => Promise.all([listed(mine), listed(theirs)])).toEqual([both, both]);
  const refusals = await Promise.all(["send", "cancel"].map((verb) => theirs.abcd([verb, "iss-1", "--json"])));
  expect(refusals.map(({ json }) => (json.error ?? json.reason).code)).toEqual(["item-held", "not-running"]);

  // The watcher polls once an hour, so only the session's own signal can end this wait.
  const brief = mine.briefs().find((text) => text.includes(one.attempt));
  const agent = await session({ machine: cloud, origin: mine.origin }, brief);
  agent.work({ "total.txt": "6\n" });
  expect((await agent.handBack()).exitCode).toBe(0);
  expect((await waitFor(mine)).json.state).toBe("passed");
  await expect.poll(async () => (await theirs.abcd(["show", "iss-1", "--json"])).json.state).toBe("passed");
  expect(theirs.git("branch", "--list", "collect/*")).toBe("");
  expect(existsSync(join(second.home, "requests", one.attempt))).toBe(false);

  const connection = await Connection.connect({ address });
  onTestFinished(() => connection.close());
  const client = new Client({ connection, namespace: "abcd" });
  const query = "AbcdItem = 'iss-1' AND AbcdState = 'passed'";
  const { value: seen } = await client.workflow.list({ query })[Symbol.asyncIterator]().next();
  const [, origin, home] = seen.workflowId.split(/[@.]/);
  for (const request of [one.attempt, two.attempt]) {
    for (const from of ["check", "collect"]) {
      const options = handOffOptions({ home, origin, item: "iss-1", request, from }, new Date());
      expect((await client.workflow.execute(HAND_OFF, options)).reason.code).toBe("not-authorised");
    }
  }
  expect([mine.briefs().length, readFileSync(gateRuns, "utf8")]).toEqual([2, `${first.env.HOME}\n`]);
  await expect.poll(() => listed(theirs)).toEqual(["iss-1 passed person 1", both[1]]);
});
