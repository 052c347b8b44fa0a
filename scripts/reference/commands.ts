import type { Argument, Option } from "@commander-js/extra-typings";
import type { Program } from "../../cli/program.ts";
import { declareProgram } from "../../cli/verbs/all.ts";
import { EXAMPLES } from "../../cli/verbs/examples.ts";
import { Exit } from "../../domain/exit.ts";
import { STATES } from "../../domain/hand-off/states.ts";
import { MEANING } from "../../domain/hand-off/words.ts";
import { page, prose, table } from "./markdown.ts";

const INTRODUCTION = `# Commands

An item is a ledger record (\`iss-42\`, \`itd-7\`) or an issue on your forge (\`123\`, \`'#123'\`, \`gh-123\` or its URL). Four or more
digits from the end of a 16-digit id are enough, as in \`iss-4821\`, when only one record ends that way.

A command prompts only on a terminal, and otherwise names the flag that answers. Ctrl-C stops the watching, never a hand-off.
Commands, flags, exit codes, states and JSON fields are stable: a later release may add to them, and removes none.`;

const EXITS: Record<keyof typeof Exit, string> = {
  done: "done. For `wait`, the state is `passed` or `landed`.",
  refused: "refused, or failed",
  usage: "bad usage or configuration",
  held: "someone else holds the item",
  login: "a login is missing or has expired",
  confirm: "you must confirm",
  pending: "still pending, or the launch is `unconfirmed`",
};

const JSON_SHAPES = `## JSON

Every command takes \`--json\`, and then prints one value on standard output and its progress on standard error. \`show\`, \`send\`,
\`wait\`, \`collect\`, \`retry\`, \`drop\`, \`edit --done\` and \`cancel\` print a row. \`list\`, and a command that is given several items, print
an array of rows. [Landing](landing.md) has the shapes of \`land\` and \`review\`, and \`edit\` prints \`{ item, path, conflicts, next }\`.
A part that does not exist yet is null.

\`\`\`json
{
  "item": "iss-42", "title": "The total is off by one", "state": "passed", "reason": null,
  "connector": "here", "attempt": "3f9c0a17d2b84e65", "branch": "abcd-wip/iss-42",
  "session": { "id": "…", "link": "…" },
  "report": { "state": "handed-back", "channel": "branch", "finishedAt": "…", "summary": "…" },
  "landing": { "branch": "collect/iss-42", "commit": "…", "worktree": "…", "receipt": "…" },
  "needs": null, "fit": "current", "startedAt": "…", "leftovers": null, "evidencePending": false,
  "usage": { "usd": 1.25, "inputTokens": 80000, "outputTokens": 4000 }, "usageLeavesOut": 0,
  "evidence": { "newTests": "fail-on-base", "oldTests": "untouched", "reason": null, "newTestFiles": ["…"], "oldTestFiles": [], "skipped": [], "suppressions": [] },
  "deadline": null, "notes": [], "timeline": [{ "state": "checking", "at": "…" }], "updatedAt": "…"
}
\`\`\`

\`reason\` is \`{ code, message, fix }\`, with a code from [troubleshooting](troubleshooting.md). A failure with no hand-off to
show prints \`{ "error": { code, message, fix } }\`. \`server status\` has \`address\`, \`serverPid\`, \`workerPid\` and \`watchdogPid\`.
\`drain --dry-run\` has \`loosened\` and \`dispositions: [{ id, outcome, rule, reason }]\`, the eligible ones first.`;

export function commandsPage(): string {
  const { commands } = declareProgram();
  const groups = [...new Set(commands.map((command) => command.helpGroup()))];
  return page(
    INTRODUCTION,
    "## Exit codes",
    table(
      ["Exit", "Meaning"],
      Object.entries(EXITS).map(([name, meaning]) => [String(Exit[name as keyof typeof Exit]), meaning]),
    ),
    "## States",
    table(
      ["State", "Meaning"],
      STATES.map((state) => [`\`${state}\``, MEANING[state]]),
    ),
    JSON_SHAPES,
    ...groups.flatMap((group) => [
      `## ${group.replace(/:$/, "")}`,
      ...commands.filter((command) => command.helpGroup() === group).flatMap(verbSection),
    ]),
  );
}

function verbSection(command: Program): string[] {
  const examples = EXAMPLES[command.name()]?.map((line) => `abcd ${line}`);
  const leaves = command.commands.length > 0 ? command.commands : [command];
  return [
    `### ${command.name()}`,
    ...leaves.map(usageOf),
    ...(examples ? [["```sh", ...examples, "```"].join("\n")] : []),
  ];
}

function usageOf(command: Program): string {
  const help = command.createHelp();
  const item = (term: string, description: string): string => `- \`${term}\`: ${prose(description)}`;
  const options = command.options.filter(({ hidden, long }: Option) => !hidden && long !== "--json");
  const lines = [
    ...command.registeredArguments.map((argument: Argument) =>
      item(argument.name(), help.argumentDescription(argument)),
    ),
    ...options.map((option) =>
      item(option.flags, help.optionDescription(option) + (option.mandatory ? " (required)" : "")),
    ),
  ];
  const usage = `\`${help.commandUsage(command).replace(" [options]", "")}\`: ${prose(command.description())}.`;
  return [usage, lines.join("\n")].filter(Boolean).join("\n\n");
}
