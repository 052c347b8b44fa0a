import type { Checkout } from "../../adapters/git/checkout.ts";
import { homeId, homePath } from "../../adapters/home/home.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { describeSchedule } from "../../domain/drain/schedule.ts";
import { LOG_FOLDER } from "../../domain/log-line.ts";
import { pluralise } from "../../domain/text.ts";
import { askWorker } from "../../workers/control-socket.ts";
import { buildId, currentTarget, runningWorker } from "../../workers/life-cycle/life-cycle.ts";
import { temporalAt } from "../../workers/life-cycle/remote.ts";
import { lastWatchdog, runningWatchdog } from "../../workers/life-cycle/watchdog.ts";
import { installedServerBinary } from "../../workers/server/binary.ts";
import { readScheduleFacts } from "../rows/schedule.ts";
import { type CheckResult, ok } from "./check.ts";

export async function checkTemporal(): Promise<CheckResult> {
  const target = await currentTarget();
  if (!target) {
    const binary = await installedServerBinary();
    if (binary) return ok(`Server ${binary.version}, which starts when a command needs it`);
    return {
      status: "warn",
      detail: "The server is not installed yet. The first command that needs it downloads it.",
      fix: "To do that now, run `abcd server start`.",
    };
  }
  await (await import("../../workers/client/connection.ts")).requireSearchAttributes(target);
  return ok(`${target.isEmbedded ? "embedded" : "external"}, at ${target.address}`);
}

export async function checkWorker(): Promise<CheckResult> {
  const running = await runningWorker();
  if (!running && (await lastWatchdog())) {
    const fate = (await runningWatchdog())
      ? "Its watchdog is bringing it back."
      : "Open hand-offs wait until a worker starts.";
    return {
      status: "warn",
      detail: `The worker has died, or the computer was restarted. ${fate}`,
      fix: `Run \`abcd server start\`. If it keeps dying, read the files in ${homePath(LOG_FOLDER)}.`,
    };
  }
  if (!running) return ok("not running; it starts when a command needs it");
  const answer = await askWorker();
  if (answer?.build === (await buildId())) return ok(`process ${running.pid}`);
  return {
    status: "warn",
    detail: `Process ${running.pid} ${answer ? "is from another version of abcd" : "does not answer"}.`,
    fix: "Run `abcd server start`, which replaces it.",
  };
}

/** No row where there is no schedule. */
export async function checkSchedule(checkout: Checkout): Promise<CheckResult | []> {
  const schedule = await readScheduleFacts(checkout);
  if (!schedule) return [];
  const detail = describeSchedule(schedule);
  return schedule.problem ? { status: "warn", detail, fix: schedule.problem.fix } : ok(detail);
}

const MOST_SHOWN = 5;

/** What has stalled in any repository of this home. Only this repository's stalls fail. */
export async function checkHandOffs(originKey: string | undefined): Promise<CheckResult> {
  const target = (await runningWorker()) && (await currentTarget());
  if (!target) return ok("none is being worked on, since no worker is running");
  const stalls = [];
  for (const [id, reason] of await temporalAt(target, { home: await homeId(), origin: originKey ?? "" }).readStalls()) {
    const request = await readRequest(id).catch(() => undefined);
    if (!request) continue;
    const name = "item" in request ? request.item : `the ${request.kind}`;
    const isHere = request.originKey === originKey;
    stalls.push({ isHere, reason, subject: isHere ? name : `${name} in ${request.checkout}` });
  }
  const [first] = stalls.sort((one, other) => Number(other.isHere) - Number(one.isHere));
  if (!first) return ok("none has stalled");
  const lines = stalls.slice(0, MOST_SHOWN).map(({ subject, reason }) => `${subject}: ${reason.message}`);
  const rest = stalls.length > MOST_SHOWN ? [`And ${pluralise(stalls.length - MOST_SHOWN, "other")}.`] : [];
  return { status: first.isHere ? "fail" : "warn", detail: [...lines, ...rest].join("\n"), fix: first.reason.fix };
}
