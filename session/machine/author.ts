import { openForge } from "../../adapters/forges/registry.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { git } from "../../adapters/git/git.ts";
import { actingAs, readIdentity } from "../../adapters/git/own-commits.ts";
import { type Environment, environment } from "../../adapters/system/scope.ts";
import { type Attribution, isPerson } from "../../domain/attribution.ts";
import type { Identity } from "../../domain/commit.ts";
import { BUNDLE_PATH } from "../../domain/paths.ts";
import { asRefusal } from "../../domain/refusal.ts";

const STAND_IN: Identity = { name: "Agent", email: "noreply@example.invalid" };

/** Makes the person the checkout's author. Its line never names whom the machine had before. */
export async function setAuthor(
  root: string,
  attribution: Attribution,
  login?: string,
): Promise<{ line: string; variables: Environment }> {
  const found = await lookUpAuthor(root, login).catch((error: unknown) => asRefusal(error).reason.code);
  const typed = environment().ABCD_AUTHOR?.trim();
  const author = typeof found === "string" ? parseAuthor(typed ?? "") : found;
  const failed = typeof found === "string" && `The forge did not name the person (${found})`;
  if (!author || !isPerson(author, "author")) {
    if (attribution === "adopt" && !(await readIdentity(root, "author"))) {
      await useIdentity(root, STAND_IN);
      return {
        line: "git had no author, so it has a stand-in. The work is remade under the person's name.",
        variables: {},
      };
    }
    const problem = typed ? "is not a person's `Name <address>`" : "is not set";
    return { line: `${failed} and ABCD_AUTHOR ${problem}, so no author was set.`, variables: {} };
  }
  await useIdentity(root, author);
  // Where the machine sets git's identity by variables, they outrank the checkout's settings.
  const variables = Object.fromEntries(Object.entries(actingAs(author)).filter(([name]) => environment()[name]));
  const named = `${author.name} <${author.email}>`;
  return { line: failed ? `${failed}, so the author is ABCD_AUTHOR, ${named}.` : `The author is ${named}.`, variables };
}

async function useIdentity(root: string, { name, email }: Identity): Promise<void> {
  await git(root, ["config", "--local", "user.name", name]);
  await git(root, ["config", "--local", "user.email", email]);
}

/** The person, or why not. */
async function lookUpAuthor(root: string, sender: string | undefined): Promise<Identity | string> {
  const forge = await openForge(await openCheckout(root));
  const { login, name, email, isBot } = await forge.readAccount(sender);
  const identities = (isBot ? [] : [name?.trim() || login, login]).map((known) => ({ name: known, email }));
  return identities.find((identity) => isPerson(identity, "author")) ?? "the account is a bot's";
}

export const HOW_TO_LEAVE_ROOT = `Your shell is root, and no check runs as root. Run every later command, git and the gates included, as \`node ${BUNDLE_PATH} as-user -- <command>\`, or \`… as-user -- sh -c '<command line>'\`.`;

/** Reads `Name <address>`, with or without the quotes that a settings page keeps. */
function parseAuthor(text: string): Identity | undefined {
  const [, name, email] = /^["']?([^<>\n]*?)["']?\s*<\s*([^<>\s@]+@[^<>\s]+)\s*>["']?$/.exec(text.trim()) ?? [];
  return name && email ? { name, email } : undefined;
}
