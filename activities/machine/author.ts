import * as z from "zod";
import { isPerson } from "../../domain/attribution.ts";
import type { Identity } from "../../domain/commit.ts";
import { parseAuthor } from "../../domain/machine.ts";
import { asRefusal } from "../../domain/refusal.ts";
import { openForge } from "../forge/client.ts";
import { openCheckout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { actingAs } from "../git/identity.ts";
import { type Environment, environment } from "../system/scope.ts";

const Account = z.object({ id: z.int(), login: z.string(), name: z.string().nullish() });

/** Makes the person the checkout's author. Its line never names whom the machine had before. */
export async function setAuthor(root: string, login?: string): Promise<{ line: string; variables: Environment }> {
  const found = await lookUp(root, login).catch((error: unknown) => asRefusal(error).reason.code);
  const typed = environment().ABCD_AUTHOR?.trim();
  const author = typeof found === "string" ? parseAuthor(typed ?? "") : found;
  const failed = typeof found === "string" && `The forge did not name the person (${found})`;
  if (!author || !isPerson(author, "author")) {
    const problem = typed ? "is not a person's `Name <address>`" : "is not set";
    return { line: `${failed} and ABCD_AUTHOR ${problem}, so no author was set.`, variables: {} };
  }
  await git(root, ["config", "--local", "user.name", author.name]);
  await git(root, ["config", "--local", "user.email", author.email]);
  // Where the machine sets git's identity by variables, they outrank the checkout's settings.
  const variables = Object.fromEntries(Object.entries(actingAs(author)).filter(([name]) => environment()[name]));
  const named = `${author.name} <${author.email}>`;
  return { line: failed ? `${failed}, so the author is ABCD_AUTHOR, ${named}.` : `The author is ${named}.`, variables };
}

/** The person, or why not. */
async function lookUp(root: string, sender: string | undefined): Promise<Identity | string> {
  const forge = await openForge(await openCheckout(root));
  const { id, login, name } = await forge.get(sender ? `/users/${encodeURIComponent(sender)}` : "/user", Account);
  const email = `${id}+${login}@users.noreply.github.com`;
  const identities = [name?.trim() || login, login].map((known) => ({ name: known, email }));
  return identities.find((identity) => isPerson(identity, "author")) ?? "the account is a bot's";
}
