import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import plist from "plist";
import { expect, onTestFinished, test } from "vitest";
import { isAlive, notifyAndWait, project, pushByHand, send } from "../support/hand-off.ts";
import { githubToken, noise } from "../support/leaks.ts";
import { cliPath, fileMachine, writeFiles } from "../support/scratch.ts";
import { projectRoot } from "../support/tools.ts";

const machine = fileMachine();
const server = async (...args) => (await machine.abcd(["server", ...args, "--json"])).json;
const handBack = (repository, total = 6) =>
  pushByHand(repository, (clone) => clone.work({ "total.txt": `${total}\n` }));

test("a new abcd replaces the worker of one whose files are gone, and a hand-off and a wait from before both finish", async () => {
  const old = join(machine.folder, "old install");
  cpSync(dirname(cliPath), join(old, "dist"), { recursive: true });
  writeFiles(old, { "dist/build-id": "older", "package.json": '{ "type": "module" }' });
  symlinkSync(join(projectRoot, "node_modules"), join(old, "node_modules"));
  const repository = await project(machine, { config: { poll: "300ms" } });
  const oldAbcd = (...args) => machine.run(["node", join(old, "dist/abcd.js"), ...args], { cwd: repository.root });
  expect((await oldAbcd("send", "iss-1")).exitCode).toBe(0);
  const waiting = oldAbcd("wait", "iss-1", "--json");
  await once(waiting.stderr, "data");
  const before = await server("status");

  rmSync(old, { recursive: true });
  const after = await server("start");
  expect([after.serverPid, isAlive(before.workerPid)]).toEqual([before.serverPid, false]);
  handBack(repository);
  expect(JSON.parse((await waiting).stdout).state).toBe("passed");
  expect([(await server("status")).workerPid, repository.briefs().length]).toEqual([after.workerPid, 1]);
});

test("secrets in the environment, a host's error and a gate's log reach no database, log, origin or brief", async () => {
  // One has a provider's format. The other is known only by its variable's name, which the running worker has not seen.
  const env = { SAMPLE: githubToken("planted"), DEPLOY_PASSWORD: `7${noise(13, "planted")}` };
  const repository = await project(machine, {
    launch:
      'test -z "$SAMPLE" || test -n "$WORKS" || { echo "host saw $SAMPLE $DEPLOY_PASSWORD" >&2; exit 5; }; echo id=s',
    config: { gates: [{ name: "loud", run: 'echo "gate saw $SAMPLE $DEPLOY_PASSWORD"; grep -q 5 total.txt' }] },
  });
  repository.write({ ".abcd/.work.local/settings.json": JSON.stringify({ gates: { variables: Object.keys(env) } }) });
  expect((await repository.abcd(["send", "iss-1", "--json"], { env })).json.reason.code).toBe("host-login-expired");
  const { attempt } = (await repository.abcd(["retry", "iss-1", "--json"], { env: { ...env, WORKS: "1" } })).json;
  handBack(repository);
  expect((await notifyAndWait(repository)).json.reason.code).toBe("gate-failed");
  expect((await repository.abcd(["retry", "iss-1"])).exitCode).toBe(0);
  await repository.abcd(["cancel", "iss-1"]);

  const allIn = (...path) =>
    readdirSync(join(machine.home, ...path), { withFileTypes: true })
      .flatMap((entry) => (entry.isFile() ? readFileSync(join(machine.home, ...path, entry.name), "latin1") : []))
      .join("");
  expect(allIn("requests", attempt, "gates")).toContain(`gate saw ${env.SAMPLE} ${env.DEPLOY_PASSWORD}`);
  const masked = "saw [removed: github-token] [removed: variable-value]";
  const places = [
    [allIn("server"), "gate-failed"],
    [allIn("logs"), "failed with exit code 1"],
    [repository.originGit("cat-file", "--batch-all-objects", "--batch"), "Mended the total."],
    [repository.briefs()[1], `host ${masked}`],
    [repository.briefs()[2], `gate ${masked}`],
  ];
  for (const [text, proof] of places)
    expect([proof, ...Object.values(env)].filter((words) => text.includes(words))).toEqual([proof]);
});

/** The command and variables of an installed service, as its service manager reads them. */
function readService(file) {
  const text = readFileSync(file, "utf8");
  if (file.endsWith(".plist")) {
    const { ProgramArguments: command, EnvironmentVariables: env } = plist.parse(text);
    return { command, env };
  }
  const words = (key) =>
    [...text.matchAll(new RegExp(`^${key}=(.*)`, "gm"))]
      .flatMap(([, line]) => line.match(/"(?:[^"\\]|\\.)*"/g))
      .map((word) => JSON.parse(word));
  return { command: words("ExecStart"), env: Object.fromEntries(words("Environment").map((w) => w.split(/=(.*)/, 2))) };
}

test("after a reboot the installed service alone finishes a hand-off, and the log tells of it", async () => {
  const repository = await project(machine);
  await send(repository);
  const env = { TEMPORAL_API_KEY: noise(20), TEMPORAL_TLS_CLIENT_KEY_DATA: noise(20), TEMPORAL_CONFIG_FILE: "t.toml" };
  const { file } = (await machine.abcd(["server", "install", "--json"], { env })).json;
  const link = join(dirname(file), "default.target.wants", file.split("/").at(-1));
  if (process.platform === "linux") expect(realpathSync(link)).toBe(file);
  const service = readService(file);
  expect(service.env).toEqual({
    PATH: machine.env.PATH,
    ABCD_HOME: machine.home,
    ABCD_TEMPORAL_BIN: machine.env.ABCD_TEMPORAL_BIN,
    TEMPORAL_CONFIG_FILE: join(machine.folder, "t.toml"),
  });

  const { workerPid, serverPid } = await server("status");
  for (const pid of [workerPid, serverPid]) process.kill(pid, "SIGKILL");
  await expect.poll(() => [workerPid, serverPid].some(isAlive)).toBe(false);
  handBack(repository);
  const unset = Object.fromEntries(Object.keys(machine.env).map((name) => [name, undefined]));
  const running = machine.run(service.command, { cwd: "/", env: { ...unset, HOME: machine.env.HOME, ...service.env } });
  onTestFinished(() => running.kill("SIGKILL"));
  const lastStep = async () => (await server("logs")).findLast(({ durationMs }) => durationMs !== undefined);
  await expect.poll(() => repository.git("branch", "--list", "collect/*"), { interval: 500 }).toContain("iss-1");
  await expect
    .poll(lastStep)
    .toMatchObject({ activityType: "tellPerson", workflowId: expect.stringMatching(/^iss-1@/) });
  expect((await repository.abcd(["show", "iss-1", "--json"])).json.state).toBe("passed");

  // A clean exit is what keeps the service manager from starting it again.
  await server("stop");
  expect((await running).exitCode).toBe(0);
  await server("uninstall");
  expect([existsSync(file), process.platform === "linux" ? readdirSync(dirname(link)) : []]).toEqual([false, []]);
});
