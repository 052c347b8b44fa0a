import { expect, test } from "vitest";
import { reasonFor } from "../../domain/refusal.ts";
import { LAND, landId, PUSHED_SIGNAL, STATUS_QUERY, taskQueue } from "../../workflows/contract.ts";
import { recordHistory } from "../support/histories.ts";
import { failure, randomId, workflowServer } from "../support/workflows.ts";

const server = workflowServer();
const ITEMS = ["iss-1", "iss-2", "iss-3"];
const refuses = (code) => async () => {
  throw failure(reasonFor(code, {}));
};

/** Runs one land, whose activities succeed unless `overrides` says otherwise. `atPush` is what the terminal does. */
async function landing(
  name,
  { delivery = "push", breaks = () => false, atPush = (handle) => handle.signal(PUSHED_SIGNAL), ...overrides } = {},
) {
  const input = { home: randomId(), origin: "origin", request: randomId() };
  const calls = [];
  const standIns = {
    planLand: async () => ({ items: ITEMS, delivery }),
    stackItems: async (_, items) => items,
    checkStack: async (_, items) => ({ hasPassed: !breaks(items), wasRun: true }),
    setAside: async () => {},
    refuseRedBase: refuses("land-base-red"),
    offerStack: async () => true,
    readStackPush: async () => "pushed",
    refuseBusyOrigin: refuses("land-origin-busy"),
    announceLanded: async () => {},
    openStackPull: async () => ({ number: 7, url: "https://forge.example/pull/7" }),
    ...overrides,
  };
  const activities = Object.fromEntries(
    Object.entries(standIns).map(([step, run]) => [
      step,
      (...args) => calls.push([step, ...args.slice(1)]) && run(...args),
    ]),
  );

  const progress = await server.withWorker(
    activities,
    async () => {
      const handle = await server.env.client.workflow.start(LAND, {
        workflowId: landId(input),
        taskQueue: taskQueue(input.home),
        args: [input],
      });
      for (let pushedIn = 0; ; ) {
        const now = {};
        const isDue = ({ state, round }) =>
          ["ready", "pushed", "opened", "nothing"].includes(state) || (state === "pushing" && round > pushedIn);
        await expect.poll(async () => isDue(Object.assign(now, await handle.query(STATUS_QUERY)))).toBe(true);
        if (now.state !== "pushing") break;
        pushedIn = now.round;
        if ((await atPush(handle)) === "left") break;
      }
      const result = await handle.result();
      await recordHistory(`land-${name}`, handle);
      return result;
    },
    input.home,
  );
  return { ...progress, calls: (step) => calls.flatMap(([called, ...args]) => (called === step ? [args] : [])) };
}

test("a culprit is set aside with its partner, and the rest are pushed", async () => {
  const { state, calls } = await landing("pushed", {
    breaks: (items) => items.includes("iss-1") && items.includes("iss-3"),
  });
  expect([state, calls("setAside"), calls("stackItems").at(-1)]).toEqual([
    "pushed",
    [["iss-3", ["iss-1"]]],
    [["iss-1", "iss-2"]],
  ]);
  expect(calls("announceLanded")).toHaveLength(1);
});

test("a red base offers nothing", async () => {
  const { state, reason, calls } = await landing("red-base", { breaks: () => true });
  expect([state, reason.code, calls("offerStack"), calls("setAside")]).toEqual(["nothing", "land-base-red", [], []]);
});

test("an origin that keeps moving ends it after four rounds", async () => {
  const { state, reason, calls } = await landing("busy", { readStackPush: async () => "moved" });
  expect([state, reason.code, calls("planLand").length]).toEqual(["ready", "land-origin-busy", 4]);
});

test("a pull request is opened after the push", async () => {
  expect(await landing("opened", { delivery: "pull-request" })).toMatchObject({ state: "opened", pull: { number: 7 } });
});

test.each([
  ["pushed", { state: "pushed", reason: null }],
  [null, { state: "ready", reason: { code: "land-ended" } }],
])("a land that is cancelled while it waits goes by origin, which says %s", async (answer, ending) => {
  const cancel = (handle) => handle.cancel();
  expect(
    await landing(`cancelled-${answer ?? "unpushed"}`, { atPush: cancel, readStackPush: async () => answer }),
  ).toMatchObject(ending);
});

test.runIf(server.skipsTime)("with no push within an hour, the stack stays on its branch", async () => {
  const result = await landing("not-pushed", { atPush: () => "left", readStackPush: async () => null });
  expect(result).toMatchObject({ state: "ready", reason: { code: "land-not-pushed" } });
});
