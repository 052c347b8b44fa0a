import type { FailedCheck, Review, ReviewComment, Writing } from "../forge/records.ts";
import { visibleText } from "../markdown/visible.ts";
import { oneLine, pluralise } from "../text.ts";

interface Feedback {
  readonly reviews: readonly Review[];
  readonly comments: readonly ReviewComment[];
  readonly failedChecks: readonly FailedCheck[];
}

const MOST_OF_A_KIND = { review: 5, "review comment": 20, "failed check": 10 };
const LONGEST_TEXT = 800;
const LONGEST_NAME = 200;

/** What a retry's brief is told of a pull request, a line each. A check gives only its name: its output may be anyone's. */
export function describeFeedback({ reviews, comments, failedChecks }: Feedback): string[] {
  return [
    ...newest(
      "review",
      reviews.filter(isByCollaborator),
      ({ decision, body }) =>
        `${decision === "changes-requested" ? "A review asks for changes" : "A review says"}: ${shown(body)}`,
    ),
    ...newest("review comment", comments.filter(isByCollaborator), ({ location, isOutdated, body }) => {
      const age = isOutdated ? " (that line has changed since)" : "";
      return `A review comment on ${oneLine(location, LONGEST_NAME)}${age}: ${shown(body)}`;
    }),
    ...newest(
      "failed check",
      failedChecks,
      ({ name, conclusion }) => `The check "${oneLine(name, LONGEST_NAME)}" ended as ${conclusion}.`,
    ),
  ];
}

function isByCollaborator({ author, isByBot, isByAbcd, body }: Writing): boolean {
  return author === "maintainer" && !isByBot && !isByAbcd && body.trim() !== "";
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
  return rest > 0 ? [...lines, `Left out: ${pluralise(rest, `more ${kind}`)}.`] : lines;
}
