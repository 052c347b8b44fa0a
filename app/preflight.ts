import { isDeepStrictEqual } from "node:util";
import type { PassedGates } from "../adapters/gates/preflight.ts";
import { type Checkout, openOwnCheckout } from "../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../adapters/git/fetch.ts";
import { gitIfAny } from "../adapters/git/git.ts";
import { resolveCommit } from "../adapters/git/history.ts";
import { hasUncommittedChanges } from "../adapters/git/status.ts";
import { workingTree } from "../adapters/git/tree.ts";
import { type Edit, editFolder, isSpent, readEditAt } from "../adapters/landing/edits.ts";
import { readLandingTip } from "../adapters/landing/local-branch.ts";
import { updateWorkRecord } from "../adapters/landing/work-records.ts";
import { readProject, readPublishedProject } from "../adapters/project/project.ts";
import { itemOf, LANDING_PREFIX, landingBranch } from "../domain/branches.ts";
import type { Config } from "../domain/config.ts";
import { type CommitId, ItemId } from "../domain/ids.ts";
import { CONFIG_PATH } from "../domain/paths.ts";
import { fullReason, ifRefused, isRefusal, reasonFor, refusal } from "../domain/refusal.ts";
import { currentCheckout, currentRoot, itemIn } from "./checkout.ts";
import { finishEdit } from "./edit.ts";
import { preflightCommit, runGatesHere } from "./gates.ts";
import { ui } from "./ui.ts";

export async function preflightRevision(
  named: string | undefined,
): Promise<PassedGates & { commit: CommitId; item?: ItemId }> {
  const [checkout, root] = await Promise.all([currentCheckout(), currentRoot()]);
  const name = await revisionFor(checkout, named ?? "HEAD");
  const ref = await gitIfAny(root, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--symbolic-full-name",
    "--end-of-options",
    name,
  ]);
  const item = ref?.startsWith(`refs/heads/${LANDING_PREFIX}`) ? itemOf(ref) : undefined;

  const edit = name === "HEAD" ? await readEditAt(root) : name !== named && (await editedWork(checkout, itemOf(name)));
  if (edit && !edit.finishedAt) return { ...(await finishEdit({ checkout, item: edit.item })), item: edit.item };

  const commit = await resolveCommit(root, name);
  if (!commit) throw refusal("unknown-commit", { name });
  if (name === "HEAD" && (await hasUncommittedChanges(root)))
    ui.note("Uncommitted changes are left out: the gates run on HEAD, in a clean clone.");
  const next = "Mend it, commit, and run `abcd preflight` again.";
  const origin = await fetchOrigin(checkout);
  const whose = await noteOnEditedGates(root, origin);
  try {
    const passed = await preflightCommit(checkout, origin, commit, [next, ...whose].join(" "));
    if (item)
      await updateWorkRecord(checkout, item, ({ breaks }) => ({ breaks: breaks?.trees.length ? breaks : undefined }));
    return { commit, item, ...passed, notes: [...whose, ...passed.notes] };
  } catch (error) {
    if (item && isRefusal(error, "gate-failed")) {
      const reason = reasonFor("breaks-gates", {
        item,
        where: "as its branch stands",
        failure: fullReason(error).message,
      });
      await updateWorkRecord(checkout, item, () => ({ breaks: { tip: commit, with: [], trees: [], reason } }));
    }
    throw error;
  }
}

async function noteOnEditedGates(root: string, origin: Origin): Promise<string[]> {
  const onDisk = await readProject(workingTree(root)).catch(ifRefused());
  const { config } = await readPublishedProject(root, origin);
  const settings = ({ prepare, gates, sandbox, sandboxHosts }: Config): unknown => [
    prepare,
    gates,
    sandbox,
    sandboxHosts,
  ];
  return !onDisk || isDeepStrictEqual(settings(onDisk.config), settings(config))
    ? []
    : [
        `These were the gates on origin's ${origin.defaultBranch}, and your ${CONFIG_PATH} has others. \`abcd preflight --edited\` runs those.`,
      ];
}

/** Runs the gates of the working tree's configuration, which nobody has reviewed. It needs no origin. */
export async function preflightEdited(named = "HEAD"): Promise<{ commit: CommitId; notes: string[] }> {
  const root = await currentRoot();
  const checkout = await openOwnCheckout(root);
  const { config } = await readProject(workingTree(root));
  const commit = await resolveCommit(root, await revisionFor(checkout, named));
  if (!commit) throw refusal("unknown-commit", { name: named });
  const next = "Mend the gate or the code, and run `abcd preflight --edited` again.";
  const { notes } = await runGatesHere({ checkout, config, commit, base: commit, next, isRehearsal: true });
  return { commit, notes };
}

/** The item's edit, if that is where the person has last worked on it. */
async function editedWork(checkout: Checkout, item: ItemId | undefined): Promise<Edit | undefined> {
  const edit = item && (await readEditAt(editFolder(checkout, item)));
  const isLatest = edit && edit.replaces === (await readLandingTip(checkout.root, item)) && !(await isSpent(edit));
  return isLatest ? edit : undefined;
}

/** A full id names an item. Any shorter spelling of one gives way to a branch or a commit of that name. */
async function revisionFor(checkout: Checkout, typed: string): Promise<string> {
  if (!ItemId.safeParse(typed).success && (await resolveCommit(checkout.root, typed))) return typed;
  const item = await itemIn(checkout, typed).catch(ifRefused("bad-item"));
  return item ? landingBranch(item) : typed;
}
