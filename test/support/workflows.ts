import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { ApplicationFailure } from "@temporalio/common";
import { TestWorkflowEnvironment } from "@temporalio/testing";
import { DefaultLogger, Runtime, Worker } from "@temporalio/worker";
import { afterAll, beforeAll, inject } from "vitest";
import { isTransient } from "../../domain/refusal.ts";
import { SEARCH_ATTRIBUTES } from "../../workers/server/namespace.ts";
import { ATTRIBUTES, evidenceQueue, preflightQueue, REFUSAL_FAILURE, taskQueue } from "../../workflows/contract.ts";
import { projectRoot } from "./tools.ts";

export const workflowBundle = { codePath: join(projectRoot, "dist/workflows.js") };
const startupTimeout = "90s";
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

export function failure(reason) {
  return ApplicationFailure.create({
    message: reason.message,
    type: REFUSAL_FAILURE,
    details: [reason],
    nonRetryable: !isTransient(reason),
  });
}

export function randomId() {
  return randomBytes(8).toString("hex");
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function deferred() {
  const settled = {};
  return Object.assign(settled, { promise: new Promise((resolve) => Object.assign(settled, { resolve })) });
}

export function quietRuntime() {
  Runtime.install({
    logger: new DefaultLogger("ERROR"),
    telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
  });
}

/**
 * A Temporal test server for one file: the time-skipping one, where durations are real, or else the ordinary one,
 * where `scale(duration, unit)` shrinks them so that `unit` lasts a second and a half.
 */
export function workflowServer({ isOrdinary = false } = {}) {
  const skipping = isOrdinary ? undefined : inject("timeSkippingServer");
  const server = {
    skipsTime: skipping !== undefined,
    scale: (durationMs, unitMs) => (skipping ? durationMs : Math.round((durationMs / unitMs) * 1500)),

    /** Runs `work` with a worker for a new home, whose activities are stand-ins. Gives `work` the home's id. */
    async withWorker(
      {
        preflight = async () => ({ receipt: "/receipt", notes: [] }),
        checkStack = async () => {},
        gatherEvidence,
        ...activities
      },
      work,
      home = randomId(),
    ) {
      const common = { connection: server.env.nativeConnection, maxHeartbeatThrottleInterval: 100 };
      // With no cache, every step replays the history so far, as a restarted worker would.
      const main = await Worker.create({
        ...common,
        taskQueue: taskQueue(home),
        workflowBundle,
        activities,
        maxCachedWorkflows: 0,
      });
      const gates = await Worker.create({
        ...common,
        taskQueue: preflightQueue(taskQueue(home)),
        activities: { preflight, checkStack },
      });
      const run = () => gates.runUntil(() => main.runUntil(() => work(home)));
      if (!gatherEvidence) return run();
      const queue = evidenceQueue(taskQueue(home));
      return (await Worker.create({ ...common, taskQueue: queue, activities: { gatherEvidence } })).runUntil(run);
    },
  };
  beforeAll(async () => {
    quietRuntime();
    server.env = skipping ? await startSkipping(skipping) : await startOrdinary();
  });
  afterAll(() => server.env?.teardown());
  return server;
}

async function startSkipping(path) {
  const env = await TestWorkflowEnvironment.createTimeSkipping({
    server: { executable: { type: "existing-path", path }, startupTimeout },
  });
  const searchAttributes = Object.fromEntries(SEARCH_ATTRIBUTES.map(({ name, type }) => [name, type.code]));
  await env.connection.operatorService.addSearchAttributes({ namespace: "default", searchAttributes });
  return env;
}

function startOrdinary() {
  const executable = { type: "existing-path", path: inject("quietTemporal") };
  const settings = [
    'history.timerProcessorMaxTimeShift="1ms"',
    "frontend.enableServerVersionCheck=false",
    'system.namespaceCacheRefreshInterval="100ms"',
  ];
  const searchAttributes = Object.values(ATTRIBUTES);
  return TestWorkflowEnvironment.createLocal({
    server: {
      executable,
      startupTimeout,
      searchAttributes,
      extraArgs: settings.flatMap((setting) => ["--dynamic-config-value", setting]),
    },
  });
}
