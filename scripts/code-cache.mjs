import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

// Most of a verb's time would go on compiling its code. So the program is one script, in which each module runs when it is first
// needed, and V8's compiled form of it is kept beside it. cli/start.ts runs it.

/** These are rare, and what they bring would make the cache slower to read for all. */
const LEFT_OUT = /^(?:main|start|bundle-main|worker|demo|web-ui|completion)\.ts$/;
const verbs = readdirSync("cli").filter((name) => name.endsWith(".ts") && !LEFT_OUT.test(name));

/** esbuild's options for that script. It is a function, which gives `run` and `preload`. */
export const asOneScript = {
  stdin: {
    contents: `export const run = () => import("./main.ts");
export const preload = () => Promise.all([${verbs.map((name) => `import("./${name}")`)}]);`,
    resolveDir: resolve("cli"),
  },
  outfile: "dist/program.js",
  format: "cjs",
  supported: { "dynamic-import": false },
  banner: { js: "(function (require, moduleUrl) { const module = {};" },
  footer: { js: "return module.exports; })" },
};

export async function writeCodeCache() {
  const url = pathToFileURL(asOneScript.outfile);
  const script = new Script(readFileSync(url, "utf8"));
  await script.runInThisContext()(createRequire(url), url.href).preload();
  writeFileSync("dist/program.cache", script.createCachedData());
}
