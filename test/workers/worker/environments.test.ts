import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Environments } from "../../../workers/worker/environments.ts";
import { testMachine } from "../../support/scratch.ts";

async function agentAt(path) {
  const listen = 'require("net").createServer().listen(process.argv[1], () => console.log("up"))';
  const agent = spawn(process.execPath, ["-e", listen, path]);
  onTestFinished(() => void agent.kill("SIGKILL"));
  await once(agent.stdout, "data");
  return agent;
}

test("only a login socket that has died is replaced, and nothing else passes between shells", async () => {
  const { folder } = testMachine();
  const [old, work, newest] = ["old", "work", "newest"].map((name) => join(folder, name));
  const [oldAgent] = await Promise.all([old, work, newest].map(agentAt));
  const shells = {
    stale: { SSH_AUTH_SOCK: old, DBUS_SESSION_BUS_ADDRESS: `unix:path=${old}`, GH_TOKEN: "first" },
    live: { SSH_AUTH_SOCK: work },
    bare: { PATH: "/bin" },
    "/work": { SSH_AUTH_SOCK: work },
    "/other": { SSH_AUTH_SOCK: newest, DBUS_SESSION_BUS_ADDRESS: `unix:path=${newest}`, GH_TOKEN: "second", KEY: "k" },
    "/old terminal": { SSH_AUTH_SOCK: old },
  };
  const environments = new Environments();
  for (const [key, environment] of Object.entries(shells)) environments.keep({ keys: [key], environment });
  const of = (id, checkout = "/quiet") => environments.of({ kind: "send", id, checkout });
  expect(await of("stale")).toEqual(shells.stale);

  oldAgent.kill("SIGKILL");
  await once(oldAgent, "exit");
  expect(existsSync(old)).toBe(true);
  const mended = { SSH_AUTH_SOCK: newest, DBUS_SESSION_BUS_ADDRESS: `unix:path=${newest}`, GH_TOKEN: "first" };
  expect(await of("stale")).toEqual(mended);
  expect(await of("stale", "/work")).toEqual({ ...mended, SSH_AUTH_SOCK: work });
  expect([await of("live"), await of("bare")]).toEqual([shells.live, shells.bare]);
});
