import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openWorkerLog } from "../../../workers/worker/log.ts";
import { githubToken } from "../../support/leaks.ts";
import { testMachine, writeFiles } from "../../support/scratch.ts";

const line = (message) => `${JSON.stringify({ time: "2026-01-01T00:00:00.000Z", level: "info", message })}\n`;

async function logged(machine, files, write) {
  vi.stubEnv("ABCD_HOME", machine.home);
  onTestFinished(() => vi.unstubAllEnvs());
  writeFiles(join(machine.home, "logs"), files);
  const { logger, close } = openWorkerLog();
  write(logger);
  await close();
  return (await machine.abcd(["server", "logs", "--json"])).json.map(({ message }) => message);
}

test("a full log is rotated, the oldest file goes, and server logs reads across them in order", async () => {
  const machine = testMachine();
  const files = {
    "worker.jsonl": line("full").padEnd(5 * 1024 ** 2 - 10, " "),
    ...Object.fromEntries([1, 2, 3].map((age) => [`worker.jsonl.${age}`, line(`age ${age}`)])),
  };
  const messages = await logged(machine, files, (log) => log.info("fills it"));
  expect(messages).toEqual(["age 2", "age 1", "full", "fills it"]);
  expect(await logged(machine, {}, (log) => log.info("new"))).toEqual([...messages, "new"]);
  const current = join(machine.home, "logs/worker.jsonl");
  expect(readdirSync(join(machine.home, "logs"))).toHaveLength(4);
  expect([JSON.parse(readFileSync(current, "utf8")).message, statSync(current).mode & 0o777]).toEqual(["new", 0o600]);
  expect((await machine.abcd(["server", "logs", "--lines", "2"])).stdout).toMatch(
    /^\S+ +info +fills it\n.*new\nThe files/,
  );
});

test("half a line costs no other, and a line holds no secret and no field that abcd does not name", async () => {
  const machine = testMachine();
  const messages = await logged(machine, { "worker.jsonl": line("whole") + line("cut short").slice(0, 50) }, (log) =>
    log.warn('after {"time": a crash', { error: new Error(`refused ${githubToken()}`), taskToken: "private" }),
  );
  expect(messages).toEqual(["whole", 'after {"time": a crash']);
  const text = readFileSync(join(machine.home, "logs/worker.jsonl"), "utf8");
  expect(text).toContain("refused [removed: github-token]");
  expect(text).not.toContain("private");
});
