import * as z from "zod";
import { type Login, UNKNOWN_EXPIRY } from "../../domain/away/stall.ts";
import { parseOriginUrl } from "../../domain/origin.ts";
import { ifRefused, refusal } from "../../domain/refusal.ts";
import { validate } from "../../domain/settings-file.ts";
import { addressOfOrigin } from "../forges/github/address.ts";
import type { Checkout } from "../git/checkout.ts";
import { readPersonalSettings, SETTINGS_PATH } from "../working-copy/settings.ts";
import { TokenSource } from "./token.ts";
import { BaseUrl } from "./web-api.ts";

// What the hosts that are reached with an API key have in common.

/** The personal keys of such a connector, with its defaults. */
export function keySettings(
  variable: string,
  baseUrl: string,
): { token: z.ZodDefault<typeof TokenSource>; baseUrl: z.ZodPrefault<typeof BaseUrl> } {
  return { token: TokenSource.default({ variable }), baseUrl: BaseUrl.prefault(baseUrl) };
}

export async function readPersonal<Shape extends z.ZodRawShape>(
  connector: string,
  root: string,
  shape: Shape,
): Promise<z.infer<z.ZodObject<Shape, z.core.$strict>>> {
  const keys = (await readPersonalSettings(root)).connectors[connector] ?? {};
  return validate(z.strictObject(shape), keys, SETTINGS_PATH, ["connectors", connector]);
}

export function succeeds(check: Promise<unknown>): Promise<boolean> {
  return check.then(() => true, ifRefused()).then(Boolean);
}

/** `opening` reads the key. */
export async function keyLogin(opening: Promise<unknown>): Promise<Login> {
  const login: Login = {
    kind: "model-service-key",
    scope: ["model-service"],
    expiry: UNKNOWN_EXPIRY,
    fix: "The host does not say when its key expires. Look at the page where you made it.",
  };
  return (await succeeds(opening))
    ? login
    : { ...login, isMissing: true, fix: "Provide the host's key. `abcd doctor` says how." };
}

/** Origin as a host knows it, with no login. */
export async function originForHost(connector: string, checkout: Checkout): Promise<{ url: string; repo: string }> {
  const { host, path } = parseOriginUrl(checkout.originUrl);
  const address = (await addressOfOrigin(checkout)) ?? { host, repo: path };
  if (!address.host)
    throw refusal("host-lacks-repository", { connector, remedy: "Give it an origin that is not on this computer" });
  return { url: `https://${address.host}/${address.repo}`, repo: address.repo };
}
