import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import type { Logger } from "@temporalio/worker";
import { localPath } from "../../adapters/git/checkout.ts";
import { homePath } from "../../adapters/home/home.ts";
import {
  NOTED_COPIES,
  notedWorkingCopies,
  readLastSync,
  readSyncSettings,
  syncedOrigins,
} from "../../adapters/sync/settings.ts";
import { builtFile } from "../../adapters/system/files.ts";
import { askProgram } from "../../adapters/system/processes.ts";
import { inScope } from "../../adapters/system/scope.ts";
import { CHECKLIST_FILE } from "../../adapters/working-copy/checklist.ts";
import { isSyncDue } from "../../domain/sync.ts";
import { ATTRIBUTES } from "../../workflows/contract.ts";
import type { Environments } from "./environments.ts";

const ROUND_MS = 15_000;
const SYNC_TIMEOUT_MS = 15 * 60_000;

/** Runs `abcd sync` for each repository that is synced, when that is due. A round reads only times, and starts no git. */
export async function keepSyncing(
  client: Client,
  home: string,
  environments: Environments,
  log: Logger,
  stopping: AbortSignal,
): Promise<void> {
  async function syncIfDue(originKey: string): Promise<void> {
    const roots = ((await readSyncSettings(originKey))?.roots ?? []).filter((root) => existsSync(root));
    const last = await readLastSync(originKey);
    const files = [...roots, ...(await notedWorkingCopies())].map((root) => localPath(root, CHECKLIST_FILE));
    const changedAt = await Promise.all(
      [...files, homePath(NOTED_COPIES)].map(async (file) => (await stat(file).catch(() => undefined))?.ctime),
    );
    const hasEnded = async (since: string): Promise<boolean> => {
      const query = `${ATTRIBUTES.home.name} = '${home}' AND CloseTime > '${since}'`;
      return (await client.withDeadline(Date.now() + ROUND_MS, () => client.workflow.count(query))).count > 0;
    };
    const isDue = isSyncDue(last, changedAt, new Date()) || (last !== undefined && (await hasEnded(last.startedAt)));
    const cwd = roots.findLast((root) => environments.knows(root)) ?? roots[0];
    if (!isDue || !cwd) return;
    const environment = { ...(await environments.ofCheckout(cwd)), ABCD_HOME: homePath() };
    const { failed } = await inScope({ environment, signal: stopping }, () =>
      askProgram(process.execPath, [builtFile("abcd.js"), "sync"], { cwd, timeout: SYNC_TIMEOUT_MS }),
    );
    if (failed) log.warn("A sync failed. `abcd sync status` says why");
    // One that could not even say so would be tried again every round.
    if ((await readLastSync(originKey))?.startedAt === last?.startedAt)
      pausedUntilMs.set(originKey, Date.now() + SYNC_TIMEOUT_MS);
  }

  const pausedUntilMs = new Map<string, number>();
  while (await delay(ROUND_MS, true, { signal: stopping, ref: false }).catch(() => false)) {
    for (const originKey of await syncedOrigins().catch(() => [])) {
      if (Date.now() < (pausedUntilMs.get(originKey) ?? 0)) continue;
      await syncIfDue(originKey).catch((error: unknown) => log.warn("A sync could not start", { error }));
    }
  }
}
