import { expect, test } from "vitest";
import { backlog, drain, INSTANT_SESSION, launched, results, temporalOf } from "../support/drain.ts";
import { drainRule, issue } from "../support/records.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();

async function onlySchedule({ schedule }) {
  const first = async () => (await schedule.list()[Symbol.asyncIterator]().next()).value;
  await expect.poll(first).toBeDefined();
  return schedule.getHandle((await first()).scheduleId);
}

test("a schedule is shown, starts nothing out of its time, and launches under the rule of the day", async () => {
  const launch = `test "$HOST_KEY" || exit 4; ${INSTANT_SESSION}`;
  const repository = await backlog(machine, [issue(2, { severity: "major" })], { launch });
  const env = { TZ: "Australia/Darwin", HOST_KEY: "k" };
  const schedule = (...words) => repository.abcd(["drain", "--json", "--max", "1", "--schedule", ...words], { env });
  expect((await schedule("soon")).json.error.code).toBe("usage");

  const { json } = await schedule("15 3 29 2 *");
  const client = await temporalOf(machine);
  const handle = await onlySchedule(client);
  const { info, policies } = await handle.describe();
  expect(json.schedule).toMatchObject({ timeZone: "Australia/Darwin", worker: "running", problem: null });
  expect(json.schedule.next.map((time) => new Date(time))).toEqual(info.nextActionTimes.slice(0, 3));
  expect(policies).toMatchObject({ overlap: "SKIP", catchupWindow: 12 * 3_600_000 });
  for (const words of [["drain", "status"], ["away", "--until", "8h"], ["doctor"]])
    expect((await repository.abcd(words)).stdout).toMatch(/Scheduled for "15 3 29 2 \*"[\s\S]*A worker is running/);

  await handle.trigger();
  const lastRun = async () => (await handle.describe()).info.recentActions.at(-1)?.action.workflow;
  await expect.poll(lastRun).toBeDefined();
  await client.workflow.getHandle((await lastRun()).workflowId).result();
  expect((await drain(repository, "status")).json.state).toBe("scheduled");

  await machine.abcd(["server", "stop"]);
  const { checks } = (await repository.abcd(["doctor", "--json"])).json;
  expect(checks.find(({ name }) => name === "schedule")).toMatchObject({
    status: "warn",
    detail: expect.stringContaining("No worker"),
  });

  await schedule("* * * * *");
  repository.publish(drainRule((text) => text.replace("minor]", "minor, major]")));
  await expect.poll(() => launched(repository), { timeout: 200_000 }).toEqual(["iss-2"]);
  expect((await drain(repository, "unschedule")).exitCode).toBe(0);
  const ended = await drain(repository, "status", "--wait");
  expect([results(ended)["iss-2"], ended.json.schedule]).toEqual(["passed", null]);
  expect((await drain(repository, "unschedule")).json.error.code).toBe("no-schedule");
});
