import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { projectRoot } from "./tools.ts";

export const composeFile = join(projectRoot, "docker-compose.yml");

/** The shell text that prepares a team's namespace, as its container gets it. */
export function namespaceScript() {
  return parse(readFileSync(composeFile, "utf8")).services.namespace.command[0].replaceAll("$$", "$");
}
