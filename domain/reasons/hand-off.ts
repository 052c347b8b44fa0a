import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const handOffReasons = {
  blocked: blame.person(
    "{item} is blocked by {blockers}, still open.",
    "Finish the blocker first, or take it out of the record's blocked_by and push.",
  ),
  "item-finished": blame.person(
    "{item} is finished on origin's default branch, so there is nothing to reserve or ship.",
    "For more work on it, capture a new item.",
  ),
  embargoed: blame.item(
    "The record of {item} holds embargoed text, so it is not sent.",
    "Work on it by hand until its advisory is published, then run `abcd embargo intake`.",
  ),
  "outsider-issue": blame.person(
    "{item} was written by someone outside the project, and an agent would act on its text.",
    "Read it with `abcd brief {item}`, then run `abcd send {item} --confirm-outsider`.",
    { exit: Exit.confirm },
  ),
  "no-diff": blame.person(
    "{item} has no work to show: none was built here, and its branch on origin adds nothing to the default branch.",
    "Run `abcd show {item}` to see where it stands.",
  ),
  "no-log": blame.person(
    "This computer has no log of {item}. Gates and local sessions leave one, until `abcd prune` removes it.",
    "Run `abcd show {item}` to see where it stands, and for a hosted session's link.",
  ),
  "item-held": blame.person(
    "Someone else holds {item} until {until}.",
    "Ask them to run `abcd release {item}`, or wait until then.",
    { exit: Exit.held },
  ),
  "held-by-other-copy": blame.person(
    "You hold {item} from another checkout, until {until}.",
    "Work from that checkout, or move the reservation here with `abcd reserve {item} --take-over`.",
    { exit: Exit.held },
  ),
  "reservation-lost": blame.person(
    "Someone else, or another checkout, has now reserved {item}.",
    "Do no work on it. In a session, hand back with `--state stopped`.",
    { exit: Exit.held },
  ),
  "origin-branch-blocked": blame.person(
    "git cannot make the branch {branch} on origin while origin has a branch named {other}. Nothing was started.",
    'Rename or delete {other} on origin, or give the connector another "wipPrefix".',
  ),
  "reservations-refused": blame.person(
    "origin refused the last reservation, and no item is sent without one.",
    "Exempt {prefix}* from the rule that origin names. The next `abcd send` tries again.",
  ),
  "wip-prefix-refused": blame.person(
    "origin refused a trial push below {prefix}, so a session could not hand its work back. Nothing was started.",
    'Exempt {prefix}* from the rule that origin names, or give the connector a "wipPrefix" that origin takes, such as "fix/abcd-wip/". The next `abcd send` tries again.',
  ),
  "sender-not-person": blame.person(
    "git's author here is a bot, and a session on this computer would commit under that name. Nothing was started.",
    'Set user.name and user.email to your own, or set "attribution" to "any".',
  ),
  "push-refused": blame.item(
    "origin did not take a push to {branch}.",
    "Check that you may push, and that no branch rule on origin covers {branch}.",
    { transient: true },
  ),
  "work-waiting": blame.person(
    "{item} has handed-back work on {branch} that has not landed.",
    "See it with `abcd show {item}`. Check it with `abcd collect {item}`, or have it redone with `abcd retry {item}`.",
  ),
  "still-running": blame.person(
    "The hand-off of {item} is still running.",
    "Follow it with `abcd wait {item}`, or end it with `abcd cancel {item}`.",
    { exit: Exit.pending },
  ),
  "workflow-lost": blame.person(
    "A session was started for {item} and may still be at work, but its workflow is gone, as when the database is removed.",
    "Wait for its report with `abcd wait {item}`, then run `abcd collect {item}`. Or end it with `abcd cancel {item}`.",
    { exit: Exit.pending },
  ),
  "sent-from-another-home": blame.person(
    "You sent {item} from another abcd home, and its session may still be at work.",
    "Wait for its report with `abcd wait {item}`. If that session is over, run `abcd release {item}` and send again.",
    { exit: Exit.pending },
  ),
  "no-hand-off": blame.person(
    "Neither this machine nor origin knows of a hand-off of {item}.",
    "See what there is with `abcd list`, or start one with `abcd send {item}`.",
  ),
  "not-running": blame.person(
    "This machine has no running hand-off or ship of {item}.",
    "See its state with `abcd show {item}`.",
  ),
  "already-landed": blame.person(
    "The work on {item} is already on the default branch.",
    "Nothing is left to do. For more work on it, capture a new item.",
  ),
  "not-authorised": blame.person(
    "abcd's home folder has no record that you asked for this workflow, so the worker did nothing.",
    "Start hand-offs with `abcd send`. A workflow started through Temporal alone has no effect.",
  ),
  "no-report": blame.agent(
    "No report came within {deadline}. {session}",
    "If the session finishes late, `abcd collect {item}` takes its work. To start over, run `abcd retry {item}`.",
  ),
  "never-started": blame.agent(
    "The session gave no sign of life within {deadline}, so it may never have started. {session}",
    "Look for it on the host, and run `abcd doctor`. {next}",
  ),
  "work-unreported": blame.agent(
    "{account} It left {work}.",
    "Collect and check that work with `abcd collect {item} --salvage`, which starts no session. Or have it redone with `abcd retry {item}`.",
  ),
  "bundle-too-old": blame.person(
    "The configuration has {setting}, which the committed bundle does not know, so a session could not begin.",
    "Run `abcd init`, then commit and push.",
    { exit: Exit.usage },
  ),
  "forge-unread": blame.machine(
    "The tracking issue could not be read, so a report may be waiting there.",
    "Run `abcd list` once the forge answers again.",
    { transient: true },
  ),
  "session-ended": blame.agent(
    "The session ended without a report.",
    "Look at the session (`abcd show {item}` has its link), then run `abcd retry {item}`.",
  ),
  "session-stopped": blame.agent(
    "The session stopped without finishing, and its report says why.",
    'Read it with `abcd show {item}`, then run `abcd retry {item} --note "<what it needs>"`.',
  ),
  "report-unreadable": blame.agent(
    "The report on the branch cannot be read: {problem}.",
    "The work is still on its branch. Take it with `abcd collect {item} --salvage`, or have it redone with `abcd retry {item}`.",
  ),
  cancelled: blame.person("The hand-off was cancelled. {session}", "To start over, run `abcd retry {item}`."),
  "step-gave-up": blame.machine(
    "The {step} step timed out, or lost its worker, every time it was tried.",
    "Look at `abcd server logs`. Then `abcd collect` the item if it was handed back, or send it again.",
    { transient: true },
  ),
  terminated: blame.person(
    "The workflow was ended from outside abcd, so its session may still be running.",
    "Run `abcd cancel {item}` to end it and free the item. A report that still comes will show in `abcd list`.",
  ),
};
