import type { ReturnEntry, ReturnList } from "../../domain/away/situation.ts";
import type { Stall } from "../../domain/away/stall.ts";
import { evidenceOfRow } from "../../domain/evidence/evidence.ts";
import { SEE_SYNC_STATUS } from "../../domain/sync.ts";
import { oneLine, paragraphs, utcSeconds } from "../../domain/text.ts";

const LONGEST_TITLE = 100;

/** On this computer's clock, and in UTC as every other time is shown. */
export function describeTime(time: Date): string {
  const local = time.toLocaleString("en-GB", { dateStyle: "full", timeStyle: "short" });
  return `${local} (${utcSeconds(time)})`;
}

export function describeSweep(stalls: readonly Stall[]): string {
  const certain = stalls.filter(({ status }) => status === "stalls");
  const [awake, others] = [true, false].map((wanted) => certain.filter(({ kind }) => (kind === "awake") === wanted));
  const unknown = stalls.filter(({ status }) => status === "unknown");
  return paragraphs([
    certain.length === 0 && (unknown.length === 0 ? "Nothing will stall." : "Nothing is known to stall."),
    section("Will stall", withFixes(others)),
    section("Needs this computer awake", withFixes(awake)),
    section("Unknown", withFixes(unknown)),
  ]);
}

/** Neighbours that have the same fix share it. */
function withFixes(stalls: readonly Stall[] = []): string[] {
  return stalls.map(
    ({ subject, why, fix }, index) =>
      `  ${subject}: ${why}${stalls[index + 1]?.fix === fix ? "" : `\n    Fix: ${fix}`}`,
  );
}

export function describeReturnList({ readyToLand, needsYou, working }: ReturnList, syncProblem?: string): string {
  return paragraphs([
    syncProblem && `${syncProblem} ${SEE_SYNC_STATUS}`,
    section("Ready to land", readyToLand.map(describeEntry)),
    section("Needs you", needsYou.map(describeEntry)),
    section("Still working", working.map(describeEntry)),
    [...readyToLand, ...needsYou].some(({ needs }) => needs !== undefined) &&
      `Next: \`abcd review\` goes through them.${readyToLand.length > 0 ? " `abcd land --all --push` lands what is ready." : ""}`,
  ]);
}

function describeEntry({ subject, title, why, next, evidence = null, evidencePending = false }: ReturnEntry): string {
  const head = title ? `${subject}: ${oneLine(title, LONGEST_TITLE)}` : subject;
  return [`  ${head}`, why, ...evidenceOfRow({ evidence, evidencePending }), ...(next ? [`Next: ${next}`] : [])].join(
    "\n    ",
  );
}

function section(title: string, entries: readonly string[]): string {
  return entries.length > 0 ? [`${title}: ${entries.length}`, ...entries].join("\n") : "";
}
