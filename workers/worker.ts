import { existsSync } from "node:fs";
import { NativeConnection, Runtime, Worker, type WorkerOptions } from "@temporalio/worker";
import { drainActivities } from "../activities/drain/activities.ts";
import { handOffActivities } from "../activities/hand-off/activities.ts";
import { homeId, homePath } from "../activities/home/home.ts";
import { shipActivities } from "../activities/ship/activities.ts";
import { builtFile } from "../activities/system/installation.ts";
import { knowProcess } from "../activities/system/processes.ts";
import type { SendRequest } from "../domain/hand-off/request.ts";
import { preflightQueue, taskQueue } from "../workflows/contract.ts";
import { authorised } from "./authorised.ts";
import { clientOf } from "./connection.ts";
import { listenForVerbs } from "./control.ts";
import { Environments } from "./environments.ts";
import { keep } from "./keeper.ts";
import { buildId, nameOf } from "./life-cycle.ts";
import { openWorkerLog } from "./log.ts";
import { OwnWatchdog } from "./own-watchdog.ts";
import { stopServer } from "./server/embedded.ts";
import { withLifeCycleLock } from "./server/state.ts";
import type { Target } from "./target.ts";
import { Troubles } from "./troubles.ts";
import { UiFront } from "./ui-front.ts";
import type { Memory } from "./watchdog.ts";
import { Watcher } from "./watcher.ts";

export interface RunningWorker {
  readonly ended: Promise<void>;
}

const SHARED_OPTIONS = {
  // A cancellation reaches an activity only with a heartbeat.
  maxHeartbeatThrottleInterval: "2 seconds",
  // A workflow that was cached by a worker that died moves on after this long.
  stickyQueueScheduleToStartTimeout: "2 seconds",
  shutdownForceTime: "10 seconds",
} satisfies Partial<WorkerOptions>;

/**
 * Serves this home's task queues until it is signalled to stop, or has had nothing to do for `idleAfterMs`. A worker in
 * the background starts from a `memory`, and has a watchdog. In the foreground a person or a service manager is that.
 */
export async function startWorker(target: Target, idleAfterMs: number, memory?: Memory): Promise<RunningWorker> {
  const { logger: log, close: closeLog } = openWorkerLog();
  Runtime.install({
    logger: log,
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
  });
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopping.abort());

  const home = await homeId();
  const client = clientOf(target);
  const environments = new Environments();
  for (const greeting of memory?.greetings ?? []) environments.keep(greeting);
  if (memory?.restarts)
    log.warn("The last worker died, and its watchdog started this one", { attempt: memory.restarts });
  const troubles = new Troubles();
  const watcher = new Watcher(client, home, environments, troubles, log, stopping.signal);
  const byKind = { ...watched(watcher), drain: drainActivities, ship: shipActivities };
  const { preflight, ...activities } = authorised(byKind, home, environments, troubles);
  const connection = await NativeConnection.connect({ ...target.options, address: target.address });
  const common = { ...SHARED_OPTIONS, connection, namespace: target.namespace };
  const workers = await Promise.all([
    Worker.create({
      ...common,
      taskQueue: taskQueue(home),
      activities,
      workflowBundle: { codePath: builtFile("workflows.js") },
      maxCachedWorkflows: 100,
      maxConcurrentActivityTaskExecutions: 16,
    }),
    Worker.create({
      ...common,
      taskQueue: preflightQueue(taskQueue(home)),
      activities: { preflight },
      maxConcurrentActivityTaskExecutions: 1,
    }),
  ]);

  const watchdog = memory && new OwnWatchdog(environments, log, memory.restarts);
  await watchdog?.start();
  let greetedAt = performance.now();
  const identity = { process: await knowProcess(process.pid), build: await buildId(), target: nameOf(target) };
  const front = new UiFront();
  const socket = await listenForVerbs(async (greeting) => {
    if (greeting.troublesOf) return { ...identity, troubles: troubles.of(greeting.troublesOf) };
    if (environments.keep(greeting)) void watchdog?.tell({ greetings: [greeting] });
    greetedAt = performance.now();
    return greeting.uiPort ? { ...identity, frontPort: await front.serve(greeting.uiPort) } : identity;
  });
  const serving = Promise.all(workers.map((worker) => worker.run()));
  const shutDown = async (): Promise<void> => {
    socket.close();
    stopping.abort();
    for (const worker of workers) worker.shutdown();
    await serving.catch(() => {});
  };

  async function live(): Promise<void> {
    void watcher.rebuild();
    for (;;) {
      const why = await keep({
        client,
        target,
        home,
        idleAfterMs,
        lastGreetedAt: () => greetedAt,
        stopping: stopping.signal,
      });
      if (why !== "idle") {
        await (existsSync(homePath()) ? watchdog?.leave() : watchdog?.dismiss());
        return shutDown();
      }
      const hasStopped = await withLifeCycleLock(async () => {
        // A verb may have come while this waited for the lock.
        if (performance.now() - greetedAt < idleAfterMs) return false;
        await watchdog?.dismiss();
        await shutDown();
        if (target.isEmbedded) await stopServer();
        return true;
      });
      if (hasStopped) return;
    }
  }
  // A worker that fails by itself ends the process, and its watchdog starts another.
  return { ended: Promise.race([live(), serving.then(() => new Promise<never>(() => {}))]).finally(closeLog) };
}

/** A hand-off is watched from its launch until its wait is over. */
function watched(watcher: Watcher): typeof handOffActivities {
  const { launch, collect, release } = handOffActivities.send;
  const send = {
    ...handOffActivities.send,
    async launch(request: SendRequest): ReturnType<typeof launch> {
      const session = await launch(request);
      await watcher.add(request);
      return session;
    },
    collect(request: Parameters<typeof collect>[0]): ReturnType<typeof collect> {
      watcher.drop(request);
      return collect(request);
    },
    release(request: SendRequest): ReturnType<typeof release> {
      watcher.drop(request);
      return release(request);
    },
  };
  return { ...handOffActivities, send };
}
