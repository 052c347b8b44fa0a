#!/usr/bin/env node
import { declareProgram } from "./declare.ts";
import { runProgram } from "./program.ts";

await runProgram(declareProgram());
