import type { Login } from "../../domain/away/stall.ts";
import type { ForgeIssue } from "../../domain/forge/issue.ts";
import type {
  Check,
  Comment,
  FailedCheck,
  ForgeAddress,
  PullRequest,
  Review,
  ReviewComment,
} from "../../domain/forge/records.ts";
import { type CommitId, parseIssueUrl } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { ListedAdvisory } from "../../domain/scan/embargo-state.ts";
import type { Checkout } from "../git/checkout.ts";
import type { InitPart } from "../working-copy/project-files.ts";

export interface Posted {
  readonly url: string;
  /** The issue's or the pull request's. */
  readonly number: number;
}

/**
 * One repository on a forge, in abcd's words. A list is whole, or refused. After `forge-unreachable` a write may have
 * happened; after any other refusal it has not. Only post.ts calls the writes that publish text, once it has scanned that.
 */
export interface Forge extends ForgeAddress {
  isPublic(): Promise<boolean>;
  readLogin(): Promise<Login>;
  /** The account of `login`, or else this login's own, with the address that its commits may carry. */
  readAccount(login?: string): Promise<{ login: string; name: string | undefined; email: string }>;
  listAdvisories(): Promise<ListedAdvisory[]>;

  /** Undefined for one that is missing, or has moved to another repository. */
  findIssue(number: number): Promise<ForgeIssue | undefined>;
  /** The numbers of the open issues that carry the label, oldest first. */
  listLabelledIssues(label: string): Promise<number[]>;
  /** The URLs of the open issues that block it. */
  listBlockers(issue: number): Promise<string[]>;
  isPullRequest(number: number): Promise<boolean>;
  createIssue(text: { title: string; body: string }): Promise<Posted>;

  /** Of an issue or a pull request, oldest first. */
  listComments(number: number): Promise<Comment[]>;
  /** The same for a thread that is polled: while nothing has changed, it costs one call. */
  pollComments(number: number): Promise<Comment[]>;
  /** The repository's newest comments of every kind. It may stop short of `since`. */
  listRecentComments(since: Date): Promise<Comment[]>;
  /** Posts it unless an earlier try by any process did. With `replyTo` it answers that review comment. */
  postComment(number: number, body: string, replyTo?: number): Promise<Posted>;

  /** The open pull request from origin's own branch. Another fork's branch of the same name is someone else's. */
  findOpenPull(branch: string): Promise<PullRequest | undefined>;
  readPull(number: number): Promise<PullRequest>;
  readDescription(number: number): Promise<string>;
  isMergedInto(number: number, branch: string): Promise<boolean>;
  createPull(pull: { title: string; body: string; head: string; base: string; draft: boolean }): Promise<Posted>;
  editPull(number: number, text: { title: string } | { body: string }): Promise<Posted>;
  markReady(pull: PullRequest): Promise<void>;
  listReviews(pull: number): Promise<Review[]>;
  listReviewComments(pull: number): Promise<ReviewComment[]>;
  /** The latest run of each check. None for a login that may not read checks. */
  listChecks(commit: CommitId): Promise<Check[]>;
  listFailedChecks(commit: CommitId): Promise<FailedCheck[]>;
}

export interface ForgeKind {
  readonly name: string;
  /** Undefined where origin is not of this kind. Makes no network call. */
  open(checkout: Checkout): Promise<Forge | undefined>;
  /** Where a repository keeps its CI's files, and its template for a pull request. */
  readonly ciFolder: string;
  readonly pullTemplate: RegExp;
  /** The files that `init` writes for it. */
  readonly initParts: readonly InitPart[];
}

/** An issue's id is its number alone, so another repository's URL would otherwise name this one's issue. */
export function requireSameRepository(typed: string, forge: ForgeAddress): void {
  const url = parseIssueUrl(typed);
  const theirs = url && `${url.host === `www.${forge.host}` ? forge.host : url.host}/${url.repo}`;
  const ours = `${forge.host}/${forge.repo}`;
  if (theirs && theirs !== ours.toLowerCase()) throw refusal("issue-elsewhere", { theirs, ours });
}
