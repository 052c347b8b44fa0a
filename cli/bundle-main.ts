import { createProgram, runProgram } from "./program.ts";
import { declareChecklist } from "./verbs/checklist.ts";
import { declareResolve } from "./verbs/ledger.ts";
import { declareCloudVerbs } from "./verbs/session.ts";

const program = createProgram("The commands that an agent runs inside its session.");
declareCloudVerbs(program);
declareResolve(program);
declareChecklist(program);
await runProgram(program);
