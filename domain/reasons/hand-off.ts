import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const handOffReasons = {
  blocked: {
    exit: Exit.refused,
    blame: "person",
    cause: "{item} is blocked by {blockers}, still open.",
    fix: "Finish the blocker first, or take it out of the record's blocked_by and push.",
  },
  "item-finished": {
    exit: Exit.refused,
    blame: "person",
    cause: "{item} is finished on origin's default branch, so there is nothing to reserve or ship.",
    fix: "For more work on it, capture a new item.",
  },
  embargoed: {
    exit: Exit.refused,
    blame: "item",
    cause: "The record of {item} holds embargoed text, so it is not sent.",
    fix: "Work on it by hand until its advisory is published, then run `abcd embargo intake`.",
  },
  "outsider-issue": {
    exit: Exit.confirm,
    blame: "person",
    cause: "{item} was written by someone outside the project, and an agent would act on its text.",
    fix: "Read it with `abcd brief {item}`, then run `abcd send {item} --confirm-outsider`.",
  },
  "no-diff": {
    exit: Exit.refused,
    blame: "person",
    cause:
      "{item} has no work to show: none was built here, and its branch on origin adds nothing to the default branch.",
    fix: "Run `abcd show {item}` to see where it stands.",
  },
  "no-log": {
    exit: Exit.refused,
    blame: "person",
    cause: "This computer has no log of {item}. Gates and local sessions leave one, until `abcd prune` removes it.",
    fix: "Run `abcd show {item}` to see where it stands, and for a hosted session's link.",
  },
  "item-held": {
    exit: Exit.held,
    blame: "person",
    cause: "Someone else holds {item} until {until}.",
    fix: "Ask them to run `abcd release {item}`, or wait until then.",
  },
  "held-by-other-copy": {
    exit: Exit.held,
    blame: "person",
    cause: "You hold {item} from another working copy, until {until}.",
    fix: "Work from that copy, or move the reservation here with `abcd reserve {item} --take-over`.",
  },
  "reservation-lost": {
    exit: Exit.held,
    blame: "person",
    cause: "A different holder now has {item}.",
    fix: "Do no work on it. In a session, hand back with `--state stopped`.",
  },
  "push-refused": {
    exit: Exit.refused,
    blame: "item",
    transient: true,
    cause: "origin did not take a push to {branch}.",
    fix: "Check that you may push, and that no branch rule on origin covers {branch}.",
  },
  "work-waiting": {
    exit: Exit.refused,
    blame: "person",
    cause: "{item} has handed-back work on {branch} that has not landed.",
    fix: "See it with `abcd show {item}`. Check it with `abcd collect {item}`, or have it redone with `abcd retry {item}`.",
  },
  "still-running": {
    exit: Exit.pending,
    blame: "person",
    cause: "The hand-off of {item} is still running.",
    fix: "Follow it with `abcd wait {item}`, or end it with `abcd cancel {item}`.",
  },
  "workflow-lost": {
    exit: Exit.pending,
    blame: "person",
    cause:
      "A session was started for {item} and may still be at work, but its workflow is gone, as when the database is removed.",
    fix: "Wait for its report with `abcd wait {item}`, then run `abcd collect {item}`. Or end it with `abcd cancel {item}`.",
  },
  "sent-from-another-home": {
    exit: Exit.pending,
    blame: "person",
    cause: "You sent {item} from another abcd home, and its session may still be at work.",
    fix: "Wait for its report with `abcd wait {item}`. If that session is over, run `abcd release {item}` and send again.",
  },
  "no-hand-off": {
    exit: Exit.refused,
    blame: "person",
    cause: "Neither this machine nor origin knows of a hand-off of {item}.",
    fix: "See what there is with `abcd list`, or start one with `abcd send {item}`.",
  },
  "not-running": {
    exit: Exit.refused,
    blame: "person",
    cause: "This machine has no running hand-off or ship of {item}.",
    fix: "See its state with `abcd show {item}`.",
  },
  "already-landed": {
    exit: Exit.refused,
    blame: "person",
    cause: "The work on {item} is already on the default branch.",
    fix: "Nothing is left to do. For more work on it, capture a new item.",
  },
  "not-authorised": {
    exit: Exit.refused,
    blame: "person",
    cause: "No request in this home matches this workflow, so the worker did nothing.",
    fix: "Start hand-offs with `abcd send`. A workflow started through Temporal alone has no effect.",
  },
  "no-report": {
    exit: Exit.refused,
    blame: "agent",
    cause: "No report came within {deadline}. {session}",
    fix: "A late report will show in `abcd list`, and can be collected. To start over, run `abcd retry {item}`.",
  },
  "forge-unread": {
    exit: Exit.refused,
    blame: "machine",
    transient: true,
    cause: "The tracking issue could not be read, so a report may be waiting there.",
    fix: "Run `abcd list` once the forge answers again.",
  },
  "session-ended": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The session ended without a report.",
    fix: "Look at the session (`abcd show {item}` has its link), then run `abcd retry {item}`.",
  },
  "session-stopped": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The session stopped without finishing, and its report says why.",
    fix: 'Read it with `abcd show {item}`, then run `abcd retry {item} --note "<what it needs>"`.',
  },
  "report-unreadable": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The report on the branch cannot be read: {problem}.",
    fix: "The work is still on its branch. Have it redone with `abcd retry {item}`.",
  },
  cancelled: {
    exit: Exit.refused,
    blame: "person",
    cause: "The hand-off was cancelled. {session}",
    fix: "To start over, run `abcd retry {item}`.",
  },
  "step-gave-up": {
    exit: Exit.refused,
    blame: "machine",
    transient: true,
    cause: "The {step} step timed out, or lost its worker, every time it was tried.",
    fix: "Look at `abcd server logs`. Then `abcd collect` the item if it was handed back, or send it again.",
  },
  terminated: {
    exit: Exit.refused,
    blame: "person",
    cause: "The workflow was ended from outside abcd, so its session may still be running.",
    fix: "Run `abcd cancel {item}` to end it and free the item. A report that still comes will show in `abcd list`.",
  },
} as const satisfies ReasonTable;
