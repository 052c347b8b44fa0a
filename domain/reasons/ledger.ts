import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const ledgerReasons = {
  "unknown-item": blame.person(
    "The ledger has no record {id}.{hint}",
    "Run `abcd ready` to list the items, or `abcd capture` to add one.",
  ),
  "duplicate-record": blame.item(
    "More than one file has the id {id}: {paths}.",
    "Delete the copy, or give it an id of its own.",
  ),
  "record-unreadable": blame.item(
    "Cannot read {path}: {problem}.",
    "Mend the record; docs/ledger.md describes its fields.",
  ),
  "record-unwritable": blame.machine(
    "Cannot write {path}: {problem}.",
    "Check the folder's permissions and the disk's free space, then run the command again.",
  ),
  "not-ready": blame.person("{id} is not ready.\n{causes}", "Mend each cause, then check with `abcd ready {id}`."),
  "not-a-record": blame.person(
    "{id} is an issue on the forge, and {what} takes only a ledger record, such as iss-{number}.",
    "Give the record's whole id. An issue is closed or linked on its forge.",
    { exit: Exit.usage },
  ),
  "not-resolvable": blame.person(
    "{id} is in {state}/, and only a record in {from}/ moves to {to}/.",
    "If {to}/ is where it belongs, move {path} to {from}/ first.",
  ),
  "record-unpushed": blame.person(
    "{id} is not on origin's {branch}, where a session would read it.",
    "Commit {path}, and push or merge that commit to {branch}.",
  ),
  "record-edited": blame.person(
    "A session would read a different version of {id}. These files have changed here, and not on origin's {branch}:\n{paths}",
    "Commit the changes and push or merge them to {branch}, or undo them.",
  ),
  "checkout-behind": blame.person(
    "A session would read a different version of {id}. These files have changed on origin's {branch}, and not here:\n{paths}",
    "Run `git pull origin {branch}`, and read what changed.",
  ),
  "finished-on-origin": blame.person(
    "{id} is already finished on origin's {branch}: its record is in {state}/.",
    "Run `git pull origin {branch}` to see how. If work remains, add it with `abcd capture`.",
  ),
  "no-drain-rule": blame.machine(
    "No accepted decision record in {folder}/ says what the drain may take.{hint}",
    "Run `abcd init --drain-rule` to add a strict rule, then commit it and push it to the default branch.",
    { exit: Exit.usage },
  ),
  "drain-rule-invalid": blame.machine(
    "The drain rule cannot be used. {problem}",
    "Keep the rule in exactly one valid, accepted decision record on the default branch. If there is none, `abcd init --drain-rule` adds one.",
    { exit: Exit.usage },
  ),
  "release-tags-unreadable": blame.machine(
    "An issue is deferred until a release, and origin's tags could not be read.",
    "Check the network and your git login. Go on once `git ls-remote --tags origin` works without a prompt.",
    { transient: true },
  ),
  "drain-running": blame.person(
    "This machine is already draining this repository.",
    "See it with `abcd drain status`. To start another, end it first with `abcd drain stop`.",
  ),
  "no-drain": blame.person(
    "This machine has no {which} of this repository.",
    "See what a drain would take with `abcd drain --dry-run`, and start it with `abcd drain`.",
  ),
  "drain-holds-back": blame.person("{why}", "A later drain looks at it again. To have it done now, send it yourself."),
  "drain-paused": blame.person("You paused the drain.", "Run `abcd drain resume`, or `abcd drain stop`.", {
    exit: Exit.pending,
  }),
  "budget-spent": blame.person(
    "The drain reached its budget of {budget}: it counts {spent} as spent, and a session costs about {mean}.",
    "To send the remaining issues, start another drain with `abcd drain --budget <usd>`.",
    { exit: Exit.done },
  ),
  "cost-unknown": blame.machine(
    "The connector {connector} reported no cost for its session, so the drain cannot keep to its budget.",
    "Have the connector report a cost (docs/cost.md) and run `abcd drain resume`, which tries one more session. Or run `abcd drain stop`, and start a drain with --max in place of --budget.",
  ),
  "schedule-unserved": blame.machine(
    "No worker is running, so the schedule starts nothing.",
    "Run `abcd server start`. To start the worker at each login, run `abcd server install`.",
  ),
  "schedule-lost": blame.person(
    "Temporal has paused the schedule, or no longer has it.",
    "Make it again with `abcd drain --schedule`, or remove it with `abcd drain unschedule`.",
  ),
  "no-schedule": blame.person(
    "This machine has no schedule for this repository.",
    'Make one with a command like `abcd drain --schedule "daily 22:00"`.',
  ),
  "three-failures": blame.machine(
    "Three issues in a row failed, which points to the set-up more than to the issues.",
    "Read why with `abcd drain status`, mend the cause, and run `abcd drain resume`.",
  ),
};
