import { shortId } from "../../domain/commit.ts";
import type { ItemId } from "../../domain/ids.ts";
import { describeReview, SHIP_MEANING } from "../../domain/ship/words.ts";
import { counted, indented } from "../../domain/text.ts";
import { describeReason, type Outcome } from "../output.ts";
import type { Ship } from "../ship/read.ts";
import { factLines } from "./hand-off.ts";

const MOST_FINDINGS = 20;

export function shipOutcome(item: ItemId, ship: Ship): Outcome {
  return { json: ship, text: `${item}\n${indented(describeShip(ship))}\n\n${nextAfterShip(ship)}` };
}

export function describeShip({ state, pull, branch, commit, reviews, notes }: Ship): string {
  const facts = factLines({
    State: `${state} (${SHIP_MEANING[state]})`,
    Pull: pull && `${pull.url}${pull.isDraft ? " (draft)" : ""}`,
    Branch: commit && `${branch} at ${shortId(commit)}`,
    Reviews: reviews.length > 0 ? reviews.map(withFindings).join("\n") : pull && "none: no bot or reviewer is set up",
  });
  return [facts, ...notes.map((text) => `Note: ${text}`)].join("\n");
}

function withFindings(review: Ship["reviews"][number]): string {
  const { findings, log, result } = review;
  const shown = findings
    .toSorted((one, other) => Number(other.isBlocking) - Number(one.isBlocking))
    .slice(0, MOST_FINDINGS);
  const rest = findings.length - shown.length;
  const lines = [
    ...shown.map(({ text }) => text),
    ...(rest > 0 ? [`${counted(rest, "more finding")}, which --json lists`] : []),
    ...(log && result !== "clean" ? [`Its output is in ${log}`] : []),
  ];
  return [describeReview(review), ...lines.map(indented)].join("\n");
}

export function nextAfterShip({ item, state, reason, pull, reviews }: Ship): string {
  if (reason) return describeReason(reason);
  if (state !== "ready" && state !== "draft") return `Next: follow it with \`abcd ship ${item}\`.`;
  const silent = reviews.filter(({ result }) => result === "not-reviewed").map(({ name }) => name);
  const next = state === "draft" ? `mark it ready with \`gh pr ready ${pull?.number}\`` : "review it and merge it";
  return [
    ...(silent.length > 0 ? [`Not reviewed by ${silent.join(" or ")}.`] : []),
    `Next: ${next}. To send its review comments and failed checks to the agent, run \`abcd retry ${item}\`.`,
  ].join("\n");
}
