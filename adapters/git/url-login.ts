import { withoutCredentials } from "../../domain/origin.ts";
import { cancelSignal, type Environment, environment, inScope } from "../system/scope.ts";
import type { Checkout } from "./checkout.ts";
import { git } from "./git.ts";
import { readOwnSettings } from "./settings.ts";

// A URL may hold a login. abcd's clones keep the URL without it, and what runs in them gets the login in its environment.

export function holdsLogin(text: string): boolean {
  return withoutCredentials(text) !== text;
}

/** With these, git reaches origin from a clone as it does from the checkout. `reach` is the checkout's own settings. */
export async function loginVariables({ root, originUrl }: Checkout, reach?: readonly string[]): Promise<Environment> {
  const settings = (reach ?? (await readOwnSettings(root)).reach)
    .filter(holdsLogin)
    .map((setting) => setting.split(/=(.*)/s, 2));
  if (holdsLogin(originUrl)) {
    // git rewrites a URL only once, so the person's own rewriting is done here. The whole server is for submodules.
    const [rewritten, server] = [
      await git(root, ["remote", "get-url", "origin"]),
      /^\w+:\/\/[^/]*\//.exec(originUrl)?.[0],
    ];
    settings.push([`url.${rewritten}.insteadOf`, withoutCredentials(originUrl)]);
    if (server) settings.push([`url.${server}.insteadOf`, withoutCredentials(server)]);
  }
  if (settings.length === 0) return {};
  // As `git -c` passes them on. Some agents drop each variable with KEY in its name, which would break GIT_CONFIG_COUNT.
  const quoted = settings.map((pair) => pair.map((part) => `'${part.replaceAll("'", "'\\''")}'`).join("="));
  return { GIT_CONFIG_PARAMETERS: [environment().GIT_CONFIG_PARAMETERS ?? [], quoted].flat().join(" ").trim() };
}

export async function withUrlLogin<Result>(
  checkout: Checkout,
  work: () => Promise<Result>,
  reach?: readonly string[],
): Promise<Result> {
  const variables = await loginVariables(checkout, reach);
  return inScope({ environment: { ...environment(), ...variables }, signal: cancelSignal() }, work);
}
