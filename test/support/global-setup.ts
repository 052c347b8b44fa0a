import { dirname } from "node:path";
import { condaTool } from "./tools.ts";

export default async function setup(project) {
  const programs = [
    await condaTool("gh", "gh=2.102.0"),
    await condaTool("actionlint", "actionlint=1.7.12"),
    process.platform === "linux" ? await condaTool("bwrap", "bubblewrap=0.11.1") : undefined,
  ];
  project.provide("toolFolders", programs.filter(Boolean).map(dirname));
  project.provide("toolVariables", {});
}
