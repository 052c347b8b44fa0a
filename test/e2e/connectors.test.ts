import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { issuePath, issueText, project, send } from "../support/hand-off.ts";
import { CREATED, installClaude, personal, routineServer, TOKEN } from "../support/hosts.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();

test("exporting a key, or installing a tool, and sending again works with the same worker", async () => {
  const config = { connectors: { claude: { kind: "claude" } } };
  const repository = await project(machine, { config, files: { [issuePath("iss-2")]: issueText("iss-2") } });
  const routine = await routineServer();
  const workerPid = async () => (await repository.abcd(["server", "status", "--json"])).json.workerPid;

  personal(repository, routine.keys);
  const withoutKey = await repository.abcd(["send", "iss-1", "--json"]);
  expect(withoutKey).toMatchObject({ exitCode: 4, json: { state: "refused", reason: { code: "host-token-missing" } } });
  const worker = await workerPid();
  expect(worker).toBeGreaterThan(0);
  const withKey = await repository.abcd(["send", "iss-1", "--json"], { env: { ROUTINE_TOKEN: TOKEN } });
  expect(withKey).toMatchObject({ exitCode: 0, json: { state: "working", session: { id: "session_01A" } } });
  expect(routine.requests).toMatchObject([{ headers: { authorization: `Bearer ${TOKEN}` } }]);

  personal(repository, { route: "cloud" });
  // A PATH of its own, so that no copy of the tool on this computer can be found.
  const bare = join(machine.folder, "bare");
  mkdirSync(bare);
  for (const name of ["git", "unshare", "ps"]) {
    const program = which.sync(name, { nothrow: true });
    if (program) symlinkSync(program, join(bare, name));
  }
  const withoutTool = await repository.abcd(["send", "iss-2", "--json"], { env: { PATH: bare } });
  expect(withoutTool.json).toMatchObject({ reason: { code: "host-tool-missing" } });
  installClaude(machine, { launch: CREATED.cloud });
  expect(await send(repository, "iss-2")).toMatchObject({
    state: "working",
    notes: [expect.stringContaining("host picks the environment")],
  });

  expect(await workerPid()).toBe(worker);
  expect(await machine.run(["grep", "-rlF", "-D", "skip", TOKEN, machine.folder])).toMatchObject({
    exitCode: 1,
    stdout: "",
  });
});
