import { beforeAll, describe, expect, test } from "vitest";
import { fileMachine } from "../support/scratch.ts";
import { lostUsages, verbsOf } from "./help.ts";
import { lostFields } from "./json-fields.ts";
import { BUILD_TIMEOUT_MS, buildOf, RELEASES, TODAY } from "./releases.ts";
import { tour } from "./tour.ts";

/** The verbs that the tour leaves out. Their flags are compared all the same. */
const NOT_TOURED = {
  worker: "runs until it is stopped",
  demo: "is a hand-off of its own, whose row `wait` shows",
  "as-user": "passes on another program's output",
  hook: "answers git or an agent program, in their formats",
};

const machine = fileMachine();

describe.each(RELEASES)("today's build offers what $version did", (release) => {
  const [old, oldVerbs] = [{}, {}];
  beforeAll(async () => {
    Object.assign(old, await buildOf(release));
    const [cli, bundle] = await Promise.all([verbsOf(machine, old.cli), verbsOf(machine, old.bundle)]);
    Object.assign(oldVerbs, { cli, bundle });
  }, BUILD_TIMEOUT_MS);

  test.each(["cli", "bundle"])("every verb, flag, argument and choice in the help of its %s", async (program) => {
    // A help text that was misread would leave nothing to lose.
    const state = oldVerbs[program].get("hand-back").flags.find(({ name }) => name === "--state");
    expect(state).toEqual({ name: "--state", value: " <value>", choices: ["handed-back", "stopped"] });
    expect(lostUsages(oldVerbs[program], await verbsOf(machine, TODAY[program]))).toEqual([]);
  });

  test("every JSON field and exit code, on the same tour of its verbs", { timeout: 15 * 60_000 }, async () => {
    // Both must end, and stop their servers, before a failure of either ends the test.
    const tours = [tour(old), tour(TODAY)];
    await Promise.allSettled(tours);
    const [before, after] = await Promise.all(tours);
    expect(lostFields(before, after)).toEqual([]);

    const isToured = (name) => [...before.keys()].some((step) => `${step} `.includes(`: ${name} `));
    const leftOut = [...oldVerbs.cli].filter(([name, { hasVerbs }]) => !hasVerbs && !isToured(name));
    expect(new Set(leftOut.map(([name]) => name.split(" ")[0]))).toEqual(new Set(Object.keys(NOT_TOURED)));
  });
});
