#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

// Runs main.ts, as scripts/code-cache.mjs has built it. Another version of Node passes over the cache, and compiles it afresh.

const filename = fileURLToPath(new URL("program.js", import.meta.url));
const cachedData = readFileSync(new URL("program.cache", import.meta.url));
const program = new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext();
await program(createRequire(filename), import.meta.url).run();
