import { parseIssueUrl } from "../ids.ts";
import { refusal } from "../refusal.ts";

/** The number in `12`, `#12`, or an issue's or a pull request's URL. The caller checks the URL's repository. */
export function parseTarget(typed: string): number {
  return positive(parseIssueUrl(typed)?.digits ?? typed.trim().replace(/^#/, ""), typed, "an issue or a pull request");
}

/** The id of a review comment, alone or at the end of its URL. */
export function parseReviewComment(typed: string): number {
  return positive(typed.trim().replace(/^.*#(?:discussion_)?r/, ""), typed, "a review comment");
}

function positive(digits: string, text: string, what: string): number {
  if (!/^0*[1-9]\d{0,14}$/.test(digits)) throw refusal("bad-target", { text, what });
  return Number(digits);
}
