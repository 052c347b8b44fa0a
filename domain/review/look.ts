import { authorOf, type ForgeComment } from "../forge/comment.ts";
import { type CheckRun, type ForgeReview, isStanding, placeOf, type ReviewComment } from "../forge/pull.ts";
import { oneLine } from "../text.ts";
import { type Bot, blockIn, FAILED, IN_PROGRESS, isByBot, type Notice, SKIPPED, triggerFor } from "./bot.ts";
import { type Reading, readingOf, readVerdict } from "./verdict.ts";

/** `why` is always abcd's own words. "declined" means that waiting longer cannot help. */
export type BotLook = ({ state: "reviewed" } & Reading) | { state: "pending" | "declined"; why: string };

/** A pull request as the forge shows it, with everyone's words in it. */
export interface PullFacts {
  readonly head: string;
  readonly description: string;
  readonly comments: readonly ForgeComment[];
  readonly reviews: readonly ForgeReview[];
  readonly reviewComments: readonly ReviewComment[];
  readonly checks: readonly CheckRun[];
}

interface Dated extends Notice {
  /** The forge's times are all UTC in one format, so they compare as text. */
  readonly at: string;
  readonly namesHead: boolean;
}

const CANCELLED: Notice = { why: "its check was cancelled", isFinal: true };
const BY_CONCLUSION: Readonly<Record<string, Notice>> = {
  cancelled: CANCELLED,
  neutral: CANCELLED,
  stale: CANCELLED,
  skipped: SKIPPED,
};
const LONGEST_PLACE = 200;

/** Whether the bot has reviewed exactly this head, and what it found. */
export function judgeBot(bot: Bot, facts: PullFacts): BotLook {
  const { head } = facts;
  const comments = facts.comments.filter((comment) => isByBot(bot, comment));
  const reviews = facts.reviews.filter((review) => isByBot(bot, review) && isStanding(review));
  const threads = facts.reviewComments.filter((comment) => isByBot(bot, comment) && !comment.in_reply_to_id);
  const check = latestCheck(bot, facts);
  const notices = noticesOf(bot, head, comments, reviews, check);

  // A reply in a thread makes an empty review of the head, which proves nothing.
  const real = reviews.filter(({ state, body }) => (body.trim() || state === "APPROVED") && !bot.read(body).notice);
  const written = real.filter(({ commit_id }) => commit_id === head).map(({ body }) => body);
  const inline = threads.filter(({ original_commit_id }) => original_commit_id === head);
  const summaries = [...comments.map(({ body }) => body), blockIn(facts.description, bot.descriptionBlock) ?? ""]
    .map((text) => bot.read(text))
    .filter(({ commit }) => commit !== undefined);
  const summed = summaries.filter(({ commit }) => commit === head).map(({ review }) => review);
  const hasReview = written.length + inline.length > 0;
  // A summary can come before the review that holds its findings.
  if (!hasReview && check && check.status !== "completed") return { state: "pending", why: IN_PROGRESS.why };
  // A bot that is out of credit says so in a comment, and passes its check.
  const passed = check?.conclusion === "success" && notices.every(({ at }) => at < check.started_at);
  if (hasReview || summed.length > 0 || passed) {
    return { state: "reviewed", ...readAll(inline, [...written, ...summed, ...(passed ? [outputOf(check)] : [])]) };
  }

  const notice = notices.at(-1);
  if (notice) {
    // A notice from before the request may be about an earlier head, or about a review that nobody had asked for.
    const askedAt = triggeredAt(bot, facts) ?? check?.started_at;
    const isAnswer = askedAt ? notice.at >= askedAt : notice.namesHead;
    return { state: notice.isFinal && isAnswer ? "declined" : "pending", why: notice.why };
  }
  const hasOlder = real.length + threads.length + summaries.length > 0;
  return { state: "pending", why: hasOlder ? "it reviewed an older commit" : "no review came from it" };
}

function latestCheck({ check }: Bot, { checks, head }: PullFacts): CheckRun | undefined {
  return checks
    .filter(({ app, name, head_sha }) => name === check?.name && app?.slug === check.app && head_sha === head)
    .toSorted((one, other) => one.id - other.id)
    .at(-1);
}

function outputOf({ output }: CheckRun): string {
  return `${output.title}\n\n${output.summary}`;
}

function triggeredAt(bot: Bot, { comments, head }: PullFacts): string | undefined {
  const trigger = triggerFor(bot, head);
  return comments.find((comment) => comment.body.startsWith(trigger) && authorOf(comment) !== "outsider")?.updated_at;
}

/** Oldest first. */
function noticesOf(
  bot: Bot,
  head: string,
  comments: readonly ForgeComment[],
  reviews: readonly ForgeReview[],
  check: CheckRun | undefined,
): Dated[] {
  const dated = (notice: Notice | undefined, at: string, namesHead: boolean): Dated[] =>
    notice ? [{ ...notice, at, namesHead }] : [];
  return [
    ...comments.flatMap(({ body, updated_at }) => dated(bot.read(body).notice, updated_at, body.includes(head))),
    ...reviews.flatMap(({ body, submitted_at, commit_id }) =>
      dated(bot.read(body).notice, submitted_at, commit_id === head),
    ),
    ...(check?.status === "completed" ? dated(noticeOfCheck(bot, check), check.completed_at, true) : []),
  ].toSorted((one, other) => one.at.localeCompare(other.at));
}

function noticeOfCheck(bot: Bot, check: CheckRun): Notice | undefined {
  const said = bot.read(outputOf(check)).notice;
  return said ?? (check.conclusion === "success" ? undefined : (BY_CONCLUSION[check.conclusion] ?? FAILED));
}

function readAll(inline: readonly ReviewComment[], texts: readonly string[]): Reading {
  const readings = texts.map(readVerdict);
  const placed = inline.flatMap((comment) =>
    readVerdict(comment.body).findings.map(({ isBlocking, text }) => ({
      isBlocking,
      text: `${oneLine(placeOf(comment), LONGEST_PLACE)}: ${text}`,
    })),
  );
  // A comment on a line is a finding of unknown weight even without a label, so the review is not clean.
  const isSaidToBeClean = inline.length === 0 && readings.some(({ verdict }) => verdict === "clean");
  return readingOf([...placed, ...readings.flatMap(({ findings }) => findings)], isSaidToBeClean);
}
