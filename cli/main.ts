#!/usr/bin/env node
import { createProgram, runProgram } from "./program.ts";
import { declareLedgerVerbs } from "./verbs/ledger.ts";
import { declareTextVerbs } from "./verbs/text.ts";

const program = createProgram("Hand a work item to a coding agent in a cloud session, and get checked work back.");
declareLedgerVerbs(program);
declareTextVerbs(program);
await runProgram(program);
