import { fileURLToPath } from "node:url";

/** A file of the built package. The build puts every chunk in one folder, so this holds whichever chunk runs it. */
export function builtFile(name: "abcd.js" | "workflows.js" | "build-id" | "cloud/abcd.mjs" | "demo-agent.js"): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
