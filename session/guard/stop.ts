import { localPath } from "../../adapters/git/checkout.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { readText, writePrivate } from "../../adapters/system/files.ts";
import { logDecision } from "../../adapters/working-copy/guard-log.ts";
import { isAllReported, type SessionState } from "../../adapters/working-copy/session-state.ts";
import type { Config } from "../../domain/config.ts";
import { ALLOW, type Decision } from "../../domain/guard/verdict.ts";
import { BUNDLE_PATH } from "../../domain/paths.ts";
import { fullReason, type Reason, reasonFor } from "../../domain/refusal.ts";
import { paragraphs } from "../../domain/text.ts";
import { requireFitMachine } from "../begin.ts";
import { handBack } from "../hand-back.ts";
import { asUserWhoCanPush } from "../machine/drop-root.ts";
import { guardedSession } from "./tool-call.ts";

/** Sends an agent that has not handed back to work again, once. The second time, hands back for it. */
export async function guardStop(root: string): Promise<Decision> {
  // An exit code of 2 would send the agent back for ever.
  return judgeStop(root).catch((error: unknown) => ({ is: "warn", reason: fullReason(error) }));
}

async function judgeStop(root: string): Promise<Decision> {
  const guarded = await guardedSession(root);
  if (!guarded) return ALLOW;
  const { session, config } = guarded;
  const decide = async (): Promise<Decision> => {
    if (await isAllReported(root, session)) return ALLOW;
    if (await isFirstTry(root, session))
      return { is: "deny", reason: reasonFor("guard-not-handed-back", { item: session.item, bundle: BUNDLE_PATH }) };
    return { is: "warn", reason: await handBackStopped(root, config).catch(fullReason) };
  };
  return asUserWhoCanPush(root, async () => {
    const decision = await decide();
    await logDecision(root, "stop", decision);
    return decision;
  });
}

/** Counted here, since the agent program's own flag is also set when another hook sends it back. */
async function isFirstTry(root: string, { item, attempt, reportedAt }: SessionState): Promise<boolean> {
  const [file, occasion] = [localPath(root, "cloud", "sent-back"), `${item} ${attempt} ${reportedAt}\n`];
  if ((await readText(file)) === occasion) return false;
  await writePrivate(file, occasion);
  return true;
}

async function handBackStopped(root: string, config: Config): Promise<Reason> {
  const unfit = await requireFitMachine(root, config).then(
    () => "",
    (error: unknown) => maskText(fullReason(error).message),
  );
  const sections = {
    did: "The agent stopped without handing back, so abcd sent the commits so far.",
    failed: paragraphs(["It was sent back once, and stopped again.", unfit]),
    needs: "Read the commits, if there are any. Then retry the item, or finish it yourself.",
  };
  const { failure } = await handBack(root, { state: "stopped", sections, isUnattended: true });
  return failure ? fullReason(failure) : reasonFor("guard-handed-back", {});
}
