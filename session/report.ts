import { loadEmbargoOffline } from "../adapters/embargo/store.ts";
import { post } from "../adapters/forges/post.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { git } from "../adapters/git/git.ts";
import { uncommittedPaths } from "../adapters/git/status.ts";
import { maskText, requireClean, shortenHomes } from "../adapters/scan/text.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { reportPath } from "../domain/paths.ts";
import { defused } from "../domain/post/defuse.ts";
import { BODY_MAX_CHARACTERS } from "../domain/post/post.ts";
import { refusal } from "../domain/refusal.ts";
import { REPORT_MAX_BYTES, type ReportHead, type ReportSections, renderReport } from "../domain/report.ts";
import { utcSeconds } from "../domain/text.ts";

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
  const entries = await uncommittedPaths(root);
  const named = entries.slice(0, MAX_NAMED_FILES).map((path) => `- ${JSON.stringify(path)}`);
  const more = entries.length - named.length;
  return maskText([...named, ...(more > 0 ? [`- and ${more} more`] : [])].join("\n"));
}

/** Puts the session on the pushed report commit, leaving its uncommitted changes as they are. */
export async function adoptReportCommit(root: string, branch: string, commit: CommitId, item: ItemId): Promise<void> {
  await git(root, ["restore", `--source=${commit}`, "--staged", "--worktree", "--", reportPath(item)]);
  await git(root, ["switch", "--no-track", "-C", branch, commit]);
}

/** Posts a report on the tracking issue. Only its sections are the agent's, so its frontmatter still parses. */
export async function postReport(checkout: Checkout, target: number, draft: ReportDraft): Promise<void> {
  const embargo = await loadEmbargoOffline(checkout);
  const safe = async (text: string, limit: number): Promise<string> => {
    const masked = await maskText(text, embargo);
    return defused(masked.length > limit ? `${masked.slice(0, limit)}…` : masked);
  };
  const { did, failed, needs, whyPushFailed = "", stillOpen = "" } = draft.sections;
  // Masking and defusing lengthen a text, and a reader ignores a report that has too many bytes.
  for (let limit = BODY_MAX_CHARACTERS; ; limit = Math.floor(limit / 2)) {
    const sections = {
      did: await safe(did, limit),
      failed: await safe(failed, limit),
      needs: await safe(needs, limit),
      whyPushFailed: await safe(whyPushFailed, limit),
      stillOpen: await safe(stillOpen, limit),
    };
    const body = reportText({ ...draft, sections }, "issue-comment");
    if (Buffer.byteLength(body) > BODY_MAX_CHARACTERS) continue;
    await post(checkout, { operation: "issue-comment", target, body }, "unattended");
    return;
  }
}
