import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { refusal } from "../../../domain/refusal.ts";
import { logTail } from "../../system/log-tail.ts";
import { endProcessTree, startDetached } from "../../system/processes.ts";
import { environment } from "../../system/scope.ts";

const TIMEOUT_MS = 10 * 60_000;
const GRACE_MS = 5_000;

/** Runs a connector's `setup` script, and gives the last lines that it printed. */
export async function runSetupScript(connector: string, root: string, script: string): Promise<string[]> {
  // Its output goes to files: a service that it leaves running would hold a pipe open.
  const folder = await mkdtemp(join(tmpdir(), "abcd-setup-"));
  const [log, errorLog] = [join(folder, "out"), join(folder, "errors")];
  const failure = (detail: string): Error => refusal("connector-setup-failed", { connector, script }, detail);
  try {
    const started = await startDetached([join(root, script)], { cwd: root, env: environment(), log, errorLog }).catch(
      (error: Error) => {
        throw failure(`It cannot be run. Check its first line.\n${error.message}`);
      },
    );
    const timer = setTimeout(() => endProcessTree(started.process, GRACE_MS), TIMEOUT_MS);
    const exitCode = await started.exited.finally(() => clearTimeout(timer));
    if (exitCode !== 0) throw failure((await logTail(errorLog)) || (await logTail(log)));
    return (await logTail(log)).split("\n").filter((line) => line.trim() !== "");
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
