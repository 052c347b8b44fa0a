import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { describe, test } from "vitest";
import { isOpenState } from "../../domain/hand-off/states.ts";
import { isAlive } from "../support/hand-off.ts";
import { FAULTS } from "./faults.ts";
import { Injector } from "./injector.ts";
import { PATIENTLY, Person } from "./person.ts";
import { describePlan, planOf, pointsOf } from "./plan.ts";
import { STORIES } from "./stories.ts";
import { World } from "./world.ts";

// `npm test` runs a quick slice. `npm run faults` runs the whole, and `ABCD_FAULT_SEEDS=17,40 npm run faults` replays seeds.
const chosen = process.env.ABCD_FAULT_SEEDS;
const WHOLE_SEEDS = 132;
const LONGEST_RUN_MS = 20 * 60_000;

const all = Array.from({ length: WHOLE_SEEDS }, (_, seed) => planOf(seed));
const isQuick = ({ faults }) => faults.every(({ kind }) => !FAULTS[kind].isSlow && !FAULTS[kind].needsMount);
const plans = !chosen
  ? all.filter(isQuick).slice(0, 2)
  : chosen === "all"
    ? all
    : chosen.split(",").map(Number).map(planOf);
const injected = [];

async function runningWorkflows(world) {
  const { json } = await world.abcd("server", "start");
  const connection = Connection.lazy({ address: json?.address });
  const counting = new Client({ connection }).workflow.count("ExecutionStatus = 'Running'");
  return (await counting.finally(() => connection.close())).count;
}

async function checkPromises(world, injector, person, expect) {
  const { story, items, elsewhere } = world;
  await expect
    .poll(async () => injector.isCalm && runningWorkflows(world), {
      ...PATIENTLY,
      interval: 2000,
      message: "open workflows",
    })
    .toBe(0);
  injector.disarm();
  await expect.poll(() => injector.isCalm, PATIENTLY).toBe(true);
  const { json: rows } = await person.start("list");
  expect(
    rows.filter(({ state }) => isOpenState(state)),
    "hand-offs without an end state",
  ).toEqual([]);

  const launches = world.launches();
  expect(new Set(launches.map(({ attempt }) => attempt)).size, "attempts launched twice").toBe(launches.length);
  for (const item of items)
    expect(launches.filter((launch) => launch.item === item).length, `launches of ${item}`).toBeLessThanOrEqual(
      story.launchesEach ?? 1,
    );

  await releaseUnwatched(world, injector, person);
  const reservations = elsewhere.originGit("for-each-ref", "--format=%(subject)", "refs/heads/abcd-reserved/");
  expect(
    reservations.split("\n").filter((subject) => subject.startsWith("abcd reservation:")),
    "leaked reservations",
  ).toEqual([]);

  const kept = [
    elsewhere.originGit("rev-list", "--all"),
    world.checkout.git("rev-list", "--glob=refs/abcd", "--branches"),
  ].join();
  expect(
    world.handedBack.filter(({ commit }) => !kept.includes(commit)),
    "lost commits",
  ).toEqual([]);
  checkDefaultBranch(world, expect);
  expect(world.checkout.git("rev-list", "trunk"), "the person's unpushed commit").toContain(world.unpushed);
  await checkWorkComesBack(world, injector, person, rows, expect);

  await person.start("server", "stop");
  await expect
    .poll(
      () =>
        world
          .processes()
          .map(({ command }) => command)
          .join("\n"),
      { message: "leaked processes" },
    )
    .toBe("");
  expect(isAlive(world.bystander.pid), "the process that a stale pid file named").toBe(true);
}

/** A session may outlive its checkout, so abcd keeps that item reserved on purpose. The person must be able to free it. */
async function releaseUnwatched(world, injector, person) {
  if (!injector.injected.some(({ kind }) => kind === "delete-checkout")) return;
  for (const { item, attempt } of world.launches()) {
    if (existsSync(join(world.machine.home, "requests", attempt, "report.json"))) continue;
    const last = world.elsewhere.originGit("log", "-1", "--format=%s", `abcd-reserved/${item}`);
    if (last.startsWith("abcd reservation:")) await person.start("release", item, "--take-over");
  }
}

function checkDefaultBranch({ elsewhere, othersOnTrunk, passes }, expect) {
  const passed = readFileSync(passes, "utf8").split("\n");
  const moves = elsewhere.originGit("log", "--walk-reflogs", "--format=%H %T", "trunk").split("\n").filter(Boolean);
  expect(
    moves
      .map((line) => line.split(" "))
      .filter(([tip, tree]) => !othersOnTrunk.includes(tip) && !passed.includes(tree)),
    "moves of the default branch to a tree that did not pass",
  ).toEqual([]);
  const changed = elsewhere.originGit("log", "--format=%s", "--name-only", "trunk");
  const landed = changed.match(/^(The work of|A fix of my own).*/gm) ?? [];
  expect(landed, "work that landed twice").toEqual([...new Set(landed)]);
  expect(changed, "the default branch").not.toMatch(/cloud-reports|unpushed/);
}

/** Work that a fault held up passes with one `collect`, unless someone has tampered with its branch. */
async function checkWorkComesBack(world, injector, person, rows, expect) {
  const isTampered = injector.injected.some(({ kind }) => /^(delete|rewrite|push-to)-branch$/.test(kind));
  for (const item of world.items) {
    const last = world.handedBack.findLast((each) => each.item === item);
    let row = rows.find((each) => each.item === item);
    if (row?.reason && row.reason.code !== world.story.endsWith) person.requireCause(row.reason.code);
    const isBroken = world.story.breaksFirst && world.handedBack.length === 1;
    if (!last || isBroken || row?.state === "landed" || (isTampered && row?.state !== "passed")) continue;
    if (row.state !== "passed" || !world.checkout.git("branch", "--list", `collect/${item}`))
      row = (await person.start("collect", item, ...(world.story.collectFlags ?? []))).json;
    expect(row.state, `${item} after the faults`).toBe("passed");
    expect(world.checkout.git("show", `collect/${item}:work-${item}.txt`)).toBe(last.attempt);
    const files = world.checkout.git("ls-tree", "-r", "--name-only", `collect/${item}`);
    expect(files).not.toContain("cloud-reports");
    expect(row.notes.join().includes("after its report"), "a note on the commit after the report").toBe(
      files.includes("intruder") && !world.story.writesNoReport,
    );
  }
}

describe.runIf(process.platform === "linux")("with faults injected", () => {
  test.concurrent.for(plans.map((plan) => [describePlan(plan), plan]))(
    "%s",
    { timeout: LONGEST_RUN_MS },
    async ([, plan], { expect }) => {
      const story = STORIES[plan.story];
      const world = await World.start(
        plan,
        story,
        plan.faults.some(({ kind }) => FAULTS[kind].needsMount),
      );
      const injector = new Injector(world, plan.faults);
      const person = new Person(world, injector, expect);
      const live = async () => {
        await story.tell(person, world.items, world);
        await story.check?.(world, expect, injector.injected);
        await checkPromises(world, injector, person, expect);
      };
      try {
        await Promise.race([injector.run(), live()]);
        expect(injector.injected.length).toBeGreaterThan(0);
      } catch (error) {
        const log = await world.machine.abcd(["server", "logs", "--lines", "500"]);
        const troubles = log.stdout.split("\n").filter((line) => !line.includes("  info  "));
        console.error(
          [describePlan({ ...plan, faults: injector.injected }), ...person.transcript, ...troubles.slice(-30)].join(
            "\n",
          ),
        );
        throw error;
      } finally {
        injector.stop();
        injected.push(...injector.injected);
        await world.dispose();
      }
    },
  );

  test.runIf(chosen === "all")(
    "at least 800 were injected: of every kind, and before, during and after every activity",
    ({ expect }) => {
      console.log(`${injected.length} faults were injected in ${plans.length} runs.`);
      expect(injected.length).toBeGreaterThanOrEqual(800);
      expect(Object.keys(FAULTS).filter((kind) => !injected.some((fault) => fault.kind === kind))).toEqual([]);
      const wasHit = (point) =>
        injected.some(({ phase, activity }) => phase === point.phase && activity === point.activity);
      expect(
        Object.values(STORIES)
          .flatMap(({ steps }) => pointsOf(steps))
          .filter((point) => !wasHit(point)),
      ).toEqual([]);
    },
  );
});
