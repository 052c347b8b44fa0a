import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Checkout, openCheckout, repositoryRoot } from "../../activities/git/checkout.ts";
import { tryGit } from "../../activities/git/git.ts";
import { returnList } from "../../domain/away/return-list.ts";
import { Exit } from "../../domain/exit.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { describeReason, note, type Outcome } from "../output.ts";
import { describeReturnList } from "./view.ts";

const NOTHING =
  "Nothing is under way.\nNext: `abcd ready` lists the open items that are ready, and `abcd --help` every verb.";

export async function run(): Promise<Outcome> {
  const checkout = await setUpCheckout();
  // Loaded only now, since a newcomer's first `abcd` needs no Temporal.
  const { readSituation } = await import("./situation.ts");
  const situation = await readSituation(checkout);
  const { unread } = situation;
  for (const { source, reason } of unread) note(`abcd: left out ${source}: ${describeReason(reason)}`);
  const list = returnList(situation, new Date());
  const [json, text] = [{ ...list, unread }, describeReturnList(list)];
  // With nothing to list, an unread source must not pass for "nothing is under way".
  return text === "" && unread.length > 0 ? { json, text, exit: Exit.refused } : { json, text: text || NOTHING };
}

/** Asks no remote, since the bare command is also what people type to find out what abcd is. */
async function setUpCheckout(): Promise<Checkout> {
  const root = await repositoryRoot(process.cwd()).catch((error: unknown) => {
    const isOutside = isRefusal(error, "no-repository") && error.detail?.includes("not a git repository");
    throw isOutside ? refusal("nothing-to-list", { why: "this folder is in no repository" }) : error;
  });
  const isSetUp =
    existsSync(join(root, CONFIG_PATH)) ||
    (await tryGit(root, ["cat-file", "-e", `refs/remotes/origin/HEAD:${CONFIG_PATH}`])).exitCode === 0;
  if (!isSetUp) throw refusal("nothing-to-list", { why: "abcd is not set up in this repository" });
  return openCheckout(root);
}
