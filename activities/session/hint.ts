import { execa } from "execa";
import type { ItemId } from "../../domain/ids.ts";
import { environment } from "../system/scope.ts";

const HINT_TIMEOUT_MS = 15_000;

/**
 * Does `work`, which may tell the item's hand-off to look for its report. That needs abcd installed here; otherwise
 * the hand-off's watcher finds the report. `abcd notify` is started first, so that it loads while `work` pushes.
 */
export async function withHint<Result>(
  root: string,
  item: ItemId,
  work: (hint: () => void) => Promise<Result>,
): Promise<Result> {
  const cli = environment().ABCD_CLI;
  const [program = "", ...args] = [...(cli ? [process.execPath, cli] : ["abcd"]), "notify", "--on-input", item];
  const notify = execa(program, args, { cwd: root, stdout: "ignore", stderr: "ignore", reject: false });
  try {
    return await work(() => notify.stdin.end("\n"));
  } finally {
    notify.stdin.end();
    const timer = setTimeout(() => notify.kill(), HINT_TIMEOUT_MS);
    await notify;
    clearTimeout(timer);
  }
}
