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
export const preload = () => Promise.all([${verbs.map((name) => `import("./${name}")`)}])
  .then(() => import("./verbs/all.ts"))
  .then(({ declareProgram }) => declareProgram());`,
    resolveDir: resolve("cli"),
  },
  outfile: "dist/program.js",
  format: "cjs",
  // Without templates, only a regular expression can hold a character outside ASCII, and there an escape means the same.
  supported: { "dynamic-import": false, "template-literal": false },
  banner: { js: "(function (require, moduleUrl) { const module = {};" },
  footer: { js: "return module.exports; })" },
};

export async function writeCodeCache() {
  const url = pathToFileURL(asOneScript.outfile);
  // ASCII is read three times as fast, and takes half the memory.
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const source = readFileSync(url, "utf8").replace(/[\u0080-\uffff]/g, escaped);
  writeFileSync(url, source);
  const script = new Script(source);
  await script.runInThisContext()(createRequire(url), url.href).preload();
  writeFileSync("dist/program.cache", script.createCachedData());
}
