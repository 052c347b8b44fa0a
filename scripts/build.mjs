import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFile, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { build } from "esbuild";
import { asOneScript, writeCodeCache } from "./code-cache.mjs";
import { leanProtobufs, leanSecretlint, leanZod, withLeanZod, withoutSources } from "./lean-libraries.mjs";

const base = {
  plugins: [leanZod, leanSecretlint],
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  logLevel: "warning",
  // Its default build calls require() in a way that no bundler can follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
};
const screen = await build({
  ...base,
  entryPoints: ["session/guard/screen.ts"],
  format: "cjs",
  minify: true,
  write: false,
  // No tool call needs these, and they are most of the size.
  external: ["./settings.ts", "./events.ts"],
});
const node = { ...base, define: { SCREEN_CODE: JSON.stringify(screen.outputFiles[0].text) } };
// Bundled CommonJS packages still call require().
const requireShim =
  'import { createRequire as abcdRequire } from "node:module"; const require = abcdRequire(import.meta.url);';

await rm("dist", { recursive: true, force: true });

const [workflows] = await Promise.all([
  bundleWorkflowCode({
    workflowsPath: resolve("workflows/index.ts"),
    logger: new DefaultLogger("WARN"),
    webpackConfigHook: withLeanZod,
  }),
  // The externals load native code or files beside themselves.
  build({
    ...node,
    ...asOneScript,
    define: { ...node.define, "import.meta.url": "moduleUrl" },
    // Less to read at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [...base.plugins, leanProtobufs],
    external: ["@temporalio/worker", "@temporalio/activity", "undici"],
  }),
  build({
    ...node,
    entryPoints: { abcd: "cli/start.ts", "demo-agent": "app/demo/agent.ts", sandbox: "adapters/gates/runtime-main.ts" },
    outdir: "dist",
    external: ["@anthropic-ai/sandbox-runtime"],
  }),
  build({
    ...node,
    entryPoints: ["adapters/git/runner-main.ts"],
    outfile: "dist/git-runner.js",
    minifyWhitespace: true,
    banner: { js: requireShim },
  }),
  build({
    ...node,
    entryPoints: ["cli/bundle-main.ts"],
    outfile: "dist/cloud/abcd.mjs",
    minify: true,
    alias: { ...base.alias, undici: "./scripts/plain-fetch.mjs" },
    // Apache RAT reads a file's first 50 lines for its licence, and never finishes very long ones.
    lineLimit: 200,
    banner: {
      js: `/* eslint-disable */\n// @ts-nocheck\n// SPDX-License-Identifier: MIT\n// Written by \`abcd init\`. Do not edit: run \`abcd init\` to update it.\n${requireShim}`,
    },
  }),
]);
await writeFile("dist/workflows.js", withoutSources(workflows.code));
// `open` looks for this beside itself.
await copyFile(new URL("xdg-open", import.meta.resolve("open")), "dist/xdg-open");
await writeCodeCache();
await writeFile("dist/help.txt", execFileSync(process.execPath, ["dist/abcd.js", "help"]));

// A verb compares this with the running worker's, and replaces a worker from another build.
const digest = createHash("sha256");
for (const name of (await readdir("dist")).filter((file) => file.endsWith(".js")).sort()) {
  digest.update(await readFile(`dist/${name}`));
}
await writeFile("dist/build-id", digest.digest("hex").slice(0, 16));
