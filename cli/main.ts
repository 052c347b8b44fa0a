#!/usr/bin/env node
import { declareProgram } from "./declare.ts";
import { runProgram } from "./program.ts";
import { declareReturnList } from "./verbs/away.ts";

const hasNoVerb = process.argv.slice(2).every((word) => word === "--json");
await runProgram(hasNoVerb ? declareReturnList() : declareProgram());
