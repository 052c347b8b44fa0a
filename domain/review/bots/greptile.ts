import JSON5 from "json5";
import * as z from "zod";
import { type Bot, FAILED, type Notice, RATE_LIMITED, SKIPPED } from "../bot.ts";

const Settings = z.object({
  triggerOnDrafts: z.boolean().catch(false),
  triggerOnUpdates: z.boolean().catch(false),
  /** The newer way to name the events. */
  autoReview: z.array(z.string()).optional(),
  skipReview: z.string().nullish(),
});

const FOOTER = "Last reviewed commit";
const COMMIT_LINK = /\/commit\/([0-9a-f]{40,64})\)/g;
const HAS_FINDINGS = /\balt="P\d"|Confidence Score/;
const NOTICES: readonly [RegExp, Notice][] = [
  [/too many files changed|no reviewable files|review (?:was )?skipped|skipped (?:this|the) review/i, SKIPPED],
  [/(?:credit|review|usage|rate)[ -]limit|trial (?:has )?(?:ended|expired)|reviews (?:are )?paused/i, RATE_LIMITED],
  [/encountered an error/i, FAILED],
  [/<!-- greptile-status -->/, { why: "it posted a status notice, and no review", isFinal: false }],
];

export const greptile: Bot = {
  name: "greptile",
  login: "greptile-apps[bot]",
  trigger: "@greptileai",
  signals: [
    { path: ".greptile/", settings: ".greptile/config.json" },
    { path: "greptile.json", settings: "greptile.json" },
  ],
  check: { app: "greptile-apps", name: "Greptile Review" },
  descriptionBlock: ["<!-- greptile_comment -->", "<!-- /greptile_comment -->"],
  reviewsDrafts(text, on) {
    const { triggerOnDrafts, triggerOnUpdates, autoReview, skipReview } = Settings.parse(JSON5.parse(text));
    return triggerOnDrafts && !skipReview && (autoReview?.includes(on) ?? (on === "open" || triggerOnUpdates));
  },
  read(text) {
    // The link's label is the commit's subject, which could hold a link of its own. The real target comes last.
    const footer = text.includes(FOOTER) ? text.slice(text.lastIndexOf(FOOTER)) : "";
    const commit = [...footer.matchAll(COMMIT_LINK)].at(-1)?.[1];
    // A review of a rate limiter uses the same words as a notice.
    const isReview = commit !== undefined || HAS_FINDINGS.test(text);
    return { commit, review: text, notice: isReview ? undefined : NOTICES.find(([words]) => words.test(text))?.[1] };
  },
};
