import { createProgram, type Program } from "../program.ts";
import { declareChecklist } from "./checklist.ts";
import { EXAMPLES } from "./examples.ts";
import { declareAway, declareDrain, declareHandOffVerbs, declareItemVerbs, declareLandingVerbs } from "./hand-offs.ts";
import { declareLedgerVerbs } from "./ledger.ts";
import { declareCloudVerbs } from "./session.ts";
import { declareSetUpVerbs } from "./set-up.ts";
import { declareSync } from "./sync.ts";
import { declarePostVerbs, declareTextVerbs } from "./text.ts";

export function declareProgram(): Program {
  const program = createProgram("Hand a work item to a coding agent in a cloud session, and get checked work back.");
  declareSetUpVerbs(program.commandsGroup("Set-up:"));
  declareLedgerVerbs(program.commandsGroup("Items:"));
  declareItemVerbs(program);
  declareDrain(program);
  declareHandOffVerbs(program.commandsGroup("Hand-offs:"));
  declareLandingVerbs(program.commandsGroup("Landing:"));
  declareTextVerbs(program.commandsGroup("Text:"));
  declarePostVerbs(program);
  declareChecklist(program.commandsGroup("Notes:"));
  declareSync(program);
  declareAway(program);
  declareCloudVerbs(program.commandsGroup("In a session:"));
  for (const command of [program, ...program.commands]) {
    const lines = EXAMPLES[command.name()]?.map((line) => `  abcd ${line}`);
    if (lines) command.addHelpText("after", ["\nExamples:", ...lines].join("\n"));
  }
  return program;
}
