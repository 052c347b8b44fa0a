import { createProgram, runProgram } from "../program.ts";
import { declareCloudVerbs } from "../verbs/cloud.ts";
import { declareResolve } from "../verbs/ledger.ts";

const program = createProgram("The verbs that an agent runs inside its session.");
declareCloudVerbs(program);
declareResolve(program);
await runProgram(program);
