import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { notifyAndWait, project, send, session } from "../support/hand-off.ts";
import { fileMachine, testMachine } from "../support/scratch.ts";

const machine = fileMachine();
const HOUR_MS = 3_600_000;

function move(repository, key) {
  renameSync(repository[key], `${repository[key]}-moved`);
  repository[key] += "-moved";
  repository.git("remote", "set-url", "origin", repository.origin);
}

test.each([[["root"]], [["origin"]], [["root", "origin"]]])("a hand-off follows a move of its %s", async (keys) => {
  const repository = await project(machine);
  const { attempt } = await send(repository);
  for (const key of keys) move(repository, key);

  expect(await send(repository)).toMatchObject({ attempt, state: "working" });
  const agent = await session(repository);
  agent.work({ "total.txt": "6\n" });
  await agent.handBack();
  expect((await notifyAndWait(repository)).json).toMatchObject({ attempt, state: "passed" });
  expect(repository.briefs()).toHaveLength(1);
});

test("a running item is not launched again from a new clone under the new URL", async () => {
  const repository = await project(machine);
  await send(repository);
  move(repository, "origin");
  const second = machine.clone(repository.origin);
  await second.abcd(["reserve", "iss-1", "--take-over"]);

  expect((await second.abcd(["send", "iss-1", "--json"])).json.error.code).toBe("workflow-lost");
  expect(repository.briefs()).toHaveLength(1);
});

test("a running item is not launched again from another home of the same person", async () => {
  const repository = await project(machine);
  const env = { ABCD_HOLDER_ID: "me" };
  await repository.abcd(["send", "iss-1"], { env });
  const { json } = await testMachine().abcd(["send", "iss-1", "--json"], { cwd: repository.root, env });
  expect([json.error.code, repository.briefs().length]).toEqual(["sent-from-another-home", 1]);
});

test("a checkout that is pointed at another repository leaves its hand-offs behind", async () => {
  const [repository, other] = [await project(machine), await project(machine)];
  await send(repository);
  repository.git("remote", "set-url", "origin", other.origin);
  expect((await repository.abcd(["list", "--json"])).json).toEqual([]);
});

test("reserve never shortens the claim of a running item", async () => {
  const repository = await project(machine);
  await send(repository);
  const { expiresAt } = (await repository.abcd(["reserve", "iss-1", "--json"])).json;
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / HOUR_MS)).toBe(24);
});

test("a claim by a clock that is a year ahead lapses as any other does", async () => {
  const repository = await project(machine);
  const colleague = testMachine();
  const clock = (hours) => ({
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(shiftedClock(hours))}`,
  });
  await colleague.clone(repository.origin).abcd(["reserve", "iss-1"], { env: clock(365 * 24) });
  const reserve = (hours) => repository.abcd(["reserve", "iss-1", "--json"], { env: clock(hours) });

  expect((await reserve(0)).json.error.code).toBe("item-held");
  expect(await reserve(3)).toMatchObject({ exitCode: 0 });
});

function shiftedClock(hours) {
  const now = `(Real.now() + ${hours * HOUR_MS})`;
  return `const Real = Date; globalThis.Date = class extends Real { constructor(...args) { super(...(args.length ? args : [${now}])); } static now() { return ${now}; } };`;
}
