import type { Login } from "../../domain/away/stall.ts";
import type { ForgeIssue } from "../../domain/forge/issue.ts";
import type {
  Check,
  Comment,
  FailedCheck,
  ForgeAddress,
  ForgeName,
  PullRequest,
  Review,
  ReviewComment,
} from "../../domain/forge/records.ts";
import { type CommitId, parseIssueUrl } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { ListedAdvisory } from "../../domain/scan/embargo-state.ts";
import type { InitPart } from "../working-copy/project-files.ts";
import type { RemoteUrl } from "./remote.ts";

export interface Posted {
  readonly url: string;
  /** The issue's or the pull request's. */
  readonly number: number;
}

export interface AccountCalls {
  /** Whether people who are not the repository's members can read it. */
  isPublic(): Promise<boolean>;
  readLogin(): Promise<Login>;
  /** The account of `login`, or else this login's own, with the address that its commits may carry. */
  readAccount(login?: string): Promise<{ login: string; name: string | undefined; email: string; isBot?: boolean }>;
  listAdvisories(): Promise<ListedAdvisory[]>;
}

export interface IssueCalls {
  /** Undefined for one that is missing, or has moved to another repository. */
  findIssue(number: number): Promise<ForgeIssue | undefined>;
  /** The numbers of the open issues that carry the label, oldest first. */
  listLabelledIssues(label: string): Promise<number[]>;
  /** The URLs of the open issues that block it, or words for one that has none. */
  listBlockers(issue: number): Promise<string[]>;
  isPullRequest(number: number): Promise<boolean>;
  createIssue(text: { title: string; body: string }): Promise<Posted>;
}

export interface CommentCalls {
  /** Oldest first. */
  listComments(issue: number): Promise<Comment[]>;
  /** The same for a thread that is polled: while nothing that is wanted has changed, it costs one call. */
  pollComments(issue: number, isWanted: (body: string) => boolean): Promise<Comment[]>;
  /** Posts it unless an earlier try by any process did. */
  postComment(issue: number, body: string): Promise<Posted>;
  /** The same on a pull request. With `replyTo` it answers that review comment. */
  postPullComment(pull: number, body: string, replyTo?: number): Promise<Posted>;
}

export interface PullCalls {
  /** The open pull request from origin's own branch. Another fork's branch of the same name is someone else's. */
  findOpenPull(branch: string): Promise<PullRequest | undefined>;
  readPull(number: number): Promise<PullRequest>;
  readDescription(number: number): Promise<string>;
  isMergedInto(number: number, branch: string): Promise<boolean>;
  createPull(pull: { title: string; body: string; head: string; base: string; draft: boolean }): Promise<Posted>;
  /** A draft stays one. */
  editPull(number: number, text: { title: string } | { body: string }): Promise<Posted>;
  markReady(pull: PullRequest): Promise<void>;
  listReviews(pull: number): Promise<Review[]>;
  listReviewComments(pull: number): Promise<ReviewComment[]>;
  listFailedChecks(pull: PullRequest): Promise<FailedCheck[]>;
}

/** What only the review bots' traces are read with. */
export interface BotCalls {
  /** The repository's newest comments of every kind. It may stop short of `since`. */
  listRecentComments(since: Date): Promise<Comment[]>;
  listComments(pull: number): Promise<Comment[]>;
  listChecks(commit: CommitId): Promise<Check[]>;
}

/**
 * One repository on a forge, in abcd's words. A list is whole, or refused. After `forge-unreachable` a write may have
 * happened; after any other refusal it has not. Only post.ts calls the writes that publish text, once it has scanned that.
 */
export interface Forge extends ForgeAddress, AccountCalls, IssueCalls, CommentCalls, PullCalls {
  readonly kind: ForgeKind;
  /** Undefined where abcd does not know the review bots' accounts and traces. */
  readonly bots?: BotCalls;
}

export interface ForgeKind {
  readonly name: ForgeName;
  readonly title: string;
  /** What holds the login. It names the rows of `doctor` and `away`. */
  readonly client: string;
  /** The hosts that are of this kind whatever anyone says. */
  readonly publicHosts: RegExp;
  /** Whether a number is either an issue's or a pull request's. If not, there is an issue 1 and a pull request 1. */
  readonly sharesNumbers: boolean;
  /** What abcd cannot do there, each to follow "abcd cannot". */
  readonly limits: readonly string[];
  /** Undefined where the remote is not of this kind, which `isNamed` takes as settled. Makes no network call. */
  open(remote: RemoteUrl, isNamed: boolean): Promise<Forge | undefined>;
  /** Where a repository keeps its CI's files, and its template for a pull request. */
  readonly ciFiles: RegExp;
  readonly pullTemplate: RegExp;
  /** The files that `init` writes for it. */
  readonly initParts: readonly InitPart[];
}

const READ_ADVISORIES = "read security advisories";
/** What abcd cannot do on any forge but GitHub. */
export const BEYOND_GITHUB = [READ_ADVISORIES, "wait for a review bot", "propose from a fork"];

export async function noAdvisories({ title }: ForgeKind): Promise<never> {
  const instead =
    "It keeps none that abcd can read. Write the embargo's store by hand, as abcd's docs/scanner.md says.";
  throw refusal("forge-cannot", { forge: title, what: READ_ADVISORIES, instead });
}

/** An issue's id is its number alone, so the URL of something else with that number would otherwise name this one. */
export function requireOwnUrl(typed: string, forge: Forge, wanted: "issue" | "pull"): void {
  const url = parseIssueUrl(typed);
  if (!url) return;
  const theirs = `${url.host === `www.${forge.host}` ? forge.host : url.host}/${url.repo}`;
  const ours = `${forge.host}/${forge.repo}`;
  if (theirs !== ours.toLowerCase()) throw refusal("issue-elsewhere", { theirs, ours });
  if (forge.kind.sharesNumbers || url.isPull === (wanted === "pull")) return;
  throw url.isPull
    ? refusal("issue-is-pull-request", { number: url.digits })
    : refusal("bad-target", { text: `issue #${url.digits}`, what: "a pull request" });
}
