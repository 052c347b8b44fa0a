import { openCheckout } from "../../activities/git/checkout.ts";
import { commitTree } from "../../activities/git/tree.ts";
import { hasPushHook, installPushHook } from "../../activities/push-hook/install.ts";
import { readDefaultBranch } from "../../activities/push-hook/remote.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { isRefusal } from "../../domain/refusal.ts";

export type HookState = "on" | "off" | "waiting";

export const HOOK_NOTES: Readonly<Record<HookState, readonly string[]>> = {
  on: ["The push hook is on in this checkout."],
  off: [],
  waiting: [
    "The push hook is not on yet: it would refuse the push of this set-up. Once that is on origin's default branch, run `abcd init --hooks` again.",
  ],
};

/** Turns the hook on if it is wanted, but not before origin has the gates from which a receipt comes. */
export async function settlePushHook(root: string, isWanted: boolean): Promise<HookState> {
  const isOn = await hasPushHook(root);
  if (!isWanted) return isOn ? "on" : "off";
  if (!isOn && !(await isSetUpPublished(root))) return "waiting";
  await installPushHook(root);
  return "on";
}

async function isSetUpPublished(root: string): Promise<boolean> {
  try {
    const { base } = await readDefaultBranch(await openCheckout(root));
    return (await commitTree(root, base).list(CONFIG_PATH)).length > 0;
  } catch (error) {
    if (isRefusal(error, "no-origin", "push-origin-unknown")) return false;
    throw error;
  }
}
