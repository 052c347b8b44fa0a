import { join } from "node:path";
import { type Judgement, judgementOf } from "../../domain/drain/judgement.ts";
import type { RequestId } from "../../domain/ids.ts";
import { endLeftoverGate, runGate } from "../gates/run-gate.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Sendable } from "../hand-off/sendable.ts";
import { clonesFolder } from "../home/clones.ts";
import { requestPath } from "../home/requests.ts";
import { launchClone, refreshLaunchClone } from "../hosts/launch-clone.ts";
import { writePrivate } from "../system/files.ts";
import { logTail } from "../system/log-tail.ts";
import { environment } from "../system/scope.ts";

const TIMEOUT_MS = 5 * 60_000;

/** Asks the repository's judge, if it has one, about an issue that the fields made eligible. Undefined is no answer. */
export async function judge(
  drain: RequestId,
  checkout: Checkout,
  { origin, project, item }: Sendable,
): Promise<Judgement | undefined> {
  const command = project.config.drain.judge;
  if (!command) return "take";
  // Origin's copy of the judge runs, never the working tree's. It has its own clone, since each launch cleans the other.
  const place = {
    checkout,
    defaultBranch: origin.defaultBranch,
    clones: join(await clonesFolder(checkout.root, origin.base), "judge"),
  };
  await refreshLaunchClone(place);
  const [stdinFile, log, errorLog] = ["json", "out", "log"].map((kind) =>
    requestPath(drain, "judge", `${item.id}.${kind}`),
  ) as [string, string, string];
  const { id, title, text, source } = item;
  await writePrivate(stdinFile, JSON.stringify({ id, title, text, path: "path" in source ? source.path : null }));
  const processFile = requestPath(drain, "judge", "process.json");
  await endLeftoverGate(processFile);
  const inClone = { clone: launchClone(place), env: environment(), wrapper: [], processFile };
  const { failure } = await runGate({ run: command, timeout: TIMEOUT_MS }, inClone, log, { stdinFile, errorLog });
  return judgementOf(!failure, await logTail(log));
}
