import { parse } from "yaml";
import * as z from "zod";
import { type Bot, blockIn, FAILED, IN_PROGRESS, type Markers, type Notice, RATE_LIMITED, SKIPPED } from "../bot.ts";

const ReviewsDrafts = z.object({
  reviews: z.object({
    auto_review: z.object({
      drafts: z.literal(true),
      enabled: z.literal(true).optional(),
      auto_incremental_review: z.boolean().catch(true),
    }),
  }),
});

const SUMMARY = "summarize by coderabbit.ai";
const RECENT_REVIEW: Markers = ["<!-- recent_review_start -->", "<!-- recent_review_end -->"];
const RANGE = /between [0-9a-f]{40,64} and ([0-9a-f]{40,64})\b/;
// It answers every new draft so, even when the comment that asks for a review is already there.
const NOT_ASKED: Notice = { why: "it skipped its automatic review, and gave no other", isFinal: false };
const NOTICES: readonly [RegExp, Notice][] = [
  [/review in progress by coderabbit\.ai/, IN_PROGRESS],
  [/rate limited by coderabbit\.ai/, RATE_LIMITED],
  [/failure by coderabbit\.ai/, FAILED],
  [/skip review by coderabbit\.ai.{0,1000}(?:draft detected|auto(?:matic)? reviews)/is, NOT_ASKED],
  [/skip review by coderabbit\.ai/, SKIPPED],
  [/review paused by coderabbit\.ai/, NOT_ASKED],
];

/** It has no `check`: its commit status says success even when it reviewed nothing. */
export const coderabbit: Bot = {
  name: "coderabbit",
  login: "coderabbitai[bot]",
  trigger: "@coderabbitai review",
  signals: [".coderabbit.yaml", ".coderabbit.yml"].map((path) => ({ path, settings: path })),
  descriptionBlock: [
    "<!-- This is an auto-generated comment: release notes by coderabbit.ai -->",
    "<!-- end of auto-generated comment: release notes by coderabbit.ai -->",
  ],
  reviewsDrafts(settings, on) {
    const automatic = ReviewsDrafts.safeParse(parse(settings, { logLevel: "error" })).data?.reviews.auto_review;
    return automatic !== undefined && (on === "open" || automatic.auto_incremental_review);
  },
  read(text) {
    const notice = NOTICES.find(([marker]) => marker.test(text))?.[1];
    // A notice names the range that it did not review in the same words.
    const review = blockIn(text, RECENT_REVIEW) ?? (notice ? "" : text);
    return { commit: text.includes(SUMMARY) ? RANGE.exec(review)?.[1] : undefined, review, notice };
  },
};
