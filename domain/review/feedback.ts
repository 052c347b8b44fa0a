import { authorOf, type ForgeComment, isPostedByAbcd } from "../forge/comment.ts";
import { type CheckRun, type ForgeReview, isStanding, placeOf, type ReviewComment } from "../forge/pull.ts";
import { visibleText } from "../forge/visible.ts";
import { counted, oneLine } from "../text.ts";

export interface Feedback {
  readonly reviews: readonly ForgeReview[];
  readonly comments: readonly ReviewComment[];
  readonly checks: readonly Pick<CheckRun, "name" | "conclusion">[];
}

const FAILED = ["failure", "error", "timed_out", "action_required", "startup_failure"];
const MOST_OF_A_KIND = { review: 5, "review comment": 20, "failed check": 10 };
const LONGEST_TEXT = 800;
const LONGEST_NAME = 200;

/** What a retry's brief is told of a pull request, a line each. A check gives only its name: its output may be anyone's. */
export function describeFeedback({ reviews, comments, checks }: Feedback): string[] {
  const standing = reviews.filter(isStanding).filter(isByCollaborator);
  const failed = checks.filter(({ conclusion }) => FAILED.includes(conclusion));
  return [
    ...newest("review", standing, ({ state, body }) => {
      return `${state === "CHANGES_REQUESTED" ? "A review asks for changes" : "A review says"}: ${shown(body)}`;
    }),
    ...newest("review comment", comments.filter(isByCollaborator), (comment) => {
      const age = !comment.line && comment.original_line ? " (that line has changed since)" : "";
      return `A review comment on ${oneLine(placeOf(comment), LONGEST_NAME)}${age}: ${shown(comment.body)}`;
    }),
    ...newest("failed check", failed, ({ name, conclusion }) => {
      return `The check "${oneLine(name, LONGEST_NAME)}" ended as ${conclusion}.`;
    }),
  ];
}

function isByCollaborator(written: ForgeReview | ForgeComment): boolean {
  const { user, body } = written;
  return authorOf(written) === "maintainer" && user?.type !== "Bot" && body.trim() !== "" && !isPostedByAbcd(body);
}

function shown(body: string): string {
  // Cut before parsing too: thousands of levels of nesting would overflow the parser's stack.
  return oneLine(visibleText(body.slice(0, 2 * LONGEST_TEXT)), LONGEST_TEXT);
}

function newest<Entry>(
  kind: keyof typeof MOST_OF_A_KIND,
  entries: readonly Entry[],
  describe: (entry: Entry) => string,
): string[] {
  const lines = entries.slice(-MOST_OF_A_KIND[kind]).map(describe);
  const rest = entries.length - lines.length;
  return rest > 0 ? [...lines, `Left out: ${counted(rest, `more ${kind}`)}.`] : lines;
}
