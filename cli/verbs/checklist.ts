import { CREDENTIAL_KINDS, CREDENTIAL_SCOPES, ENTRY_STATES } from "../../domain/checklist/vocabulary.ts";
import { type Program, runs, verb } from "../program.ts";

// The write checks the values. The parser's own choices would repeat a wrong one, which may be a credential.
const FIELDS = {
  "--state <state>": ENTRY_STATES.join(", "),
  "--waits-on <what>": "a record id, pr:<number>, person:<slug> or slot:<slug>; makes the item waiting",
  "--next-look <time>": "when to look at it again: 2h, 07:30 or an RFC 3339 time",
  "--trigger <text>": "a promise: when this happens…",
  "--act <text>": "…do this",
  "--refs <list>": "what it belongs to, with commas: record ids, pr:<number>, branch:<name>",
  "--credential-kind <kind>": CREDENTIAL_KINDS.join(", "),
  "--credential-scope <list>": `with commas: ${CREDENTIAL_SCOPES.join(", ")}`,
  "--credential-expiry <time>": "a time, or none",
};

function withFields<Verb extends Program>(command: Verb): Verb {
  for (const [flag, description] of Object.entries(FIELDS)) command.option(flag, description);
  return command;
}

export function declareChecklist(program: Program): void {
  const checklist = program
    .command("checklist")
    .description("this checkout's notes on what is left to do, which never hold a credential");
  verb(checklist, "show", "print the checklist, open items first").action(
    runs(() => import("../checklist.ts"), "show"),
  );
  withFields(verb(checklist, "add", "add an item"))
    .argument("<title...>", "one line, of at most 200 characters")
    .option("--id <slug>", "its id (default: the title's first words)")
    .action(runs(() => import("../checklist.ts"), "add"));
  withFields(verb(checklist, "set", 'change an item; "" clears a field'))
    .argument("<id>", "the item's id")
    .option("--title <text>", "its title")
    .action(runs(() => import("../checklist.ts"), "set"));
  verb(checklist, "done", "mark items as done")
    .argument("<id...>", "their ids")
    .action(runs(() => import("../checklist.ts"), "done"));
  verb(checklist, "write", "replace the whole checklist")
    .argument("<file>", "a JSON file such as `show --json` prints, or - for standard input")
    .action(runs(() => import("../checklist.ts"), "write"));
  verb(checklist, "restore", "find the checklist to carry on from, here or in another checkout")
    .option("--yes", "take what is proposed, without asking")
    .action(runs(() => import("../checklist.ts"), "restore"));
}
