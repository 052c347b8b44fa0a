import { existsSync } from "node:fs";
import { NativeConnection, Runtime, Worker, type WorkerOptions } from "@temporalio/worker";
import { drainActivities } from "../../activities/drain/activities.ts";
import { scheduleActivities } from "../../activities/drain/schedule.ts";
import { evidenceActivities } from "../../activities/evidence/activities.ts";
import { handOffActivities } from "../../activities/hand-off/activities.ts";
import { landActivities } from "../../activities/land/activities.ts";
import { shipActivities } from "../../activities/ship/activities.ts";
import { useGitRunner } from "../../adapters/git/runner.ts";
import { homeId, homePath } from "../../adapters/home/home.ts";
import { builtFile } from "../../adapters/system/files.ts";
import { knowProcess } from "../../adapters/system/processes.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import { asRefusal } from "../../domain/refusal.ts";
import { evidenceQueue, preflightQueue, taskQueue } from "../../workflows/contract.ts";
import { makeCall } from "../client/calls.ts";
import { clientOf, withRefusals } from "../client/connection.ts";
import type { Target } from "../client/target.ts";
import { listenForVerbs, type TemporalCall, type WorkerIdentity } from "../control-socket.ts";
import { buildId, nameOf } from "../life-cycle/life-cycle.ts";
import type { WorkerMemory } from "../life-cycle/watchdog.ts";
import { stopServer, withLifeCycleLock } from "../server/state.ts";
import { authorised } from "./authorised.ts";
import { Environments } from "./environments.ts";
import { openWorkerLog } from "./log.ts";
import { OngoingFailures } from "./ongoing-failures.ts";
import { OwnWatchdog } from "./own-watchdog.ts";
import { supervise } from "./supervisor.ts";
import { keepSyncing } from "./sync-loop.ts";
import { UiFront } from "./ui-front.ts";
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
export async function startWorker(target: Target, idleAfterMs: number, memory?: WorkerMemory): Promise<RunningWorker> {
  const { logger: log, close: closeLog } = openWorkerLog();
  Runtime.install({
    logger: log,
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
  });
  useGitRunner();
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopping.abort());

  const home = await homeId();
  const client = clientOf(target);
  const environments = new Environments();
  for (const message of memory?.messages ?? []) environments.keep(message);
  if (memory?.restarts)
    log.warn("The last worker died, and its watchdog started this one", { attempt: memory.restarts });
  const ongoing = new OngoingFailures();
  const watcher = new Watcher(client, home, environments, ongoing, log, stopping.signal);
  const byKind = {
    ...watched(watcher),
    drain: drainActivities,
    schedule: scheduleActivities,
    ship: shipActivities,
    land: landActivities,
    evidence: evidenceActivities,
  };
  const { preflight, checkStack, gatherEvidence, ...activities } = authorised(byKind, home, environments, ongoing);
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
      activities: { preflight, checkStack },
      maxConcurrentActivityTaskExecutions: 1,
    }),
    Worker.create({
      ...common,
      taskQueue: evidenceQueue(taskQueue(home)),
      activities: { gatherEvidence },
      maxConcurrentActivityTaskExecutions: 1,
    }),
  ]);

  const watchdog = memory && new OwnWatchdog(environments, log, memory.restarts);
  await watchdog?.start();
  let lastVerbAt = performance.now();
  const identity = { process: await knowProcess(process.pid), build: await buildId(), target: nameOf(target) };
  const front = new UiFront();
  async function answerCall(call: TemporalCall): Promise<WorkerIdentity["answer"]> {
    if (call.build !== identity.build || call.target !== identity.target) return undefined;
    try {
      return { result: await withRefusals(target, client, () => makeCall(client, call)) };
    } catch (error) {
      const { reason, detail } = asRefusal(error);
      return { reason, detail };
    }
  }
  const socket = await listenForVerbs(async (message) => {
    if (message.failuresOf) return { ...identity, ongoing: ongoing.of(message.failuresOf) };
    if (message.call) return { ...identity, answer: await answerCall(message.call) };
    if (environments.keep(message)) void watchdog?.tell({ messages: [message] });
    lastVerbAt = performance.now();
    return message.uiPort ? { ...identity, frontPort: await front.serve(message.uiPort) } : identity;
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
    void keepSyncing(client, home, environments, log, stopping.signal);
    const lastMessageAt = (): number => lastVerbAt;
    for (;;) {
      const why = await supervise({ client, target, home, idleAfterMs, lastMessageAt, stopping: stopping.signal });
      if (why !== "idle") {
        await (existsSync(homePath()) ? watchdog?.leave() : watchdog?.dismiss());
        return shutDown();
      }
      const hasStopped = await withLifeCycleLock(async () => {
        // A verb may have come while this waited for the lock.
        if (performance.now() - lastVerbAt < idleAfterMs) return false;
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
