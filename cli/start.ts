#!/usr/bin/env node

// Runs main.ts, as scripts/code-cache.mjs has built it. Another version of Node passes over the cache, and compiles it afresh.
// An `import` of these would load all of each, which takes longer than `--help` does.
const { readFileSync, writeSync } = process.getBuiltinModule("node:fs");
const built = (name: string): URL => new URL(name, import.meta.url);

if (process.argv.length === 3 && ["--help", "-h"].includes(process.argv[2] ?? "")) {
  const help = readFileSync(built("help.txt"));
  try {
    writeSync(1, help);
  } catch {
    // `abcd --help | head` may close the pipe early.
  }
} else {
  const { Script } = process.getBuiltinModule("node:vm");
  const filename = process.getBuiltinModule("node:url").fileURLToPath(built("program.js"));
  const source = readFileSync(filename, "latin1");
  const program = new Script(source, { filename, cachedData: readFileSync(built("program.cache")) }).runInThisContext();
  await program(process.getBuiltinModule("node:module").createRequire(filename), import.meta.url).run();
}

export {};
