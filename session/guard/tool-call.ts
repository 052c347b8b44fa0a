import { join } from "node:path";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { peekOrigin } from "../../adapters/git/fetch.ts";
import { gitIfAny, tryGit } from "../../adapters/git/git.ts";
import type { ToolCall } from "../../adapters/hosts/agent-program.ts";
import { writePrivate } from "../../adapters/system/files.ts";
import { logDecision } from "../../adapters/working-copy/guard-log.ts";
import type { SessionState } from "../../adapters/working-copy/session-state.ts";
import type { Config } from "../../domain/config.ts";
import { risksIn } from "../../domain/guard/risks.ts";
import { ALLOW, type Decision, type GuardFacts, unjudged, verdictOn } from "../../domain/guard/verdict.ts";
import { SCREEN_PATH } from "../../domain/paths.ts";
import { detectSession } from "../detect.ts";
import { currentSession } from "../state.ts";

/** Turns the guard on, where `begin` has found a session. `code` is the program that screens each tool call. */
export async function installScreen(root: string, code: string): Promise<void> {
  if (await currentSession(root)) await writePrivate(join(root, SCREEN_PATH), code);
}

export async function guardToolCall(root: string, call: ToolCall): Promise<Decision> {
  const decision = await decideToolCall(root, call).catch(() =>
    unjudged("the command or the session's files could not be read"),
  );
  if (decision) await logDecision(root, "tool", decision);
  return decision ?? ALLOW;
}

/** Undefined outside a session. */
async function decideToolCall(root: string, call: ToolCall): Promise<Decision | undefined> {
  const { session, config } = (await guardedSession(root)) ?? {};
  if (!session) return undefined;
  if (call.is === "unreadable") return unjudged("the agent program described it in a form that abcd does not know");
  const risks = call.is === "command" ? risksIn(call.line) : [];
  const facts = risks.some(({ is }) => is === "push") ? await pushFacts(root) : {};
  return verdictOn(risks, { ...facts, branch: session.branch, allowsAnyIdentity: config?.attribution !== "person" });
}

/** Undefined unless `begin` has run here and its connector still recognises the place: a person may open the clone later. */
export async function guardedSession(root: string): Promise<{ session: SessionState; config: Config } | undefined> {
  const session = await currentSession(root);
  if (!session) return undefined;
  const { connector, project } = await detectSession(root);
  return connector && { session, config: project.config };
}

async function pushFacts(root: string): Promise<Omit<GuardFacts, "branch">> {
  const origin = await peekOrigin(await openCheckout(root)).catch(() => undefined);
  // With push.default=upstream, a branch of any name can push to the default one.
  const configured = await tryGit(root, ["rev-parse", "--symbolic-full-name", "@{push}"]);
  const currentTarget =
    /^refs\/remotes\/[^/]+\/(.+)$/m.exec(configured.stdout)?.[1] ??
    (await gitIfAny(root, ["symbolic-ref", "--quiet", "--short", "HEAD"]));
  return { defaultBranch: origin?.defaultBranch, currentTarget };
}
