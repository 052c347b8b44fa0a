import { createProgram, runProgram } from "../program.ts";

const program = createProgram("The verbs that an agent runs inside its session.");
await runProgram(program);
