import { type Finding, ok } from "../../activities/doctor/check.ts";
import { homePath } from "../../activities/home/home.ts";
import { LOG_FOLDER } from "../../domain/log-line.ts";
import { requirePrepared } from "../../workers/calls.ts";
import { greetWorker } from "../../workers/control.ts";
import { buildId, currentTarget, runningWorker } from "../../workers/life-cycle.ts";
import { installedServerBinary } from "../../workers/server/binary.ts";
import { lastWatchdog, runningWatchdog } from "../../workers/watchdog.ts";

export async function checkTemporal(): Promise<Finding> {
  const target = await currentTarget();
  if (!target) {
    const binary = await installedServerBinary();
    if (binary) return ok(`Server ${binary.version}, which starts when a verb needs it`);
    return {
      status: "warn",
      detail: "The server is not installed yet. The first verb that needs it downloads it.",
      fix: "To do that now, run `abcd server start`.",
    };
  }
  await requirePrepared(target);
  return ok(`${target.isEmbedded ? "embedded" : "external"}, at ${target.address}`);
}

export async function checkWorker(): Promise<Finding> {
  const running = await runningWorker();
  if (!running && (await lastWatchdog())) {
    const fate = (await runningWatchdog()) ? "Its watchdog is bringing it back." : "Open hand-offs wait for the next.";
    return {
      status: "warn",
      detail: `The worker has died, or the computer was restarted. ${fate}`,
      fix: `Run \`abcd server start\`. If it keeps dying, read the files in ${homePath(LOG_FOLDER)}.`,
    };
  }
  if (!running) return ok("not running; it starts when a verb needs it");
  const answer = await greetWorker();
  if (answer?.build === (await buildId())) return ok(`process ${running.pid}`);
  return {
    status: "warn",
    detail: `Process ${running.pid} ${answer ? "is from another version of abcd" : "does not answer"}.`,
    fix: "Run `abcd server start`, which replaces it.",
  };
}
