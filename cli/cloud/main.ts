import { present } from "../output.ts";

// The guard runs before every tool call, so it goes round the command-line parser and all that the verbs load.
if (process.argv.slice(2).join(" ") === "hook pre-tool-use") {
  import("./hooks/pre-tool-use.ts").then(async ({ run }) => present(await run(), false));
} else {
  import("./program.ts").then(({ runCloudProgram }) => runCloudProgram());
}
