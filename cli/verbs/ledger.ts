import { Option } from "@commander-js/extra-typings";
import { CATEGORIES, IMPACTS, SEVERITIES, SOURCES } from "../../domain/ledger/vocabulary.ts";
import { type Program, runs, verb } from "../program.ts";

export function declareLedgerVerbs(program: Program): void {
  verb(program, "capture", "write a new issue, or a draft intent, into the ledger")
    .argument("<text>", "what is wrong, with a title as its first line; - reads standard input")
    .addOption(new Option("--severity <severity>", "how much it matters").choices(SEVERITIES).default("minor" as const))
    .addOption(new Option("--category <category>", "its kind").choices(CATEGORIES).default("observation" as const))
    .addOption(new Option("--source <source>", "who found it").choices(SOURCES).default("user-observation" as const))
    .option("--found-during <text>", "what you were doing", "manual-capture")
    .option("--found-at <path>", "the file or folder, with :line if you like")
    .option("--remedy <text>", "how to mend it")
    .option(
      "--blocked-by <ids>",
      "items that must finish first, with commas",
      (ids, all?: string) => `${all ?? ""},${ids}`,
    )
    .addOption(
      new Option("--intent", "capture a draft intent").conflicts([
        "category",
        "source",
        "foundDuring",
        "foundAt",
        "remedy",
      ]),
    )
    .action(runs(() => import("../capture.ts")));

  declareResolve(program);

  verb(program, "ready", "say whether an item is ready and why not, or list the ready items")
    .argument("[item]", "an issue or an intent")
    .action(runs(() => import("../ready.ts")));
}

export function declareResolve(program: Program): void {
  verb(program, "resolve", "mark an issue resolved, or an intent shipped")
    .argument("<item>", "an issue or an intent")
    .argument("[note]", "how the issue was resolved, or why it will not be")
    .option("--resolution <text>", "the note, as an option")
    .addOption(new Option("--impact <impact>", "what the change means for users").choices(IMPACTS))
    .option("--commit <commit>", "the commit that resolved the issue")
    .addOption(new Option("--wontfix", "close an issue without a fix").conflicts(["impact", "commit"]))
    .action(runs(() => import("../resolve.ts")));
}
