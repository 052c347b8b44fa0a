import * as z from "zod";
import { StoredReason } from "../hand-off/progress.ts";
import type { LandRequest } from "../hand-off/request.ts";
import { ItemId, RequestId } from "../ids.ts";
import type { Reason } from "../refusal.ts";
import { markdownFacts, shellWord } from "../text.ts";

/** What became of one item that `land` was asked for. */
export const LandVerdict = z.object({
  item: ItemId,
  outcome: z.enum(["stacked", "conflict", "breaks-gates", "skipped"]),
  /** The other items that it conflicts, or breaks the gates, with. */
  with: z.array(ItemId),
  reason: StoredReason.nullable(),
});
export type LandVerdict = z.infer<typeof LandVerdict>;

export function skipped(item: ItemId, reason: Reason): LandVerdict {
  return { item, outcome: "skipped", with: [], reason };
}

const OPEN_LAND_STATES = ["stacking", "checking", "pushing", "finishing"] as const;

/** What one run of the land workflow says of itself, in its memo and its `status` query. A stored format. */
export const LandProgress = z.object({
  request: RequestId,
  state: z.enum([...OPEN_LAND_STATES, "ready", "pushed", "opened", "nothing"]),
  /** Goes up each time that origin has moved under a push. */
  round: z.int(),
  /** Why it got less far than it was asked to. */
  reason: StoredReason.nullable(),
  pull: z.object({ number: z.int(), url: z.string() }).nullable(),
  notes: z.array(z.string()),
});
export type LandProgress = z.infer<typeof LandProgress>;

export function isLandUnderWay(state: LandProgress["state"]): state is (typeof OPEN_LAND_STATES)[number] {
  return OPEN_LAND_STATES.some((open) => open === state);
}

export const LAND_MEANING: Readonly<Record<LandProgress["state"], string>> = {
  stacking: "putting the work on the default branch",
  checking: "running the gates",
  pushing: "waiting for `abcd land` to push from your terminal",
  finishing: "recording what was pushed",
  ready: "the stack passed, and is on a local branch",
  pushed: "the stack is on the default branch",
  opened: "the stack is in a pull request",
  nothing: "nothing could land",
};

export const MOST_LAND_ITEMS = 200;
export const MOST_LAND_ROUNDS = 4;

/** A land as Markdown, for the Temporal Web UI. */
export function landDetails({ state, pull, reason }: LandProgress): string {
  return markdownFacts({
    State: `${state}, ${LAND_MEANING[state]}`,
    "Pull request": pull?.url,
    Why: reason?.message,
    Next: reason?.fix,
  });
}

/** The command line that asks for these items, in this way. */
export function commandFor({
  items,
  squash,
  delivery,
  signoff,
  branch,
  wording,
}: { items: readonly { item: ItemId }[] } & Pick<
  LandRequest,
  "squash" | "delivery" | "signoff" | "branch" | "wording"
>): string {
  const flags = [
    squash && "--squash",
    delivery !== "branch" && `--${delivery}`,
    signoff && "--signoff",
    branch && `--branch ${shellWord(branch)}`,
    wording?.title && `--title ${shellWord(wording.title)}`,
    wording?.body && "--body-file <file>",
  ];
  return ["abcd land", ...items.map(({ item }) => item), ...flags.filter(Boolean)].join(" ");
}
