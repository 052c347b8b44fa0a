import type { Config } from "../../domain/config.ts";
import { ALLOW, type Decision } from "../../domain/guard/verdict.ts";
import { BUNDLE_PATH } from "../../domain/paths.ts";
import { asRefusal, type Reason, reasonFor, withDetail } from "../../domain/refusal.ts";
import { localPath } from "../git/checkout.ts";
import { asWhoeverCanPush } from "../machine/drop-root.ts";
import { maskText } from "../scan/text.ts";
import { requireFitMachine } from "../session/begin.ts";
import { handBack } from "../session/hand-back.ts";
import { isAllReported, type SessionState } from "../session/state.ts";
import { readText, writePrivate } from "../system/files.ts";
import { guardedSession } from "./facts.ts";
import { logDecision } from "./log.ts";

/** Sends an agent that has not handed back to work again, once. The second time, hands back for it. */
export async function guardStop(root: string): Promise<Decision> {
  // An exit code of 2 would send the agent back for ever.
  return judgeStop(root).catch((error: unknown) => ({ is: "warn", reason: reasonOf(error) }));
}

async function judgeStop(root: string): Promise<Decision> {
  const guarded = await guardedSession(root);
  if (!guarded) return ALLOW;
  const { session, config } = guarded;
  const decide = async (): Promise<Decision> => {
    if (await isAllReported(root, session)) return ALLOW;
    if (await isFirstTry(root, session))
      return { is: "deny", reason: reasonFor("guard-not-handed-back", { item: session.item, bundle: BUNDLE_PATH }) };
    return { is: "warn", reason: await handBackStopped(root, config).catch(reasonOf) };
  };
  return asWhoeverCanPush(root, async () => {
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
    (error: unknown) => maskText(reasonOf(error).message),
  );
  const sections = {
    did: "The agent stopped without handing back, so abcd sent the commits so far.",
    failed: ["It was sent back once, and stopped again.", unfit].filter(Boolean).join("\n\n"),
    needs: "Read the commits, if there are any. Then retry the item, or finish it yourself.",
  };
  const { failure } = await handBack(root, { state: "stopped", sections, isUnattended: true });
  return failure ? reasonOf(failure) : reasonFor("guard-handed-back", {});
}

function reasonOf(error: unknown): Reason {
  const { reason, detail } = asRefusal(error);
  return withDetail(reason, detail);
}
