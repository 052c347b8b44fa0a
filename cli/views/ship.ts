import type { Ship } from "../../app/rows/ships.ts";
import { shortId } from "../../domain/commit.ts";
import { describeReason } from "../../domain/refusal.ts";
import { describeReview, howToMarkReady, SHIP_MEANING } from "../../domain/ship/progress.ts";
import { indented, pluralise } from "../../domain/text.ts";
import type { Outcome } from "../output.ts";
import { factLines } from "./hand-off.ts";

const MOST_FINDINGS = 20;

export function shipOutcome(ship: Ship): Outcome {
  return { json: ship, text: `${ship.item}\n${indented(describeShip(ship))}\n\n${nextAfterShip(ship)}` };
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
    ...(rest > 0 ? [`${pluralise(rest, "more finding")}, which --json lists`] : []),
    ...(log && result !== "clean" ? [`Its output is in ${log}`] : []),
  ];
  return [describeReview(review), ...lines.map(indented)].join("\n");
}

export function nextAfterShip({ item, state, reason, pull, reviews }: Ship): string {
  if (reason) return describeReason(reason);
  if (state !== "ready" && state !== "draft") return `Next: follow it with \`abcd ship ${item}\`.`;
  const silent = reviews.filter(({ result }) => result === "not-reviewed").map(({ name }) => name);
  const next =
    state === "draft" && pull ? `when you are content with it, ${howToMarkReady(pull)}` : "review it and merge it";
  return [
    ...(silent.length > 0 ? [`Not reviewed by ${silent.join(" or ")}.`] : []),
    `Next: ${next}. To send its review comments and failed checks to the agent, run \`abcd retry ${item}\`.`,
  ].join("\n");
}
