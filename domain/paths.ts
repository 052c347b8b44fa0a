/** Where abcd keeps things in a repository. All are relative to its root, with forward slashes. */
export const CONFIG_PATH = ".abcd/cloud.json";
export const CONFIG_SCHEMA_PATH = ".abcd/cloud.schema.json";
export const BUNDLE_PATH = "scripts/cloud/abcd.mjs";
export const CONNECTORS_FOLDER = "scripts/cloud/connectors";
export const REPORTS_FOLDER = ".abcd/work/cloud-reports";
/** Personal and git-ignored. */
export const LOCAL_FOLDER = ".abcd/.work.local";
/** The small program that `begin` writes for the guard. It has no extension, so that no linter reads it. */
export const SCREEN_PATH = `${LOCAL_FOLDER}/cloud/screen`;

export function reportPath(item: string): string {
  return `${REPORTS_FOLDER}/${item}.md`;
}
