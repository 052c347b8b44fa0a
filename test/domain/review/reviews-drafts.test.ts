import { expect, test } from "vitest";
import { coderabbit } from "../../../domain/review/bots/coderabbit.ts";
import { greptile } from "../../../domain/review/bots/greptile.ts";

test.for([
  [{ triggerOnDrafts: true }, ["open"], greptile],
  [{ triggerOnDrafts: true, triggerOnUpdates: true }, ["open", "push"], greptile],
  [{ triggerOnDrafts: true, triggerOnUpdates: true, skipReview: "AUTOMATIC" }, [], greptile],
  [{ triggerOnDrafts: true, autoReview: ["push"] }, ["push"], greptile],
  [{ triggerOnUpdates: true }, [], greptile],
  [{ reviews: { auto_review: { drafts: true } } }, ["open", "push"], coderabbit],
  [{ reviews: { auto_review: { drafts: true, auto_incremental_review: false } } }, ["open"], coderabbit],
])("with %j a bot reviews a draft unasked on %j", ([settings, expected, bot]) => {
  expect(["open", "push"].filter((on) => bot.reviewsDrafts(JSON.stringify(settings), on))).toEqual(expected);
});
