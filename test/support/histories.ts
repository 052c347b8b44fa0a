import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { historyToJSON } from "@temporalio/common/lib/proto-utils";
import manifest from "../../package.json" with { type: "json" };
import { projectRoot } from "./tools.ts";

export const historiesFolder = join(projectRoot, "test/histories");

/** Under `npm run record-histories`, saves a run's history for this version. One that is there already is never replaced. */
export async function recordHistory(name, handle) {
  const file = join(historiesFolder, `${manifest.version}-${name}.json`);
  if (!process.env.ABCD_RECORD_HISTORIES || existsSync(file)) return;
  // Identities hold this machine's name, and stack traces its paths.
  const scrub = (key, value) => (["identity", "stackTrace"].includes(key) ? "" : value);
  writeFileSync(file, `${JSON.stringify(JSON.parse(historyToJSON(await handle.fetchHistory()), scrub))}\n`);
}
