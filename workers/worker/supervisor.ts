import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import { homePath } from "../../adapters/home/home.ts";
import { hasSchedules } from "../../adapters/home/schedules.ts";
import { syncedOrigins } from "../../adapters/sync/settings.ts";
import { endProcess } from "../../adapters/system/processes.ts";
import { inScope } from "../../adapters/system/scope.ts";
import { ATTRIBUTES } from "../../workflows/contract.ts";
import type { Target } from "../client/target.ts";
import { ensureServer } from "../server/embedded.ts";
import { addressOf, runningServer, withLifeCycleLock } from "../server/state.ts";

interface SupervisorOptions {
  readonly client: Client;
  readonly target: Target;
  readonly home: string;
  /** How long nothing may be open, scheduled or synced, and no verb heard from, before the worker gives up. */
  readonly idleAfterMs: number;
  /** By `performance.now()`, like every time here, so that a change of the clock neither ends nor keeps a worker. */
  readonly lastMessageAt: () => number;
  readonly stopping: AbortSignal;
}

const ROUND_MS = 2_000;
const COUNT_EVERY_MS = 60_000;
const GRACE_MS = 3_000;

/** Restarts an embedded server that dies. Returns once the worker has no more reason to run, saying why. */
export async function supervise({
  client,
  target,
  home,
  idleAfterMs,
  lastMessageAt,
  stopping,
}: SupervisorOptions): Promise<"idle" | "stopping" | "displaced"> {
  let server = await runningServer();
  let busyAt = performance.now();
  let countedAt = performance.now();
  for (;;) {
    await delay(ROUND_MS, undefined, { signal: stopping }).catch(() => {});
    if (stopping.aborted) return "stopping";
    if (!existsSync(homePath())) {
      if (server) await endProcess(server.process, GRACE_MS);
      return "displaced";
    }
    if (target.isEmbedded) {
      server = (await runningServer()) ?? (await restart(stopping)) ?? server;
      if (server && addressOf(server) !== target.address) return "displaced";
    }
    if (performance.now() - countedAt < Math.min(COUNT_EVERY_MS, idleAfterMs)) continue;
    countedAt = performance.now();
    const open = await client.workflow
      .count(`${ATTRIBUTES.home.name} = '${home}' AND ExecutionStatus = 'Running'`)
      .catch(() => undefined);
    if (open?.count !== 0 || (await hasSchedules()) || (await syncedOrigins()).length > 0) busyAt = performance.now();
    if (performance.now() - Math.max(busyAt, lastMessageAt()) >= idleAfterMs) return "idle";
  }
}

async function restart(stopping: AbortSignal): ReturnType<typeof runningServer> {
  // `server stop` holds the lock while it stops this worker, so the wait must give way to that.
  const waiting = { environment: process.env, signal: stopping };
  return inScope(waiting, () => withLifeCycleLock(() => ensureServer(() => {}))).catch(() => undefined);
}
