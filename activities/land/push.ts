import { openForge } from "../../adapters/forges/registry.ts";
import { claimReceipt } from "../../adapters/gates/receipts.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { gitComplaint, tryGit } from "../../adapters/git/git.ts";
import { isAncestor, resolveCommit, treeOf } from "../../adapters/git/history.ts";
import { hasPushHook, installPushHook } from "../../adapters/git/install-hook.ts";
import { signCommits, tryPush } from "../../adapters/git/own-commits.ts";
import { noteOnOwnPushHook } from "../../adapters/git/own-hook.ts";
import { landFiles } from "../../adapters/home/lands.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import type { LandRequest } from "../../domain/hand-off/request.ts";
import type { CommitId } from "../../domain/ids.ts";
import { commandFor, MOST_LAND_ROUNDS } from "../../domain/land/progress.ts";
import { LANDING_VARIABLE } from "../../domain/push/verdict.ts";
import type { Reason } from "../../domain/refusal.ts";
import { ifRefused, Refusal, reasonFor, refusal } from "../../domain/refusal.ts";
import { namedStackRef, rememberLayers } from "./offer.ts";

/** Runs in the verb, through the person's hooks and with their key. It leaves the outcome for `readStackPush`. */
export async function pushStack(request: LandRequest): Promise<string> {
  const { id, delivery } = request;
  const { base, branch: stack, commit, layers } = await landFiles.require(id, "offer");
  const { defaultBranch } = await landFiles.require(id, "plan");
  if (!stack || delivery === "branch") throw refusal("not-authorised", {});
  const checkout = await openCheckout(request.checkout);
  const { root } = checkout;
  const branch = delivery === "push" ? defaultBranch : stack;

  let push = await landFiles.read(id, "push");
  if (push?.offered !== commit) {
    const there = delivery === "pull-request" ? await resolveCommit(root, `refs/heads/${stack}`) : undefined;
    const isSigned = there && there !== commit && (await treeOf(root, there)) === (await treeOf(root, commit));
    const signed = isSigned ? new Map([[commit, there]]) : await signCommits(root, commit, [base], commandFor(request));
    const copyOf = (original: CommitId): CommitId => signed.get(original) ?? original;
    const copies = isSigned
      ? layers
      : layers.map((layer) => ({ ...layer, base: copyOf(layer.base), commit: copyOf(layer.commit) }));
    push = { offered: commit, head: copyOf(commit), layers: copies };
    await rememberLayers(checkout, request, copies);
    await landFiles.write(id, "push", push);
  }
  if (push.outcome) return "";

  const { head } = push;
  if (!(await claimReceipt(checkout, head, base, (await readProjectAt(root, base)).config)))
    throw refusal("not-authorised", {});
  // A hook that an earlier release installed would refuse any push to the default branch.
  if (await hasPushHook(root)) await installPushHook(root);
  const hookNotes = await noteOnOwnPushHook(checkout, head);
  const { exitCode, stdout, stderr } = await tryPush(root, head, branch, {
    hooks: true,
    env: { [LANDING_VARIABLE]: head },
  });
  const refused =
    exitCode === 0
      ? undefined
      : {
          reason: await whyRefused(checkout, request, branch, stack, stderr),
          detail: [gitComplaint(`${stdout}\n${stderr}`), ...hookNotes].join("\n"),
        };
  if (!refused && head !== commit)
    for (const ref of [`refs/heads/${stack}`, namedStackRef(stack)])
      await tryGit(root, ["update-ref", ref, head, commit]);
  await landFiles.write(id, "push", { ...push, outcome: { refused } });
  return refused ? "" : [...(stderr.match(/^pre-push:.*/gm) ?? []), ...hookNotes].join("\n");
}

async function whyRefused(
  checkout: Checkout,
  request: LandRequest,
  branch: string,
  stack: string,
  complaint: string,
): Promise<Reason> {
  const { verdicts } = await landFiles.require(request.id, "offer");
  const items = verdicts.filter(({ outcome }) => outcome === "stacked");
  if (request.delivery !== "push" || !complaint.includes("[remote rejected]"))
    return reasonFor("land-push-failed", { branch, command: commandFor({ ...request, items }) });
  const instead = (await openForge(checkout).catch(ifRefused()))
    ? `Open a pull request for it with \`${commandFor({ ...request, items, delivery: "pull-request" })}\`.`
    : `--pull-request needs a forge that abcd knows, so run \`git push origin ${stack}\` and have that branch merged.`;
  return reasonFor("land-protected", { branch, stack, instead });
}

/** Origin has the last word, since the verb may have died after its push. Null while there has been none. */
export async function readStackPush(request: LandRequest): Promise<"pushed" | "moved" | null> {
  const { id, delivery } = request;
  const [offer, push] = await Promise.all([landFiles.read(id, "offer"), landFiles.read(id, "push")]);
  if (!offer || push?.offered !== offer.commit) return null;
  const { refused } = push.outcome ?? {};
  if (push.outcome && !refused) return "pushed";

  const checkout = await openCheckout(request.checkout);
  const origin = await fetchOrigin(checkout).catch((error: unknown) => {
    throw refused ? new Refusal(refused.reason, refused.detail) : error;
  });
  if (delivery === "push" && (await isAncestor(checkout.root, push.head, origin.base))) return "pushed";
  if (!refused) return null;
  if (delivery === "push" && origin.base !== offer.base) return "moved";
  throw new Refusal(refused.reason, refused.detail);
}

export async function refuseBusyOrigin(request: LandRequest): Promise<void> {
  const { defaultBranch } = await landFiles.require(request.id, "plan");
  throw refusal("land-origin-busy", { branch: defaultBranch, rounds: MOST_LAND_ROUNDS, command: commandFor(request) });
}
