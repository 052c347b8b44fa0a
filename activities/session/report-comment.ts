import { defused } from "../../domain/post/defuse.ts";
import { BODY_MAX_CHARACTERS } from "../../domain/post/post.ts";
import { loadEmbargoOffline } from "../embargo/store.ts";
import type { Checkout } from "../git/checkout.ts";
import { post } from "../post/post.ts";
import { maskText } from "../scan/text.ts";
import { type ReportDraft, reportText } from "./compose-report.ts";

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
