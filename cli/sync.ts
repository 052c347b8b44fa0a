import { currentCheckout } from "../app/checkout.ts";
import { readSyncStatus, type SyncReport } from "../app/rows/sync.ts";
import { setSkipped, setUpSync, stopSyncing } from "../app/sync/set-up.ts";
import { sync } from "../app/sync/sync.ts";
import { onTemporal } from "../app/temporal.ts";
import { Exit } from "../domain/exit.ts";
import { describeReason, fullReason, misuse } from "../domain/refusal.ts";
import { HAND_OFFS_NAME } from "../domain/sync.ts";
import { indented, paragraphs, shellWord } from "../domain/text.ts";
import { note, type Outcome } from "./output.ts";

interface Options {
  readonly skipFile?: readonly string[];
  readonly includeFile?: readonly string[];
}

export async function run(
  action: "init" | "status" | "off" | undefined,
  remote: string | undefined,
  { skipFile = [], includeFile = [] }: Options,
): Promise<Outcome> {
  if ((action === "init") !== Boolean(remote?.trim()))
    throw misuse(
      "sync",
      action === "init" ? "Name the remote: `abcd sync init <remote>`." : "Only `init` takes a remote.",
    );
  if (action && skipFile.length + includeFile.length > 0)
    throw misuse("sync", `--skip-file and --include-file go with \`abcd sync\` alone, not with \`${action}\`.`);
  const checkout = await currentCheckout();
  if (remote) {
    if (!(await setUpSync(checkout, remote)).isKnownPrivate)
      note("That remote is on no forge that abcd can ask. See to it yourself that nobody else can read it.");
    await onTemporal(checkout, async () => {}).catch((error: unknown) =>
      note(`The worker did not start, so nothing syncs by itself. ${describeReason(fullReason(error))}`),
    );
  }
  if (action === "off") await stopSyncing(checkout);
  if (!action) {
    for (const path of skipFile) await setSkipped(checkout, path, true);
    for (const path of includeFile) await setSkipped(checkout, path, false);
    await sync(checkout);
  }
  const report = await readSyncStatus(checkout);
  return {
    json: report,
    text: describeReport(report, action === "init"),
    exit: !action && report.reason ? Exit.refused : Exit.done,
  };
}

function describeReport(
  { status, held, lastPushAt, remote, waitingSince, skipped, reason }: SyncReport,
  isNew: boolean,
): string {
  if (!remote) return "idle: sync is off.\nNext: turn it on with `abcd sync init <a private repository of your own>`.";
  const pushed = lastPushAt ? `This machine last pushed at ${lastPushAt}.` : "This machine has pushed nothing yet.";
  return paragraphs([
    `${status}: syncing with ${remote}\n${pushed}${waitingSince ? ` Changes have waited since ${waitingSince}.` : ""}`,
    ...held.map(({ path, rule }) => {
      const edit = fixFor(path, rule);
      return `Held back: ${path}\n${indented(`Rule: ${rule}\nFix: ${edit}, or leave it out with \`abcd sync --skip-file ${shellWord(path)}\`.`)}`;
    }),
    skipped.length > 0 && `Left out, until \`abcd sync --include-file <path>\`:\n${indented(skipped.join("\n"))}`,
    reason ? describeReason(reason) : (waitingSince || isNew) && "Next: `abcd sync` pushes and pulls now.",
  ]);
}

function fixFor(path: string, rule: string): string {
  if (path.endsWith(HAND_OFFS_NAME)) return "delete it, so that the next sync writes it again";
  if (rule === "unreadable") return "make it an ordinary file that you may read";
  return rule === "invalid" ? "mend it (`abcd checklist show` there names the fault)" : "edit that text out of it";
}
