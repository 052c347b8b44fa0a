import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { serverBinary } from "../../workers/server/binary.ts";
import { findBrowser } from "./browser.ts";
import { timeSkippingServer } from "./time-skipping.ts";
import { condaTool, toolsFolder } from "./tools.ts";

export default async function setup(project) {
  const programs = [
    await condaTool("gh", "gh=2.102.0"),
    await condaTool("actionlint", "actionlint=1.7.12"),
    process.platform === "linux" ? await condaTool("bwrap", "bubblewrap=0.11.1") : undefined,
    await condaTool("socat", "socat=1.8.1.3"),
    await condaTool("rg", "ripgrep=15.2.0"),
    await condaTool("glab", "glab=1.91.0"),
  ];
  project.provide("hasBubblewrap", programs[2] !== undefined);
  project.provide("toolFolders", programs.filter(Boolean).map(dirname));
  const temporal = await temporalProgram();
  project.provide("toolVariables", { ABCD_TEMPORAL_BIN: temporal });
  // The SDK gives the server the test run's own output, where it would print a banner.
  const quiet = join(toolsFolder, "quiet-temporal");
  await writeFile(quiet, `#!/bin/sh\nexec '${temporal}' "$@" >/dev/null\n`, { mode: 0o755 });
  project.provide("quietTemporal", quiet);

  const timeSkipping = process.env.ABCD_TIME_SKIPPING === "off" ? undefined : await timeSkippingServer();
  if (!timeSkipping && process.env.ABCD_TIME_SKIPPING === "required") {
    throw new Error("The time-skipping server is required, and needs java and mvn.");
  }
  if (!timeSkipping)
    console.warn("No time-skipping server: workflow tests run on the ordinary one, with scaled durations.");
  project.provide("timeSkippingServer", timeSkipping);

  const browser = findBrowser();
  if (!browser && process.env.ABCD_BROWSER === "required") throw new Error("Chromium or Chrome is required on PATH.");
  if (!browser) console.warn("No Chromium or Chrome on PATH: the Web UI is not opened in a browser.");
  project.provide("browser", browser);
  project.provide("gitea", await condaTool("gitea", "gitea=1.25.5"));
  project.provide("gitLfs", await condaTool("git-lfs", "git-lfs=3.7.1"));
  project.provide("compose", await condaTool("docker-compose", "docker-compose=5.5.1"));
}

/** Found or installed as abcd does for a person, into a home that only keeps the program. */
async function temporalProgram() {
  const before = process.env.ABCD_HOME;
  process.env.ABCD_HOME = join(toolsFolder, "temporal");
  try {
    return (await serverBinary(console.warn)).path;
  } finally {
    process.env.ABCD_HOME = before ?? "";
  }
}
