import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

/** Refusals that an agent meets inside its session. */
export const sessionReasons = {
  "wrong-place": {
    exit: Exit.refused,
    blame: "host",
    cause: "This is not a session of {connector}, and work asked for in one place never starts in another.",
    fix: "Stop here, and do no work. Send the item with `abcd send`.",
  },
  "session-as-root": {
    exit: Exit.refused,
    blame: "host",
    cause: "No check in a session runs as root, and there is no user to run as.",
    fix: "Run `setup`, which makes one. If that fails, hand back with `--state stopped` and its message.",
  },
  "author-not-person": {
    exit: Exit.refused,
    blame: "host",
    cause: "git's author here is unset, or is not a person.",
    fix: "Do not set one yourself. Hand back with `--state stopped`, saying that the environment needs ABCD_AUTHOR.",
  },
  "not-begun": {
    exit: Exit.usage,
    blame: "agent",
    cause: "`begin` has not run here, so the item is not known.",
    fix: "Add `--item`, `--connector` and `--attempt`, with the values from the brief's first step.",
  },
  "work-on-two-branches": {
    exit: Exit.refused,
    blame: "agent",
    cause: "{branch} has commits that the current branch lacks, and handing back from here would leave them behind.",
    fix: "Run `git switch {branch}`, cherry-pick anything else that belongs to the work, and hand back again.",
  },
  "work-uncommitted": {
    exit: Exit.refused,
    blame: "agent",
    cause: "Nothing is committed, so there is no work to hand back. These files are changed:",
    fix: "Commit the work and hand back again, or hand back with `--state stopped`.",
  },
  "report-too-long": {
    exit: Exit.usage,
    blame: "agent",
    cause: "The report is over {limit} bytes.",
    fix: "Shorten its texts, and hand back again.",
  },
  "work-push-refused": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The push of the work was refused. {fallback}",
    fix: "If you can mend the cause without skipping a hook or forcing a push, do so and hand back again.",
  },
} as const satisfies ReasonTable;
