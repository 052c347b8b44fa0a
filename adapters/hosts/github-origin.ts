import type { ForgeAddress } from "../../domain/forge/records.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import type { ForgeApi } from "../forges/api.ts";
import { findGithubAddress } from "../forges/github/address.ts";
import { githubApi } from "../forges/github/api.ts";
import { forgeKindOf, namedKind } from "../forges/registry.ts";
import type { RemoteUrl } from "../forges/remote.ts";
import { openOwnCheckout } from "../git/checkout.ts";
import type { Offer } from "./host.ts";

/** For a host that is a part of GitHub. Makes no network call. */
export async function openGithubApi(
  kind: string,
  origin: RemoteUrl,
  find: (origin: RemoteUrl, isNamed: boolean) => Promise<ForgeAddress | undefined> = findGithubAddress,
): Promise<ForgeApi> {
  await requireGithub(kind, origin);
  const address = await find(origin, (await namedKind(origin)) !== undefined);
  if (!address) throw refusal("no-forge", { source: "origin" });
  return githubApi(address);
}

/** The offer of such a host on another forge. Undefined on GitHub. */
export async function offerElsewhere(kind: string, root: string): Promise<Offer<never> | undefined> {
  try {
    await requireGithub(kind, await openOwnCheckout(root));
    return undefined;
  } catch (error) {
    if (!isRefusal(error, "connector-needs-github")) throw error;
    return { settings: undefined, isReady: false, advice: [], refusal: error };
  }
}

async function requireGithub(kind: string, origin: RemoteUrl): Promise<void> {
  const { name, title } = await forgeKindOf(origin);
  if (name !== "github") throw refusal("connector-needs-github", { kind, forge: title });
}
