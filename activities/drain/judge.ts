import { rm } from "node:fs/promises";
import { type Judgement, judgementOf } from "../../domain/drain/judgement.ts";
import type { RequestId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Sendable } from "../hand-off/sendable.ts";
import { clonesFolder } from "../home/clones.ts";
import { requestPath } from "../home/requests.ts";
import { launchClone, refreshLaunchClone } from "../hosts/launch-clone.ts";
import { writePrivate } from "../system/files.ts";
import { logTail } from "../system/log-tail.ts";
import { endProcessTree, startDetached } from "../system/processes.ts";
import { environment } from "../system/scope.ts";

const TIMEOUT_MS = 5 * 60_000;
const GRACE_MS = 2_000;

/** Asks the repository's judge, if it has one, about an issue that the fields made eligible. Undefined is no answer. */
export async function judge(
  drain: RequestId,
  checkout: Checkout,
  { origin, project, item }: Sendable,
): Promise<Judgement | undefined> {
  const command = project.config.drain.judge;
  if (!command) return "take";
  // Origin's copy of the judge runs, never the working tree's.
  const place = {
    checkout,
    defaultBranch: origin.defaultBranch,
    clones: await clonesFolder(checkout.root, origin.base),
  };
  await refreshLaunchClone(place);
  const [stdinFile, log, errorLog] = ["json", "out", "log"].map((kind) =>
    requestPath(drain, "judge", `${item.id}.${kind}`),
  ) as [string, string, string];
  const { id, title, text, source } = item;
  await writePrivate(stdinFile, JSON.stringify({ id, title, text, path: "path" in source ? source.path : null }));
  await rm(log, { force: true });
  const running = await startDetached(["/bin/sh", "-c", command], {
    cwd: launchClone(place),
    env: environment(),
    log,
    errorLog,
    stdinFile,
  });
  const timer = setTimeout(() => endProcessTree(running.process, GRACE_MS), TIMEOUT_MS);
  const exitCode = await running.exited.finally(() => clearTimeout(timer));
  return judgementOf(exitCode, await logTail(log));
}
