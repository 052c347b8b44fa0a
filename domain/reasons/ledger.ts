import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const ledgerReasons = {
  "unknown-item": {
    exit: Exit.refused,
    blame: "person",
    cause: "The ledger has no record {id}.{hint}",
    fix: "Run `abcd ready` to list the items, or `abcd capture` to add one.",
  },
  "duplicate-record": {
    exit: Exit.refused,
    blame: "item",
    cause: "More than one file has the id {id}: {paths}.",
    fix: "Delete the copy, or give it an id of its own.",
  },
  "record-unreadable": {
    exit: Exit.refused,
    blame: "item",
    cause: "Cannot read {path}: {problem}.",
    fix: "Mend the record; docs/ledger.md describes its fields.",
  },
  "record-unwritable": {
    exit: Exit.refused,
    blame: "machine",
    cause: "Cannot write {path}: {problem}.",
    fix: "Check the folder's permissions and the disk's free space, then run the command again.",
  },
  "not-ready": {
    exit: Exit.refused,
    blame: "person",
    cause: "{id} is not ready.\n{causes}",
    fix: "Mend each cause, then check with `abcd ready {id}`.",
  },
  "not-a-record": {
    exit: Exit.usage,
    blame: "person",
    cause: "{id} is a GitHub issue, and {what} takes only a ledger record, such as iss-{number}.",
    fix: "Give the record's whole id. A GitHub issue is closed or linked on GitHub.",
  },
  "not-resolvable": {
    exit: Exit.refused,
    blame: "person",
    cause: "{id} is in {state}/, and only a record in {from}/ moves to {to}/.",
    fix: "If {to}/ is where it belongs, move {path} to {from}/ first.",
  },
  "record-unpushed": {
    exit: Exit.refused,
    blame: "person",
    cause: "{id} is not on origin's {branch}, where a session would read it.",
    fix: "Commit {path}, and push or merge that commit to {branch}.",
  },
  "record-edited": {
    exit: Exit.refused,
    blame: "person",
    cause: "A session would not see what you see of {id}. Changed here, and not on origin's {branch}:\n{paths}",
    fix: "Commit the changes and push or merge them to {branch}, or undo them.",
  },
  "checkout-behind": {
    exit: Exit.refused,
    blame: "person",
    cause: "A session would not see what you see of {id}. Changed on origin's {branch}, and not here:\n{paths}",
    fix: "Run `git pull origin {branch}`, and read what changed.",
  },
  "finished-on-origin": {
    exit: Exit.refused,
    blame: "person",
    cause: "{id} is already finished on origin's {branch}: its record is in {state}/.",
    fix: "Run `git pull origin {branch}` to see how. If work remains, add it with `abcd capture`.",
  },
  "no-drain-rule": {
    exit: Exit.usage,
    blame: "machine",
    cause: "No accepted decision record in {folder}/ says what the drain may take.{hint}",
    fix: "Run `abcd init --drain-rule` to add the strict baseline, then commit it and push it to the default branch.",
  },
  "drain-rule-invalid": {
    exit: Exit.usage,
    blame: "machine",
    cause: "The drain rule cannot be used. {problem}",
    fix: "Leave one sound, accepted record on the default branch. Where there is none, `abcd init --drain-rule` adds one.",
  },
  "release-tags-unreadable": {
    exit: Exit.refused,
    blame: "machine",
    transient: true,
    cause: "An issue is deferred until a release, and origin's tags could not be read.",
    fix: "Check the network and your git login. Go on once `git ls-remote --tags origin` works without a prompt.",
  },
} as const satisfies ReasonTable;
