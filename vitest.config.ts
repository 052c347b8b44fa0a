import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** An end-to-end test starts dozens of programs. `npm test` has those of the main job, and `npm run test:e2e` the rest. */
const MAIN_JOB = ["hand-off", "refusals", "preflight", "github", "demo"];
const mainJob = MAIN_JOB.map((name) => `test/e2e/${name}.test.ts`);

/** Vitest starts the largest files first. These take minutes whatever their size, and would leave a core idle at the end. */
const STARTS_FIRST = /test\/(upgrade|faults)\//;

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (STARTS_FIRST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    ...{
      quick: { include: ["test/*.test.ts", "test/!(e2e|upgrade)/**/*.test.ts", ...mainJob] },
      rest: { include: ["test/{e2e,upgrade}/*.test.ts"], exclude: mainJob },
      upgrade: { include: ["test/upgrade/*.test.ts"] },
    }[mode],
    // A run that passes prints its summary, and nothing else.
    reporters: ["minimal"],
    globalSetup: ["test/support/global-setup.ts"],
    // End-to-end tests mostly wait on other processes, so more workers than cores pays.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    testTimeout: 300_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
}));
