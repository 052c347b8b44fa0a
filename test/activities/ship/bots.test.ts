import { expect, test } from "vitest";
import { detectBots, lookAtBot, triggerBot } from "../../../activities/ship/bots.ts";
import { Config } from "../../../domain/config.ts";
import { openDraft, withCheckout, writes } from "../../support/pulls.ts";

// No bot can be reached, so these stand in for what each one writes. gh and the pull request are real.
const GREPTILE = "greptile-apps[bot]";
const RABBIT = "coderabbitai[bot]";
const HEAD = "a".repeat(40);
const OLD = `${"a".repeat(39)}b`;
const at = (minute) => `2026-12-01T10:0${minute}:00Z`;

const by = (login) => ({ id: 1, user: { login, type: "Bot" }, html_url: "", updated_at: at(5) });
const said = (login, body, rest) => ({ ...by(login), body, ...rest });
const review = (login, body, commit_id = HEAD) =>
  said(login, body, { state: "COMMENTED", commit_id, submitted_at: at(5) });
const onLine = (login, body, original_commit_id = HEAD, rest = {}) =>
  said(login, body, { path: "a.ts", line: 3, commit_id: HEAD, original_commit_id, ...rest });
const asked = (trigger, minute = 1) =>
  said("owner", `${trigger}\n\n<!-- for commit ${HEAD} -->`, { author_association: "OWNER", updated_at: at(minute) });
const check = (conclusion, rest) => ({
  id: 1,
  name: "Greptile Review",
  app: { slug: "greptile-apps" },
  head_sha: HEAD,
  status: conclusion ? "completed" : "in_progress",
  conclusion,
  started_at: at(2),
  completed_at: conclusion && at(6),
  ...rest,
});
const link = (commit) => `(https://github.com/owner/project/commit/${commit})`;
const summary = (commit, text = "No issues found.", subject = "Work") =>
  `${text}\n\n<sub>Reviews (1) · Last reviewed commit: ["${subject}"]${link(commit)}</sub>`;
const marker = (words) => `<!-- This is an auto-generated comment: ${words} by coderabbit.ai -->\n`;
const range = (commit) => `Reviewing files that changed between ${"c".repeat(40)} and ${commit}.\n`;
const recent = (commit) =>
  `<!-- recent_review_start -->\nNo actionable comments were generated in the recent review. 🎉\n${range(commit)}<!-- recent_review_end -->`;
const walkthrough = (...parts) => said(RABBIT, marker("summarize") + parts.join(""));
const P1 = '<img alt="P1" src="p1.svg"> **The rate limit is off by one**';
const NO_CREDIT = "`owner` has reached the 50-credit limit for trial accounts.";
const TOO_MANY = said(GREPTILE, "<!-- greptile-status -->\nToo many files changed for review.");

const pending = (why) => ({ state: "pending", why: expect.stringContaining(why) });
const declined = (why) => ({ state: "declined", why: expect.stringContaining(why) });
const reviewed = (verdict, findings = []) => ({ state: "reviewed", verdict, findings });

const GREPTILE_CASES = {
  silence: [{}, pending("no review came")],
  "a running check": [{ checks: [check(null)], comments: [said(GREPTILE, summary(HEAD))] }, pending("not finished")],
  "a cancelled check": [{ checks: [check("cancelled")] }, declined("cancelled")],
  "a neutral check": [{ checks: [check("neutral")] }, declined("cancelled")],
  "a check cancelled before the trigger": [
    { checks: [check("cancelled")], comments: [asked("@greptileai", 7)] },
    pending("cancelled"),
  ],
  "a failed check": [{ checks: [check("failure")] }, declined("failed")],
  "a passed check with no credit": [
    { checks: [check("success")], reviews: [review(GREPTILE, NO_CREDIT)] },
    declined("out of credit"),
  ],
  "a skip notice": [{ comments: [asked("@greptileai"), TOO_MANY] }, declined("skipped")],
  "an earlier head's skip notice": [{ comments: [TOO_MANY, asked("@greptileai", 7)] }, pending("skipped")],
  "look-alikes": [
    {
      comments: [said("greptile-apps", summary(HEAD))],
      reviews: [review("greptile-app[bot]", "No findings.")],
      checks: [check("success", { app: { slug: "greptile" } })],
    },
    pending("no review came"),
  ],
  "an older commit": [
    {
      comments: [said(GREPTILE, summary(OLD, "Fine.", `x]${link(HEAD)}`))],
      reviews: [review(GREPTILE, "Fine.", OLD)],
      lines: [onLine(GREPTILE, P1, OLD)],
    },
    pending("older commit"),
  ],
  "a reply in a thread": [
    { reviews: [review(GREPTILE, "")], lines: [onLine(GREPTILE, "Yes.", HEAD, { in_reply_to_id: 5 })] },
    pending("no review came"),
  ],
  "a clean summary": [{ comments: [TOO_MANY, said(GREPTILE, summary(HEAD))] }, reviewed("clean")],
  "a summary in the description": [
    { description: `[P0] Not its own.\n<!-- greptile_comment -->\n${summary(HEAD)}<!-- /greptile_comment -->` },
    reviewed("clean"),
  ],
  "a passed check that says nothing": [
    { checks: [check("cancelled"), check("success", { id: 2 })] },
    reviewed("unverified"),
  ],
  "a comment without a label": [
    { comments: [said(GREPTILE, summary(HEAD))], lines: [onLine(GREPTILE, "Hmm.")] },
    reviewed("unverified"),
  ],
  "a finding": [
    { reviews: [review(GREPTILE, "")], lines: [onLine(GREPTILE, P1), onLine("stranger", "[P0] No.")] },
    reviewed("blocking", [{ isBlocking: true, text: "a.ts:3: [P1] **The rate limit is off by one**" }]),
  ],
};

const RABBIT_CASES = {
  "a rate limit that names the head": [
    { comments: [walkthrough(marker("rate limited"), range(HEAD), recent(OLD))] },
    declined("rate-limited"),
  ],
  "a skip notice": [
    { comments: [asked("@coderabbitai review"), walkthrough(marker("skip review"), "Too many files.", range(HEAD))] },
    declined("skipped"),
  ],
  "its answer to a new draft": [
    { comments: [asked("@coderabbitai review"), walkthrough(marker("skip review"), "Draft detected.")] },
    pending("automatic review"),
  ],
  "a review in progress": [
    { comments: [walkthrough(marker("review in progress"), range(HEAD))] },
    pending("not finished"),
  ],
  "an older commit": [{ comments: [walkthrough(recent(OLD))] }, pending("older commit")],
  "a clean pass": [{ comments: [walkthrough(recent(HEAD), "\n| Risk | High |")] }, reviewed("clean")],
  "a finding": [
    {
      reviews: [review(RABBIT, "**Actionable comments posted: 1**")],
      lines: [onLine(RABBIT, "_🟡 Minor_\n\nA name.")],
    },
    reviewed("advisory", [{ isBlocking: false, text: "a.ts:3: _🟡 Minor_ A name." }]),
  ],
};

test.each([
  ["greptile", GREPTILE_CASES],
  ["coderabbit", RABBIT_CASES],
])(
  "only %s's own review of the head counts",
  withCheckout(async ({ github, checkout }, name, cases) => {
    const pull = { ...(await openDraft(github)), head: HEAD };
    for (const [title, [facts, expected]] of Object.entries(cases)) {
      const { comments = [], reviews = [], lines = [], checks = [], description = "" } = facts;
      await github.owner.api("PATCH", "pulls/1", { body: description });
      github.route("GET", "issues/1/comments", { body: comments });
      github.route("GET", "pulls/1/reviews", { body: reviews });
      github.route("GET", "pulls/1/comments", { body: lines });
      github.route("GET", `commits/${HEAD}/check-runs`, { body: { check_runs: checks } });
      expect.soft(await lookAtBot(checkout, name, pull), title).toEqual(expected);
    }
  }),
);

test(
  "posts one trigger for each bot and head",
  withCheckout(async ({ github, checkout }) => {
    const pull = await openDraft(github);
    await Promise.all([1, 2].map(() => triggerBot(checkout, "greptile", pull)));
    await triggerBot(checkout, "greptile", { ...pull, head: HEAD });
    await triggerBot(checkout, "coderabbit", pull);
    expect(writes(github).map(({ body }) => body.split("\n")[0])).toEqual([
      "@greptileai",
      "@greptileai",
      "@coderabbitai review",
    ]);
    expect(await lookAtBot(checkout, "greptile", pull)).toEqual(pending("no review came"));
  }),
);

test(
  "detects a bot by its folder, its file or a recent comment, unless it is turned off",
  withCheckout(async ({ github, repository, checkout }) => {
    const detect = (files, bots) =>
      detectBots(checkout, repository.commit(files), Config.parse({ version: 1, gates: [], review: { bots } }));
    const daysAgo = (days) => ({ updated_at: new Date(Date.now() - days * 86_400_000).toISOString() });
    expect(await detect({})).toEqual([]);
    github.route("GET", "issues/comments", {
      body: [said(GREPTILE, "", daysAgo(91)), said("greptile-apps", "", daysAgo(1))],
    });
    expect(await detect({})).toEqual([]);
    github.route("GET", "pulls/comments", { body: [said(GREPTILE, "", daysAgo(89))] });
    expect(await detect({})).toEqual([
      {
        name: "greptile",
        signal: "a comment of its own in the last 90 days",
        needsTrigger: true,
        deadlineMs: 600_000,
        turnOff: expect.stringContaining("review.bots.greptile"),
      },
    ]);

    const files = {
      "greptile.json": '\ufeff{ "triggerOnDrafts": true }',
      ".coderabbit.yaml": "reviews:\n  auto_review:\n    drafts: true\n",
    };
    expect(await detect(files, { coderabbit: { deadline: "15m" } })).toMatchObject([
      { signal: "greptile.json", needsTrigger: false, deadlineMs: 600_000 },
      { signal: ".coderabbit.yaml", needsTrigger: false, deadlineMs: 900_000 },
    ]);
    expect(await detect({ ".greptile/rules.md": "Be brief.", ".coderabbit.yaml": "a: [" })).toMatchObject([
      { signal: ".greptile/", needsTrigger: true },
      { needsTrigger: true },
    ]);
    expect(
      await detect({ ".greptile/config.json": '{ "triggerOnDrafts": true }' }, { coderabbit: false }),
    ).toMatchObject([{ signal: ".greptile/", needsTrigger: false }]);
    const personal = { ".abcd/.work.local/settings.json": '{ "review": { "bots": { "greptile": false } } }' };
    expect(await detect(personal)).toMatchObject([{ name: "coderabbit" }]);
  }),
);
