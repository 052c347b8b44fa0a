import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

const AGAIN = "To go on, run `abcd ship {item}`.";

export const shipReasons = {
  "no-landing-branch": {
    exit: Exit.refused,
    blame: "person",
    cause: "This working copy has no branch {branch} to ship.",
    fix: "Build and check it with `abcd collect {item}`.",
  },
  "no-receipt": {
    exit: Exit.refused,
    blame: "person",
    cause: "{branch} is at {commit}, and the gates have not passed on that commit in this working copy.",
    fix: "Run `abcd preflight {item}`, or send a failure back to the agent with `abcd retry {item}`.",
  },
  "base-dropped": {
    exit: Exit.refused,
    blame: "person",
    cause: "{branch} is built on commits that have since been taken off the default branch, and would bring them back.",
    fix: "Run `abcd collect {item}`, which builds the work on today's default branch. Then ship.",
  },
  "landing-behind": {
    exit: Exit.refused,
    blame: "person",
    cause: "{branch} on origin has commits that your landing branch lacks, and abcd never forces a push.",
    fix: "Run `abcd collect {item}`, which builds on them and runs the gates again. Then ship.",
  },
  "early-push-unanswered": {
    exit: Exit.confirm,
    blame: "person",
    cause: "This repository is public, so pushing at once publishes the work before your local reviewers have read it.",
    fix: "Add --early-push, or --no-early-push to run them first. abcd remembers the answer.",
  },
  "signing-failed": {
    exit: Exit.refused,
    blame: "machine",
    cause: "git is set to sign commits, and could not sign these. Nothing was pushed.",
    fix: "Run `abcd ship {item}` from a terminal in which `git commit -S` works.",
  },
  "still-shipping": {
    exit: Exit.pending,
    blame: "person",
    cause: "{item} is being shipped.",
    fix: "Follow it with `abcd ship {item}`, or end it with `abcd cancel {item}`.",
  },
  "ship-push-failed": {
    exit: Exit.refused,
    blame: "person",
    cause: "The push to {branch} failed, or a hook refused it.",
    fix: "Mend what git reports, then run `abcd ship {item}`.",
  },
  "ship-not-pushed": {
    exit: Exit.refused,
    blame: "person",
    cause: "`abcd ship` pushes from your terminal, and made no push within {deadline}.",
    fix: AGAIN,
  },
  "pull-closed": {
    exit: Exit.refused,
    blame: "person",
    cause: "Pull request #{number} was closed or merged during the reviews.",
    fix: "See the item's state with `abcd show {item}`. `abcd ship {item}` would open a new one.",
  },
  "pull-moved": {
    exit: Exit.refused,
    blame: "person",
    cause: "{branch} changed on origin during the reviews, so they do not cover its head.",
    fix: "Run `abcd collect {item}` to check the new head, then `abcd ship {item}`.",
  },
  "review-blocks": {
    exit: Exit.refused,
    blame: "agent",
    cause: "Findings by {names} block this work.",
    fix: "Send them to the agent with `abcd retry {item}`. To overrule them, run `{overrule}`.",
  },
  "ship-cancelled": { exit: Exit.refused, blame: "person", cause: "The ship was cancelled.", fix: AGAIN },
  "ship-gave-up": {
    exit: Exit.refused,
    blame: "machine",
    cause: "A step of the ship timed out, or lost its worker, every time it was tried.",
    fix: "Look at worker.log in abcd's home, then run `abcd ship {item}`.",
  },
  "ship-terminated": {
    exit: Exit.refused,
    blame: "person",
    cause: "The ship's workflow was ended from outside abcd.",
    fix: AGAIN,
  },
  "prune-unconfirmed": {
    exit: Exit.confirm,
    blame: "person",
    cause: "Nothing was removed. These branches on origin hold only work that has landed:\n{branches}",
    fix: "To delete them, run `abcd prune --remote --yes`.",
  },
} as const satisfies ReasonTable;
