import { Context } from "@temporalio/activity";
import { expect, test, vi } from "vitest";
import { reasonFor } from "../../domain/refusal.ts";
import { lookEveryMs } from "../../domain/ship/progress.ts";
import { PUSHED_SIGNAL, SHIP, STATUS_QUERY, shipOptions } from "../../workflows/contract.ts";
import { recordHistory } from "../support/histories.ts";
import { failure, HOUR, MINUTE, randomId, workflowServer } from "../support/workflows.ts";

const server = workflowServer();
const minutes = (count) => server.scale(count * MINUTE, 2 * MINUTE);
const now = () => server.env.currentTimeMs();

const PULL = { number: 7, url: "https://forge.example/pull/7", isDraft: true };
const SILENT = { result: "waiting", why: "no review came from it" };
const said = (result) => ({ result, why: null });
const bot = (name, deadline = 10) => ({
  name,
  deadlineMs: minutes(deadline),
  lookEveryMs: minutes(lookEveryMs(deadline * MINUTE) / MINUTE),
});
const refuses = (code) => async () => {
  throw failure(reasonFor(code, {}));
};

async function untilCancelled() {
  const beat = setInterval(() => Context.current().heartbeat(), 50);
  await Context.current().cancelled.finally(() => clearInterval(beat));
}

/** One ship, whose activities succeed unless `overrides` says otherwise. A bot answers `look(ms since the push, name)`. */
function aShip({ plan, look = () => SILENT, ...overrides } = {}) {
  const input = { home: randomId(), origin: "origin", request: randomId(), item: "iss-1" };
  const it = { calls: [], looks: [] };
  const standIns = {
    checkShip: async () => ({ bots: [], reviewers: [], pushesEarly: true, pushDeadlineMs: minutes(1), ...plan }),
    reserve: async () => 24 * HOUR,
    async readPush() {
      it.pushedAt = await now();
      return new Date(it.pushedAt).toISOString();
    },
    openPull: async () => PULL,
    askBot: async () => {},
    async readBot(_request, name) {
      it.looks.push({ name, afterMs: (await now()) - it.pushedAt });
      return look(it.looks.at(-1).afterMs, name);
    },
    review: async () => said("clean"),
    markPullReady: async () => ({ ...PULL, isDraft: false }),
    explainStop: async () => {},
    release: async () => {},
    ...overrides,
  };
  const activities = Object.fromEntries(
    Object.entries(standIns).map(([name, run]) => [name, (...args) => it.calls.push(name) && run(...args)]),
  );
  return Object.assign(it, {
    steps: () => it.calls.filter((name) => name !== "readBot"),
    withWorker: (work) => server.withWorker(activities, work, input.home),
    async start({ pushes = true } = {}) {
      it.handle = await server.env.client.workflow.start(SHIP, shipOptions(input));
      if (pushes) await it.handle.signal(PUSHED_SIGNAL);
    },
    async end(history) {
      const result = await it.handle.result();
      if (history) await recordHistory(history, it.handle);
      return result;
    },
    run: (history, options) => it.withWorker(() => it.start(options).then(() => it.end(history))),
  });
}

const results = ({ reviews }) => Object.fromEntries(reviews.map(({ name, result }) => [name, result]));

test("a review at minute 3 ends the wait, and the pull request is marked ready", async () => {
  const ship = aShip({
    plan: { bots: [bot("greptile")], reviewers: ["second"] },
    look: (afterMs) => (afterMs < minutes(3) ? SILENT : said("advisory")),
  });
  const result = await ship.run("ship-ready");
  expect(result).toMatchObject({ state: "ready", reason: null, pull: { number: 7, isDraft: false } });
  expect(results(result)).toEqual({ greptile: "advisory", second: "clean" });
  expect(ship.looks.filter(({ afterMs }) => afterMs >= minutes(3))).toEqual([ship.looks.at(-1)]);
  expect(ship.steps().slice(0, 4)).toEqual(["checkShip", "reserve", "readPush", "openPull"]);
  expect(ship.steps().slice(4, 6).sort()).toEqual(["askBot", "review"]);
  expect(ship.steps().slice(6)).toEqual(["markPullReady", "release"]);
});

test("silence ends at minute 10 as not reviewed; a restart neither resets the clock nor asks again", async () => {
  const ship = aShip({ plan: { bots: [bot("greptile")] } });
  const standing = async () => (await ship.handle.query(STATUS_QUERY)).reviews[0];
  await ship.withWorker(async () => {
    await ship.start();
    await expect.poll(standing).toMatchObject(SILENT);
    await server.env.sleep(minutes(4));
  });
  const looksBefore = ship.looks.length;
  const result = await ship.withWorker(() => ship.end("ship-not-reviewed"));
  const deadline = new Date(ship.pushedAt + minutes(10)).toISOString();
  expect(result).toMatchObject({ state: "ready", reviews: [{ result: "not-reviewed", why: SILENT.why, deadline }] });
  expect([looksBefore > 0, ship.looks.length > looksBefore]).toEqual([true, true]);
  // Twenty looks half a minute apart at most, and one more once the deadline has passed.
  expect(ship.looks.length).toBeLessThanOrEqual(21);
  expect(ship.looks.at(-1).afterMs).toBeGreaterThanOrEqual(minutes(10));
  expect(ship.calls.filter((name) => name === "askBot")).toHaveLength(1);
});

test("each bot has its own deadline, the last look counts, and a look that fails is not the end", async () => {
  let hasFailed = false;
  const ship = aShip({
    plan: { bots: [bot("greptile", 1), bot("coderabbit", 2)], staysDraft: true },
    look(afterMs, name) {
      if (!hasFailed) {
        hasFailed = true;
        throw failure(reasonFor("forge-unreachable", {}));
      }
      return name === "coderabbit" && afterMs >= minutes(2) ? said("clean") : SILENT;
    },
  });
  const result = await ship.run("ship-draft");
  expect([result.state, results(result)]).toEqual(["draft", { greptile: "not-reviewed", coderabbit: "clean" }]);
  expect(ship.calls).not.toContain("markPullReady");
});

test("with no early push, a blocking reviewer keeps the work on this computer", async () => {
  const ship = aShip({ plan: { reviewers: ["second"], pushesEarly: false }, review: async () => said("blocking") });
  expect(await ship.run("ship-blocked")).toMatchObject({ state: "blocked", pull: null });
  expect(ship.calls).toEqual(["checkShip", "reserve", "review", "explainStop", "release"]);
});

test("a terminal that never pushes ends the ship at its deadline, after one look", async () => {
  const ship = aShip({ readPush: async () => null });
  expect((await ship.run("ship-not-pushed", { pushes: false })).reason.code).toBe("ship-not-pushed");
  expect(ship.calls).toEqual(["checkShip", "reserve", "readPush", "release"]);
});

test("a refusal during the wait ends the reviewer that is running, says why once, and releases", async () => {
  const ship = aShip({
    plan: { bots: [bot("greptile")], reviewers: ["second"] },
    review: untilCancelled,
    askBot: () => vi.waitUntil(() => ship.calls.includes("review"), 60_000).then(refuses("forge-login")),
  });
  const result = await ship.run("ship-stopped");
  expect(result).toMatchObject({ state: "stopped", reason: { code: "forge-login" }, pull: PULL });
  expect(results(result)).toEqual({ greptile: "not-reviewed", second: "not-reviewed" });
  expect(ship.calls.slice(6)).toEqual(["explainStop", "release"]);
});

test("a cancel during the wait leaves the draft, and releases though the comment fails", async () => {
  const ship = aShip({ plan: { bots: [bot("greptile", 60)] }, explainStop: refuses("forge-login") });
  const result = await ship.withWorker(async () => {
    await ship.start();
    await expect.poll(() => ship.looks.length).toBeGreaterThan(0);
    await ship.handle.cancel();
    return ship.end("ship-cancelled");
  });
  expect(result).toMatchObject({ state: "cancelled", pull: PULL, notes: [expect.stringContaining("told why")] });
  expect(ship.steps().slice(-3)).toEqual(["askBot", "explainStop", "release"]);
});
