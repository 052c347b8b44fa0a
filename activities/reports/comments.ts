import { type CommentReport, commentReport } from "../../domain/found-report.ts";
import { openForge } from "../forge/client.ts";
import { readComments } from "../forge/comments.ts";
import type { Checkout } from "../git/checkout.ts";

/** The reports on the tracking issue, from trusted authors only. */
export async function readCommentReports(
  checkout: Checkout,
  trackingIssue: number | null | undefined,
): Promise<CommentReport[]> {
  if (!trackingIssue) return [];
  const comments = await readComments(await openForge(checkout), trackingIssue);
  return comments.flatMap((comment) => commentReport(comment) ?? []);
}
