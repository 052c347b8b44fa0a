import type { Check, Comment, Review, ReviewComment } from "../forge/records.ts";
import { oneLine } from "../text.ts";
import { type Bot, blockIn, FAILED, IN_PROGRESS, type Notice, SKIPPED, triggerFor } from "./bot.ts";
import { type ParsedReview, parsedReviewOf, readVerdict } from "./verdict.ts";

/** `why` is always abcd's own words. "declined" means that waiting longer cannot help. */
export type BotStatus = ({ state: "reviewed" } & ParsedReview) | { state: "pending" | "declined"; why: string };

/** A pull request as the forge shows it, with everyone's words in it. */
interface PullActivity {
  readonly head: string;
  readonly description: string;
  readonly comments: readonly Comment[];
  readonly reviews: readonly Review[];
  readonly reviewComments: readonly ReviewComment[];
  readonly checks: readonly Check[];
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
const LONGEST_LOCATION = 200;

/** Whether the bot has reviewed exactly this head, and what it found. */
export function botStatusOf(bot: Bot, facts: PullActivity): BotStatus {
  const { head } = facts;
  const comments = facts.comments.filter(({ login }) => login === bot.login);
  const reviews = facts.reviews.filter(({ login }) => login === bot.login);
  const threads = facts.reviewComments.filter(({ login, isReply }) => login === bot.login && !isReply);
  const check = latestCheck(bot, facts);
  const notices = noticesOf(bot, head, comments, reviews, check);

  // A reply in a thread makes an empty review of the head, which proves nothing.
  const real = reviews.filter(
    ({ decision, body }) => (body.trim() || decision === "approved") && !bot.read(body).notice,
  );
  const written = real.filter(({ commit }) => commit === head).map(({ body }) => body);
  const inline = threads.filter(({ commit }) => commit === head);
  const summaries = [...comments.map(({ body }) => body), blockIn(facts.description, bot.descriptionBlock) ?? ""]
    .map((text) => bot.read(text))
    .filter(({ commit }) => commit !== undefined);
  const summed = summaries.filter(({ commit }) => commit === head).map(({ review }) => review);
  const hasReview = written.length + inline.length > 0;
  // A summary can come before the review that holds its findings.
  if (!hasReview && check && !check.isFinished) return { state: "pending", why: IN_PROGRESS.why };
  // A bot that is out of credit says so in a comment, and passes its check.
  const passed = check?.conclusion === "success" && notices.every(({ at }) => at < check.startedAt);
  if (hasReview || summed.length > 0 || passed) {
    return { state: "reviewed", ...readAll(inline, [...written, ...summed, ...(passed ? [check.output] : [])]) };
  }

  const notice = notices.at(-1);
  if (notice) {
    // A notice from before the request may be about an earlier head, or about a review that nobody had asked for.
    const askedAt = triggeredAt(bot, facts) ?? check?.startedAt;
    const isAnswer = askedAt ? notice.at >= askedAt : notice.namesHead;
    return { state: notice.isFinal && isAnswer ? "declined" : "pending", why: notice.why };
  }
  const hasOlder = real.length + threads.length + summaries.length > 0;
  return { state: "pending", why: hasOlder ? "it reviewed an older commit" : "no review came from it" };
}

function latestCheck({ check }: Bot, { checks, head }: PullActivity): Check | undefined {
  return checks
    .filter(({ app, name, commit }) => name === check?.name && app === check.app && commit === head)
    .toSorted((one, other) => one.id - other.id)
    .at(-1);
}

function triggeredAt(bot: Bot, { comments, head }: PullActivity): string | undefined {
  const trigger = triggerFor(bot, head);
  return comments.find((comment) => comment.body.startsWith(trigger) && comment.author !== "outsider")?.updatedAt;
}

/** Oldest first. */
function noticesOf(
  bot: Bot,
  head: string,
  comments: readonly Comment[],
  reviews: readonly Review[],
  check: Check | undefined,
): Dated[] {
  const dated = (notice: Notice | undefined, at: string, namesHead: boolean): Dated[] =>
    notice ? [{ ...notice, at, namesHead }] : [];
  return [
    ...comments.flatMap(({ body, updatedAt }) => dated(bot.read(body).notice, updatedAt, body.includes(head))),
    ...reviews.flatMap(({ body, submittedAt, commit }) => dated(bot.read(body).notice, submittedAt, commit === head)),
    ...(check?.isFinished ? dated(noticeOfCheck(bot, check), check.completedAt, true) : []),
  ].toSorted((one, other) => one.at.localeCompare(other.at));
}

function noticeOfCheck(bot: Bot, check: Check): Notice | undefined {
  const said = bot.read(check.output).notice;
  return said ?? (check.conclusion === "success" ? undefined : (BY_CONCLUSION[check.conclusion] ?? FAILED));
}

function readAll(inline: readonly ReviewComment[], texts: readonly string[]): ParsedReview {
  const readings = texts.map(readVerdict);
  const placed = inline.flatMap((comment) =>
    readVerdict(comment.body).findings.map(({ isBlocking, text }) => ({
      isBlocking,
      text: `${oneLine(comment.location, LONGEST_LOCATION)}: ${text}`,
    })),
  );
  // A comment on a line is a finding of unknown weight even without a label, so the review is not clean.
  const isSaidToBeClean = inline.length === 0 && readings.some(({ verdict }) => verdict === "clean");
  return parsedReviewOf([...placed, ...readings.flatMap(({ findings }) => findings)], isSaidToBeClean);
}
