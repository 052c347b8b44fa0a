import { loadEmbargo } from "../../activities/embargo/store.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { requireSetUp } from "../../activities/hand-off/sendable.ts";
import { post } from "../../activities/post/post.ts";
import { requireClean, shortenHomes } from "../../activities/scan/text.ts";
import { ISSUE_MAX_CHARACTERS } from "../../domain/forge/issue.ts";
import { type ItemId, parseItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { oneLine } from "../../domain/text.ts";
import { note } from "../output.ts";
import { requireValidHere } from "./start.ts";

interface Options {
  readonly connector?: string;
  readonly note?: string;
  readonly confirm?: string;
}

const TITLE_CHARACTERS = 80;
/** An issue's pinned text holds its title too. */
const LONGEST_TASK = ISSUE_MAX_CHARACTERS - 2 * TITLE_CHARACTERS;

/** Files a task as an issue. An issue cannot be taken back, so what could refuse its send is checked first. */
export async function fileTask(checkout: Checkout, task: string, options: Options): Promise<ItemId> {
  const body = task.trim();
  if (body === "" || body.length > LONGEST_TASK) {
    throw refusal("usage", { verb: "send", problem: `--task takes a text of 1 to ${LONGEST_TASK} characters.` });
  }
  await requireValidHere(checkout.root);
  const { origin } = await requireSetUp(checkout, options.connector);
  await requireClean(shortenHomes(options.note ?? ""), "the note", await loadEmbargo(checkout.root, origin.base));

  const title = oneLine(body.replace(/\n.*/s, ""), TITLE_CHARACTERS);
  const { number, url } = await post(checkout, { operation: "issue-create", title, body }, options);
  note(`Filed ${url}. To send it again, run \`abcd send ${number}\`: --task would file another.`);
  return parseItemId(String(number));
}
