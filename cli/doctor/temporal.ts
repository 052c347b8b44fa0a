import { type Finding, ok } from "../../activities/doctor/check.ts";
import { refusal } from "../../domain/refusal.ts";
import { clientOf } from "../../workers/connection.ts";
import { greetWorker } from "../../workers/control.ts";
import { buildId, currentTarget, runningWorker } from "../../workers/life-cycle.ts";
import { installedServerBinary } from "../../workers/server/binary.ts";

const ANSWER_TIMEOUT_MS = 5_000;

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
  const { address, namespace, isEmbedded } = target;
  const { connection } = clientOf(target);
  try {
    await connection.withDeadline(Date.now() + ANSWER_TIMEOUT_MS, () =>
      connection.workflowService.describeNamespace({ namespace }),
    );
    return ok(`${isEmbedded ? "embedded" : "external"}, at ${address}`);
  } catch (error) {
    throw refusal("temporal-unreachable", { address }, (error as Error).message);
  } finally {
    await connection.close();
  }
}

export async function checkWorker(): Promise<Finding> {
  const running = await runningWorker();
  if (!running) return ok("not running; it starts when a verb needs it");
  const answer = await greetWorker();
  if (answer?.build === (await buildId())) return ok(`process ${running.pid}`);
  return {
    status: "warn",
    detail: `Process ${running.pid} ${answer ? "is from another version of abcd" : "does not answer"}.`,
    fix: "Run `abcd server start`, which replaces it.",
  };
}
