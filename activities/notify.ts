import { journal, workPath } from "../adapters/home/request-files.ts";
import { writeStored } from "../adapters/system/files.ts";
import { runLogged } from "../adapters/system/run-logged.ts";
import { environment } from "../adapters/system/scope.ts";
import { readPersonalSettings } from "../adapters/working-copy/settings.ts";
import type { Request } from "../domain/hand-off/request.ts";

const NOTIFY_TIMEOUT_MS = 30_000;

/** Runs the person's own `notify` command, if they have one. The news reaches it on standard input alone. */
export async function notify({ id, checkout }: Request, readNews: () => Promise<object>): Promise<void> {
  const { notify: run } = await readPersonalSettings(checkout);
  if (!run) return;
  const [stdinFile, log] = [workPath(id, "notify", "row.json"), workPath(id, "notify", "output.log")];
  await writeStored(stdinFile, await readNews());
  const setting = {
    clone: checkout,
    env: environment(),
    wrapper: [],
    processFile: workPath(id, "notify", "process.json"),
  };
  const { failure } = await runLogged({ run, timeout: NOTIFY_TIMEOUT_MS }, setting, log, { stdinFile });
  if (failure) await journal(id, `Your notify command ${failure}. Its output is in ${log}`);
}
