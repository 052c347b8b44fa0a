import { foldPath } from "../path-folding.ts";
import { REPORTS_FOLDER } from "../paths.ts";
import { refusal } from "../refusal.ts";

const FOLDER_KEEPERS = ["readme.md", ".gitkeep"].map((name) => `${REPORTS_FOLDER}/${name}`);

export function hasWipSegment(ref: string): boolean {
  return foldPath(ref).split("/").includes("abcd-wip");
}

/** The required check's rule, given a pull request's source branch and the paths that it adds. */
export function requireMergeable(sourceRef: string, added: readonly string[]): void {
  if (hasWipSegment(sourceRef)) throw refusal("wip-source-branch", { ref: sourceRef });
  const reports = added.filter((path) => isReport(foldPath(path)));
  // Quoted, so that no file's name can start a line of a job's log, where it could be a command to the runner.
  if (reports.length > 0) throw refusal("wip-report-added", {}, reports.map((path) => JSON.stringify(path)).join("\n"));
}

function isReport(path: string): boolean {
  return path.startsWith(`${REPORTS_FOLDER}/`) && !FOLDER_KEEPERS.includes(path);
}
