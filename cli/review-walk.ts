import type { LocatedItem } from "../app/checkout.ts";
import { hasForge } from "../app/checkout.ts";
import { dropItem } from "../app/drop.ts";
import { startEdit } from "../app/edit.ts";
import { landItems } from "../app/land/land.ts";
import { retryItem } from "../app/retry.ts";
import type { ReviewQueue } from "../app/review.ts";
import { showInPager } from "../app/review-display.ts";
import { Exit } from "../domain/exit.ts";
import type { Row } from "../domain/hand-off/row.ts";
import type { ItemId } from "../domain/ids.ts";
import { commandFor } from "../domain/land/progress.ts";
import { describeReason, fullReason, isRefusal } from "../domain/refusal.ts";
import type { ReviewEntry } from "../domain/review-queue.ts";
import { consentFor } from "../domain/review-queue.ts";
import { columns, paragraphs, pluralise } from "../domain/text.ts";
import { ask, askKey } from "./input.ts";
import type { Outcome } from "./output.ts";
import { print } from "./output.ts";
import { describeEdit, describeHandOff } from "./views/hand-off.ts";
import { landOutcome } from "./views/land.ts";
import { colouredPatch, describeCard, describeOthers } from "./views/review.ts";

type Checkout = LocatedItem["checkout"];
type Decision = "accepted" | "sent back" | "being edited" | "dropped" | "skipped";

const CONSENT = {
  accept: "accept",
  approve: "approve the tooling change",
  collect: "collect, and accept",
  salvage: "salvage, and accept",
  adopt: "adopt, and accept",
};
const DELIVERIES = { p: "push", o: "pull-request", b: "branch" } as const;

/** Asks about each item in turn. Each decision takes effect at once, so leaving half way loses none. */
export async function walkThrough(checkout: Checkout, queue: ReviewQueue, isNamed: boolean): Promise<Outcome> {
  const isSettled = (entry: ReviewEntry): boolean => !isNamed && entry.isAccepted && entry.group === "readyToLand";
  const decisions = new Map<ItemId, Decision>(queue.entries.filter(isSettled).map(({ item }) => [item, "accepted"]));
  const open = queue.entries.filter((entry) => !isSettled(entry));
  if (queue.others.length > 0) print(`${describeOthers(queue.others)}\n`);

  for (const [index, entry] of open.entries()) {
    print(`${describeCard(entry, index, open.length)}\n`);
    const decision = await decide({ checkout, item: entry.item }, queue, entry);
    if (!decision)
      return { json: null, text: paragraphs([describeDecisions(decisions), "Next: `abcd review` goes on from here."]) };
    decisions.set(entry.item, decision);
    print(`${entry.item}: ${decision}.\n`);
  }

  const accepted = [...decisions].flatMap(([item, decision]) => (decision === "accepted" ? [item] : []));
  print(describeDecisions(decisions));
  if (accepted.length === 0) return { json: null, text: "Next: `abcd` lists what is under way." };
  const proposing = (await hasForge(checkout)) ? { o: "open a pull request" } : {};
  const key = await choose(`\nLand ${pluralise(accepted.length, "accepted item")}?`, {
    p: "push",
    ...proposing,
    b: "only make a branch",
    n: "not now",
  });
  if (!key || key === "n")
    return {
      json: null,
      text: `Next: to land them, run \`${commandFor({ items: accepted.map((item) => ({ item })), squash: false, delivery: "push" })}\`.`,
    };
  const options = { squash: false, delivery: DELIVERIES[key] };
  return landOutcome(await landItems(checkout, accepted, options), options);
}

function choose<Key extends string>(
  question: string,
  labels: Partial<Record<Key, string | false>>,
): Promise<Key | undefined> {
  const offered = Object.entries(labels).filter(([, label]) => label);
  // The terminal must be listening before the question is out, or a quick key would wait for Enter.
  const answer = askKey(offered.map(([key]) => key as Key));
  print([question, ...offered.map(([key, label]) => `[${key}] ${label}`)].filter(Boolean).join("  "));
  return answer;
}

/** Undefined when the person leaves. A step that is refused says why, and the question is asked again. */
async function decide(located: LocatedItem, queue: ReviewQueue, entry: ReviewEntry): Promise<Decision | undefined> {
  const { item } = entry;
  let row: Row = entry;
  for (;;) {
    const consent = consentFor(row);
    const hasWork = entry.diffstat !== null;
    const key = await choose("", {
      a: consent && CONSENT[consent],
      r: "send back with a note",
      e: hasWork && "edit",
      x: "drop",
      s: "skip",
      d: hasWork && "diff",
      q: "quit",
    });
    try {
      switch (key) {
        case "a":
          row = await queue.accept(item);
          if (consentFor(row) === "accept") return "accepted";
          print(`${describeHandOff(row)}\n`);
          break;
        case "r": {
          const note = await ask("Your note for the agent, which starts a new session (empty to go back):");
          if (!note) break;
          const sent = await retryItem(located, { note });
          if (sent.exit === Exit.done) return "sent back";
          print(`${describeHandOff(sent.row)}\n`);
          break;
        }
        case "e":
          print(describeEdit(await startEdit(located)));
          return "being edited";
        case "x":
          await dropItem(located, await ask("Why? This goes to origin, and may be empty (Ctrl-C to go back):"));
          return "dropped";
        case "d":
          await showInPager(
            queue.checkout,
            colouredPatch((await queue.readPatch(item)) ?? "The diff is too large to show.\n"),
          );
          break;
        case "s":
          return "skipped";
        default:
          return undefined;
      }
    } catch (error) {
      if (!isRefusal(error, "interrupted")) print(`${describeReason(fullReason(error))}\n`);
    }
  }
}

function describeDecisions(decisions: ReadonlyMap<ItemId, Decision>): string {
  const kinds = [...new Set(decisions.values())];
  return columns(
    kinds.map((kind) => [
      kind,
      [...decisions].flatMap(([item, decision]) => (decision === kind ? [item] : [])).join(", "),
    ]),
  ).join("\n");
}
