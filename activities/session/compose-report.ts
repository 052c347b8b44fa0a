import { refusal } from "../../domain/refusal.ts";
import { REPORT_MAX_BYTES, type ReportHead, type ReportSections, renderReport } from "../../domain/report.ts";
import { utcSeconds } from "../../domain/text.ts";
import { git, nulSeparated } from "../git/git.ts";
import { maskText, requireClean, shortenHomes } from "../scan/text.ts";

/** A report before it has a channel and a time. */
export interface ReportDraft extends Omit<ReportHead, "channel" | "finishedAt"> {
  readonly sections: ReportSections;
}

const MAX_NAMED_FILES = 50;
/** Left free for "Why the push failed". */
const FALLBACK_BYTES = 4096;

export function reportText(
  { sections, ...head }: ReportDraft,
  channel: ReportHead["channel"],
  finishedAt = utcSeconds(new Date()),
): string {
  return shortenHomes(renderReport({ ...head, channel, finishedAt }, sections));
}

/** Refuses a report that could not be sent, so that the agent can mend its text. Gives the lesser findings. */
export async function requireSendableReport(draft: ReportDraft): ReturnType<typeof requireClean> {
  const text = reportText(draft, "branch");
  if (Buffer.byteLength(text) > REPORT_MAX_BYTES - FALLBACK_BYTES)
    throw refusal("report-too-long", { limit: REPORT_MAX_BYTES - FALLBACK_BYTES });
  return requireClean(text, "the report");
}

export function withWhyPushFailed(draft: ReportDraft, why: string): ReportDraft {
  const whyPushFailed = Buffer.from(why)
    .subarray(0, FALLBACK_BYTES - 200)
    .toString();
  return { ...draft, state: "stopped", sections: { ...draft.sections, whyPushFailed } };
}

/** The changed and untracked files as a Markdown list, or "" when there are none. */
export async function uncommittedFiles(root: string): Promise<string> {
  const entries = nulSeparated(
    await git(root, ["status", "--porcelain", "--branch", "-z", "--no-renames", "--untracked-files=all"]),
  ).slice(1);
  const named = entries.slice(0, MAX_NAMED_FILES).map((entry) => `- ${JSON.stringify(entry.slice(3))}`);
  const more = entries.length - named.length;
  return maskText([...named, ...(more > 0 ? [`- and ${more} more`] : [])].join("\n"));
}
