import type { Config } from "../../domain/config.ts";
import type { GuardFacts } from "../../domain/guard/verdict.ts";
import { openCheckout } from "../git/checkout.ts";
import { peekOrigin } from "../git/fetch.ts";
import { gitIfAny, tryGit } from "../git/git.ts";
import { findPlace } from "../session/place.ts";
import { readSessionState, type SessionState } from "../session/state.ts";

/** Undefined unless `begin` has run here and its connector still recognises the place: a person may open the clone later. */
export async function guardedSession(root: string): Promise<{ session: SessionState; config: Config } | undefined> {
  const session = await readSessionState(root);
  if (!session) return undefined;
  const { connector, project } = await findPlace(root);
  return connector && { session, config: project.config };
}

export async function pushFacts(root: string): Promise<Omit<GuardFacts, "branch">> {
  const origin = await peekOrigin(await openCheckout(root)).catch(() => undefined);
  // With push.default=upstream, a branch of any name can push to the default one.
  const configured = await tryGit(root, ["rev-parse", "--symbolic-full-name", "@{push}"]);
  const currentTarget =
    /^refs\/remotes\/[^/]+\/(.+)$/m.exec(configured.stdout)?.[1] ??
    (await gitIfAny(root, ["symbolic-ref", "--quiet", "--short", "HEAD"]));
  return { defaultBranch: origin?.defaultBranch, currentTarget };
}
