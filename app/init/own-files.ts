import { withProof } from "../../adapters/gates/proof.ts";
import { recordSeenToPass } from "../../adapters/gates/receipts.ts";
import { openOwnCheckout } from "../../adapters/git/checkout.ts";
import { treeWithWorkingFiles } from "../../adapters/git/edit-tree.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import { commitOwn } from "../../adapters/git/own-commits.ts";
import type { WrittenFile } from "../../adapters/working-copy/project-files.ts";
import type { Config } from "../../domain/config.ts";
import type { FailedCheck } from "../../domain/gate-failure.ts";
import { type NamedGate, PREPARE } from "../../domain/gate-names.ts";
import { BUNDLE_PATH } from "../../domain/paths.ts";
import { untilInterrupted } from "../interrupt.ts";
import { ui } from "../ui.ts";

/**
 * A linter or a licence check may object to the files that a first `init` adds, so the gates that passed without them run
 * again with them. Gives those that fail now, and records the rest as seen to pass.
 */
export async function tryWithOwnFiles(
  root: string,
  config: Config,
  passed: readonly NamedGate[],
  files: readonly WrittenFile[],
): Promise<FailedCheck[]> {
  const head = passed.length > 0 && (await resolveCommit(root, "HEAD"));
  if (!head) return [];
  const checkout = await openOwnCheckout(root);
  const { prepare } = config;
  const failures: FailedCheck[] = [];
  if (files.some(({ path, change }) => path === BUNDLE_PATH && change === "created")) {
    ui.note("Running them again with abcd's files in place.");
    const paths = files.flatMap(({ path, change }) => (change === "created" || change === "updated" ? [path] : []));
    const commit = await commitOwn(root, await treeWithWorkingFiles(root, head, paths), [head], "Set up abcd\n");
    await untilInterrupted(() =>
      withProof({ checkout, commit, config, say: ui.note, logs: "set-up-logs" }, async (tryCheck) => {
        for (const step of [...(prepare ? [{ name: PREPARE, run: prepare }] : []), ...passed]) {
          const failure = await tryCheck(step);
          if (failure) failures.push({ ...failure, passesWithoutAbcd: true });
          if (failure?.name === PREPARE) return;
        }
      }),
    );
  }
  const gates = passed.filter((gate) => !failures.some(({ name }) => name === gate.name || name === PREPARE));
  await recordSeenToPass(checkout, { prepare, gates });
  return failures;
}
