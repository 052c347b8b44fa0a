import { join } from "node:path";
import { post } from "../../adapters/forges/post.ts";
import { openForge } from "../../adapters/forges/registry.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { commitTree, type Tree } from "../../adapters/git/tree.ts";
import { withLock } from "../../adapters/system/lock.ts";
import { readPersonalSettings, SETTINGS_PATH } from "../../adapters/working-copy/settings.ts";
import type { Config } from "../../domain/config.ts";
import type { Comment, PullRequest } from "../../domain/forge/records.ts";
import type { CommitId } from "../../domain/ids.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { type Bot, triggerFor } from "../../domain/review/bot.ts";
import { type BotStatus, botStatusOf } from "../../domain/review/bot-status.ts";
import { BOTS, botNamed } from "../../domain/review/bots/registry.ts";
import { botDeadlineMs } from "../../domain/review/settings.ts";

interface DetectedBot {
  name: string;
  /** Which signal was used, in words that follow "detected by". */
  signal: string;
  needsTrigger: boolean;
  deadlineMs: number;
  /** How to turn it off, as a sentence. */
  turnOff: string;
}

type Occasion = Parameters<Bot["reviewsDrafts"]>[1];
type Detection = Pick<DetectedBot, "signal" | "needsTrigger">;

const RECENT_DAYS = 90;
const DAY_MS = 24 * 60 * 60 * 1000;

const SETTINGS_MAX_BYTES = 1024 * 1024;

/**
 * The bots that review this repository, less those that are turned off. They read their settings from the head.
 * One that is set up on `base` counts too, so that the work cannot shed a reviewer by deleting its file.
 */
export async function detectBots(
  checkout: Checkout,
  head: CommitId,
  config: Config,
  base = head,
  on: Occasion = "open",
): Promise<DetectedBot[]> {
  const personal = (await readPersonalSettings(checkout.root)).review.bots;
  const { bots: calls } = await openForge(checkout);
  const detected: DetectedBot[] = [];
  let recent: Comment[] | undefined;
  for (const bot of BOTS) {
    const { name } = bot;
    const deadlineMs = botDeadlineMs(config.review.bots[name], personal[name], config.deadlines.review);
    if (deadlineMs === undefined) continue;
    let detection = await detectByFile(bot, commitTree(checkout.root, head), on);
    const onBase = detection ? undefined : await detectByFile(bot, commitTree(checkout.root, base), on);
    if (onBase) detection = { signal: onBase.signal, needsTrigger: true };
    if (!detection) {
      recent ??= (await calls?.listRecentComments(new Date(Date.now() - RECENT_DAYS * DAY_MS))) ?? [];
      if (!recent.some(({ login }) => login === bot.login)) continue;
      detection = { signal: `a comment of its own in the last ${RECENT_DAYS} days`, needsTrigger: true };
    }
    const turnOff = `Set review.bots.${name} to false in ${SETTINGS_PATH}, or for everyone in ${CONFIG_PATH}.`;
    detected.push({ name, ...detection, deadlineMs, turnOff });
  }
  return detected;
}

/** Asks for a review of the head. The comment itself is the record, so no restart and no other machine asks again. */
export async function triggerBot(checkout: Checkout, name: string, pull: PullRequest): Promise<void> {
  const body = triggerFor(botNamed(name), pull.head);
  await withLock(join(checkout.gitFolder, "abcd-trigger"), () =>
    post(checkout, { operation: "pr-comment", target: pull.number, body }, "unattended"),
  );
}

export async function lookAtBot(checkout: Checkout, name: string, { number, head }: PullRequest): Promise<BotStatus> {
  const bot = botNamed(name);
  const forge = await openForge(checkout);
  const { bots } = forge;
  if (!bots) throw refusal("not-authorised", {});
  // What proves a review is read before what holds its findings, so a review that lands in between is never seen empty.
  const checks = bot.check ? await bots.listChecks(head) : [];
  const [description, comments] = await Promise.all([forge.readDescription(number), bots.listComments(number)]);
  const reviews = await forge.listReviews(number);
  const reviewComments = await forge.listReviewComments(number);
  return botStatusOf(bot, { head, checks, description, comments, reviews, reviewComments });
}

async function detectByFile(bot: Bot, tree: Tree, on: Occasion): Promise<Detection | undefined> {
  for (const { path, settings } of bot.signals) {
    const files = await tree.list(path);
    if (files.length === 0) continue;
    const settingsFiles = files.filter((file) => file.path === settings);
    const [text = ""] = await tree.read(settingsFiles, SETTINGS_MAX_BYTES);
    return { signal: path, needsTrigger: !reviewsDrafts(bot, text, on) };
  }
  return undefined;
}

function reviewsDrafts(bot: Bot, settings: string, on: Occasion): boolean {
  try {
    return bot.reviewsDrafts(settings, on);
  } catch {
    // The bot cannot read them either, and by default it skips drafts.
    return false;
  }
}
