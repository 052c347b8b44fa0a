import { existsSync } from "node:fs";
import { ensureHome, homePath } from "../adapters/home/home.ts";
import { readText } from "../adapters/system/files.ts";
import { KEPT_LOG_FILES, LOG_FILE, LOG_FOLDER, LogLine } from "../domain/log-line.ts";
import { refusal } from "../domain/refusal.ts";
import { externalTarget } from "../workers/client/target.ts";
import { askWorker } from "../workers/control-socket.ts";
import { ensureRunning, runningWorker, stopRunning } from "../workers/life-cycle/life-cycle.ts";
import { runningWatchdog } from "../workers/life-cycle/watchdog.ts";
import { addressOf, runningServer, withLifeCycleLock } from "../workers/server/state.ts";
import { locateItem } from "./checkout.ts";
import { onTemporal } from "./temporal.ts";
import { ui } from "./ui.ts";

/** The public shape of `server status`. */
export interface ServerStatus {
  readonly address: string | null;
  readonly serverPid: number | null;
  readonly workerPid: number | null;
  readonly watchdogPid: number | null;
  readonly embedded: boolean;
  readonly home: string;
}

export async function controlServer(action: "start" | "stop" | "status"): Promise<ServerStatus> {
  if (action === "start") await ensureRunning([], ui.note);
  if (action === "stop" && existsSync(homePath())) await stopRunning();
  const external = externalTarget();
  const [server, worker] = await Promise.all([external ? undefined : runningServer(), runningWorker()]);
  return {
    address: external?.address ?? (server ? addressOf(server) : null),
    serverPid: server?.process.pid ?? null,
    workerPid: worker?.pid ?? null,
    watchdogPid: (await runningWatchdog())?.pid ?? null,
    embedded: !external,
    home: homePath(),
  };
}

export { installService, uninstallService } from "../workers/life-cycle/service.ts";

/** The last lines of the worker's log. */
export async function readWorkerLog(count: number): Promise<{ lines: LogLine[]; folder: string }> {
  let lines: LogLine[] = [];
  for (let age = 0; age <= KEPT_LOG_FILES && lines.length < count; age++) {
    const text = (await readText(homePath(LOG_FOLDER, age === 0 ? LOG_FILE : `${LOG_FILE}.${age}`))) ?? "";
    lines = [...text.split("\n").flatMap(parseLine), ...lines].slice(-count);
  }
  return { lines, folder: homePath(LOG_FOLDER) };
}

/** A crash or a full disk can leave half a line, which the next one then follows with no break. */
function parseLine(text: string): LogLine[] {
  try {
    return [LogLine.parse(JSON.parse(text.slice(text.lastIndexOf('{"time":'))))];
  } catch {
    return [];
  }
}

/** Turns the Web UI on, and gives the URL of its list, or of an item's hand-off. */
export async function startWebUi(typed: string | undefined): Promise<string> {
  const external = externalTarget();
  if (external) throw refusal("not-embedded", { address: external.address });
  await ensureHome();
  const [{ ensureServer }, { entryUrl }] = await Promise.all([
    import("../workers/server/embedded.ts"),
    import("../workers/worker/ui-front.ts"),
  ]);
  const { uiPort } = await withLifeCycleLock(() => ensureServer(ui.note, true));
  await ensureRunning([], ui.note);
  const page = typed === undefined ? "" : await pageOf(typed);
  const frontPort = (await askWorker({ keys: [], environment: {}, uiPort }))?.frontPort;
  if (!frontPort) throw refusal("start-failed", { process: "Web UI", log: homePath(LOG_FOLDER, "worker.out") });
  return entryUrl(frontPort, page);
}

/** The tab that tells the item's newest hand-off in words. */
async function pageOf(typed: string): Promise<string> {
  const { checkout, item } = await locateItem(typed);
  const newest = await onTemporal(checkout, (temporal) => temporal.findExecution(item));
  if (!newest) throw refusal("no-hand-off", { item });
  return `/${encodeURIComponent(newest.workflowId)}/${newest.runId}/user-metadata`;
}
