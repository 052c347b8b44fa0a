import { Argument, Option } from "@commander-js/extra-typings";
import { STATES } from "../../domain/hand-off/states.ts";
import { type Program, runs, verb } from "../program.ts";
import { CONFIRM } from "./text.ts";

const ITEM = "a ledger record (iss-42, itd-7) or an issue on your forge (123)";
const CONNECTOR = ["--connector <name>", "where the session runs, when several connectors are declared"] as const;
const NOTE = ["--note <text>", "instructions to add to the brief"] as const;
const ALLOW_TOOLING = ["--allow-tooling-changes", "let the work change what the gates run"] as const;
const CONFIRM_OUTSIDER = ["--confirm-outsider", "send an issue written by someone outside the project"] as const;
const TAKE_OVER = ["--take-over", "act on your own reservation from another checkout"] as const;

export function declareItemVerbs(program: Program): void {
  verb(program, "brief", "preview what the agent would be told")
    .argument("<item>", ITEM)
    .option(...CONNECTOR)
    .option(...NOTE)
    .action(runs(() => import("../brief.ts")));
  verb(program, "reserve", "reserve an item while you work on it by hand")
    .argument("<item>", ITEM)
    .option("--for <duration>", "how long, at most 24h (default: 2h)")
    .option(...TAKE_OVER)
    .action(runs(() => import("../reserve.ts")));
  verb(program, "release", "give up your reservation")
    .argument("<item>", ITEM)
    .option(...TAKE_OVER)
    .action(runs(() => import("../hand-off.ts"), "release"));
}

export function declareHandOffVerbs(program: Program): void {
  verb(program, "send", "hand items to an agent; returns once each session is launched")
    .argument("[items...]", ITEM)
    .option("--task <text>", "file this text as an issue on your forge, and send that")
    .option(...CONFIRM)
    .option(...CONNECTOR)
    .option(...NOTE)
    .option(...ALLOW_TOOLING)
    .option(...CONFIRM_OUTSIDER)
    .action(runs(() => import("../send.ts")));
  verb(program, "list", "list this repository's hand-offs, from every machine")
    .addOption(new Option("--state <states...>", "only these states").choices(STATES))
    .option("--watch", "keep the list up to date on a terminal")
    .addOption(new Option("--everywhere", "list every repository that abcd knows, from any folder").conflicts("watch"))
    .action(runs(() => import("../list.ts")));
  verb(program, "stats", "for each connector: what was sent, what came of it, how long it took and what it cost")
    .option("--since <time...>", "count only sessions since then: 7d, yesterday, monday or 2030-01-31")
    .action(runs(() => import("../stats.ts")));
  verb(program, "show", "show a hand-off, its attempts, its pull request and what to do next")
    .argument("<item>", ITEM)
    .addOption(new Option("--diff", "print the work as a patch instead").conflicts("log"))
    .option("--log", "print the end of each gate's and local session's log instead")
    .action(runs(() => import("../show.ts")));
  verb(program, "wait", "follow a hand-off until it ends or needs you")
    .argument("<item>", ITEM)
    .option("--timeout <duration>", "give up after this long, with exit code 8")
    .action(runs(() => import("../hand-off.ts"), "wait"));
  verb(program, "notify", "tell a hand-off to look for its report now")
    .argument("<item>", ITEM)
    .option("--on-input", "wait for standard input to end first; do nothing if the input was empty")
    .action(runs(() => import("../notify.ts")));
  verb(program, "collect", "build a landing branch from handed-back work, and run the gates on it")
    .argument("<items...>", ITEM)
    .option("--salvage", "take whatever the session left, with or without a report")
    .option("--from <branch>", "take the work from this branch of origin")
    .option("--adopt", "remake its commits under your name")
    .option(...ALLOW_TOOLING)
    .action(runs(() => import("../hand-off.ts"), "collect"));
  verb(program, "preflight", "run the gates on a commit, and write a receipt if they pass")
    .argument("[commit]", "a commit, a branch, or an item for its landing branch (default: HEAD)")
    .option("--edited", "run the gates of the configuration as it is on disk, and write no receipt")
    .action(runs(() => import("../preflight.ts")));
  verb(program, "retry", "start a new attempt, telling the agent what went wrong")
    .argument("<items...>", ITEM)
    .option(...CONNECTOR)
    .option(...NOTE)
    .option(...ALLOW_TOOLING)
    .option(...CONFIRM_OUTSIDER)
    .action(runs(() => import("../hand-off.ts"), "retry"));
  verb(program, "cancel", "end a running hand-off, ship or land")
    .argument("<item>", ITEM)
    .action(runs(() => import("../hand-off.ts"), "cancel"));
}

export function declareLandingVerbs(program: Program): void {
  verb(program, "review", "read the work that waits for you, and decide on each item with one key")
    .argument("[items...]", ITEM)
    .option("--page [file]", "write it as one HTML file instead, and print its path")
    .action(runs(() => import("../review.ts")));

  verb(
    program,
    "land",
    "put passed work on top of the default branch, check the stack, and push it or open a pull request",
  )
    .argument("[items...]", ITEM)
    .option("--all", "every item that has passed, except those whose report asks you something")
    .option("--dry-run", "show the order and the conflicts, and run no gate")
    .option("--squash", "make one commit of each item")
    .addOption(new Option("--push", "fast-forward origin's default branch").conflicts("pullRequest"))
    .option("--pull-request", "open one pull request for the stack")
    .option("--title <text>", "the pull request's title")
    .option("--body-file <file>", "the pull request's description; - is standard input")
    .option("--signoff", "add your Signed-off-by line to each commit; git's format.signOff does so too")
    .addOption(new Option("--branch <name>", "the stack's branch, in place of land/<id>").conflicts("push"))
    .action(runs(() => import("../land.ts")));

  verb(program, "edit", "make a worktree with an item's work on today's default branch, for a fix of your own")
    .argument("<item>", ITEM)
    .option("--done", "check what you have committed there, and make it the landing branch")
    .action(runs(() => import("../hand-off.ts"), "edit"));

  verb(program, "drop", "give an item's work up, and free the item")
    .argument("<items...>", ITEM)
    .option("--why <text>", "the reason, which goes to origin and into the item's next brief")
    .action(runs(() => import("../hand-off.ts"), "drop"));

  verb(program, "ship", "push checked work, open a draft pull request, and wait a limited time for its reviews")
    .argument("<item>", ITEM)
    .option("--draft", "leave the pull request a draft")
    .option("--early-push", "push before the local reviewers have run; abcd remembers this choice")
    .option(
      "--no-early-push",
      "run the local reviewers first, and push only if none blocks; abcd remembers this choice",
    )
    .option("--title <text>", "the pull request's title")
    .option("--body-file <file>", "the pull request's description; - is standard input")
    .option("--signoff", "add your Signed-off-by line to each commit; git's format.signOff does so too")
    .option("--branch <name>", "the branch on origin, in place of collect/<item>; abcd remembers the name")
    .action(runs(() => import("../ship.ts")));
  verb(program, "prune", "remove the clones and logs of landed or dropped work, fetched trials and the gates' caches")
    .option("--dry-run", "say what would go, and remove nothing")
    .option("--remote", "also offer to delete abcd's branches on origin that hold nothing any more")
    .option("--yes", "delete those branches without asking")
    .action(runs(() => import("../prune.ts")));
}

export function declareDrain(program: Program): void {
  verb(program, "drain", "send open issues to agents unattended, taking only those that the drain rule allows")
    .addArgument(
      new Argument("[action]", "act on the drain that was started, or on the schedule").choices([
        "status",
        "pause",
        "resume",
        "stop",
        "unschedule",
      ] as const),
    )
    .option("--dry-run", "say what would become of each open issue, and start nothing")
    .option("--parallel <n>", "hand-offs at a time (default: 1)")
    .option("--max <n>", "start at most this many hand-offs")
    .option("--for <duration>", "start no hand-off after this long")
    .option("--connector <name>", "where the sessions run, when several connectors are declared")
    .option("--budget <usd>", "launch only while the sessions are expected to cost no more than this")
    .option("--stack", "send a blocked issue on top of its blockers, once they have passed")
    .addOption(
      new Option(
        "--schedule <when...>",
        'start a drain at these times instead of now: "daily 22:00", "weekdays 22:00" or a cron line',
      ).conflicts("wait"),
    )
    .option("--wait", "follow the drain until it ends or pauses")
    .action(runs(() => import("../drain.ts")));
}

export function declareAway(program: Program): void {
  verb(program, "away", "before you leave: list what will stall, each with its fix")
    .requiredOption("--until <time...>", "when you are back: 8h, 07:30, monday 9am or an RFC 3339 time")
    .action(runs(() => import("../away.ts")));
  program.addHelpText(
    "after",
    "\nWith no command, abcd lists what is ready to land, what needs you and what is working.\nWith --everywhere, it does so for every repository that it knows.",
  );
}
