import { createProgram, type Program } from "./program.ts";
import { declareAway } from "./verbs/away.ts";
import { declareChecklist } from "./verbs/checklist.ts";
import { declareCloudVerbs } from "./verbs/cloud.ts";
import { declareDrain } from "./verbs/drain.ts";
import { EXAMPLES } from "./verbs/examples.ts";
import { declareHandOffVerbs, declareItemVerbs } from "./verbs/hand-offs.ts";
import { declareLedgerVerbs } from "./verbs/ledger.ts";
import { declarePostVerbs } from "./verbs/post.ts";
import { declareSetUpVerbs } from "./verbs/set-up.ts";
import { declareTextVerbs } from "./verbs/text.ts";

export function declareProgram(): Program {
  const program = createProgram("Hand a work item to a coding agent in a cloud session, and get checked work back.");
  declareSetUpVerbs(program.commandsGroup("Set-up:"));
  declareLedgerVerbs(program.commandsGroup("Items:"));
  declareItemVerbs(program);
  declareDrain(program);
  declareHandOffVerbs(program.commandsGroup("Hand-offs:"));
  declareTextVerbs(program.commandsGroup("Text:"));
  declarePostVerbs(program);
  declareChecklist(program.commandsGroup("Notes:"));
  declareAway(program);
  declareCloudVerbs(program.commandsGroup("In a session:"));
  for (const command of [program, ...program.commands]) {
    const lines = EXAMPLES[command.name()]?.map((line) => `  abcd ${line}`);
    if (lines) command.addHelpText("after", ["\nExamples:", ...lines].join("\n"));
  }
  return program;
}
