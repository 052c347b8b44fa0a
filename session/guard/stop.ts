import { localPath } from "../../adapters/git/checkout.ts";
import type { TurnEnd } from "../../adapters/hosts/agent-program.ts";
import { agentProgram } from "../../adapters/hosts/agent-registry.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { readText, writePrivate } from "../../adapters/system/files.ts";
import { logDecision } from "../../adapters/working-copy/guard-log.ts";
import { isAllReported, type SessionState } from "../../adapters/working-copy/session-state.ts";
import { type BriefValues, beginCommand, valuesInBrief } from "../../domain/brief.ts";
import type { Config } from "../../domain/config.ts";
import { ALLOW, type Decision } from "../../domain/guard/verdict.ts";
import { BUNDLE_PATH } from "../../domain/paths.ts";
import { fullReason, type Reason, reasonFor } from "../../domain/refusal.ts";
import { oneLine, paragraphs } from "../../domain/text.ts";
import { requireFitMachine } from "../begin.ts";
import { detectSession, sessionOf } from "../detect.ts";
import { handBack } from "../hand-back.ts";
import { asUserWhoCanPush } from "../machine/drop-root.ts";
import { guardedSession } from "./tool-call.ts";

type Failure = Extract<TurnEnd, { is: "failure" }>;

interface Guarded {
  readonly session: SessionState;
  readonly config: Config;
  /** Set where the session has not begun on this clone. */
  readonly brief?: BriefValues;
}

const LONGEST_QUOTE = 1000;

/** Sends an agent that has not handed back to work again, once. The second time, or if its model has failed, hands back for it. */
export async function guardStop(root: string, payload: string): Promise<Decision> {
  // An exit code of 2 would send the agent back for ever.
  return judgeStop(root, payload).catch((error: unknown) => ({ is: "warn", reason: fullReason(error) }));
}

async function judgeStop(root: string, payload: string): Promise<Decision> {
  const guarded: Guarded | undefined = (await guardedSession(root)) ?? (await briefedSession(root, payload));
  const end = guarded && (await agentProgram.readTurnEnd(payload));
  if (!guarded || !end || end.is === "exit") return ALLOW;
  const { session, brief } = guarded;
  const decide = async (): Promise<Decision> => {
    if (await isAllReported(root, session)) return ALLOW;
    if (end.is === "failure") return { is: "warn", reason: await handBackFailed(root, end, brief).catch(fullReason) };
    const facts = { item: session.item, bundle: BUNDLE_PATH };
    if (end.is === "waiting")
      return (await isFirstTime(root, "reminded", session))
        ? { is: "deny", reason: reasonFor("guard-still-waiting", facts) }
        : ALLOW;
    if (!(await isFirstTime(root, brief ? "told-to-begin" : "sent-back", session)))
      return { is: "warn", reason: await handBackStopped(root, guarded).catch(fullReason) };
    const reason = brief
      ? reasonFor("guard-not-begun", { command: beginCommand(brief) })
      : reasonFor("guard-not-handed-back", facts);
    return { is: "deny", reason };
  };
  return asUserWhoCanPush(root, async () => {
    const decision = await decide();
    await logDecision(root, "stop", decision);
    return decision;
  });
}

/** Where `begin` has not run, or ran on a clone that is gone, only the brief names the item. */
async function briefedSession(root: string, payload: string): Promise<Guarded | undefined> {
  const brief = valuesInBrief((await agentProgram.readPrompt(payload)) ?? "");
  if (!brief) return undefined;
  const setUp = await detectSession(root, brief);
  return setUp.connector && { session: sessionOf(setUp, setUp.connector, brief), config: setUp.project.config, brief };
}

/** Counted here, since the agent program's own flag is also set when another hook sends it back. */
async function isFirstTime(root: string, what: string, { item, attempt, reportedAt }: SessionState): Promise<boolean> {
  const [file, occasion] = [localPath(root, "cloud", what), `${item} ${attempt} ${reportedAt}\n`];
  if ((await readText(file)) === occasion) return false;
  await writePrivate(file, occasion);
  return true;
}

async function handBackStopped(root: string, { config, brief }: Guarded): Promise<Reason> {
  const unfit = await requireFitMachine(root, config).then(
    () => "",
    (error: unknown) => maskText(fullReason(error).message),
  );
  const sections = {
    did: "The agent stopped without handing back, so abcd sent the commits so far.",
    failed: paragraphs(["It was sent back once, and stopped again.", unfit]),
    needs: "Read the commits, if there are any. Then retry the item, or finish it yourself.",
  };
  const { failure } = await handBack(root, { ...brief, state: "stopped", sections, isUnattended: true });
  return failure ? fullReason(failure) : reasonFor("guard-handed-back", {});
}

async function handBackFailed(root: string, { words, retryAt }: Failure, brief?: BriefValues): Promise<Reason> {
  const sections = {
    did: "The model's service failed, so abcd sent the commits so far.",
    failed: oneLine(await maskText(words), LONGEST_QUOTE),
    needs: "",
  };
  const stopped = { state: "stopped", blame: "host", retryAt, sections, isUnattended: true } as const;
  const { failure } = await handBack(root, { ...brief, ...stopped });
  return failure ? fullReason(failure) : reasonFor("guard-model-failed", {});
}
