import { existsSync } from "node:fs";
import { homePath } from "../../activities/home/home.ts";
import { ensureRunning, runningWorker, stopRunning } from "../../workers/life-cycle.ts";
import { addressOf, runningServer } from "../../workers/server/state.ts";
import { externalTarget } from "../../workers/target.ts";
import { runningWatchdog } from "../../workers/watchdog.ts";
import { note, type Outcome } from "../output.ts";

export async function start(): Promise<Outcome> {
  await ensureRunning([], note);
  return status();
}

export async function stop(): Promise<Outcome> {
  if (existsSync(homePath())) await stopRunning();
  return status();
}

export async function status(): Promise<Outcome> {
  const external = externalTarget();
  const [server, worker] = await Promise.all([external ? undefined : runningServer(), runningWorker()]);
  const address = external?.address ?? (server ? addressOf(server) : null);
  const json = {
    address,
    serverPid: server?.process.pid ?? null,
    workerPid: worker?.pid ?? null,
    watchdogPid: (await runningWatchdog())?.pid ?? null,
    embedded: !external,
    home: homePath(),
  };
  const lines = [
    `Temporal  ${external ? `external, at ${address}` : server ? `running at ${address}, process ${json.serverPid}` : "not running"}`,
    `Worker    ${worker ? `running, process ${worker.pid}` : "not running"}`,
    `Home      ${homePath()}`,
    worker
      ? "Next: `abcd ui` opens the Web UI, and `abcd server stop` stops both."
      : "Any verb that needs them starts them, and open hand-offs go on from where they were.",
  ];
  return { json, text: lines.join("\n") };
}
