import * as z from "zod";
import type { CommitId } from "../ids.ts";

/** Forgejo speaks Gitea's API. */
export const ForgeName = z.preprocess(
  (typed) => (typeof typed === "string" ? typed.trim().toLowerCase().replace("forgejo", "gitea") : typed),
  z.enum(["github", "gitlab", "gitea"]),
);
export type ForgeName = z.infer<typeof ForgeName>;

/** `actions` is an account that the repository's CI or its tokens post as. It can relay anyone's words. */
export type Author = "maintainer" | "actions" | "outsider";

/** Something that a person or a bot wrote on the forge. */
export interface Writing {
  /** Without abcd's marker. */
  readonly body: string;
  readonly author: Author;
  /** Undefined for a deleted account. */
  readonly login: string | undefined;
  readonly isByBot: boolean;
  readonly isByAbcd: boolean;
}

export interface Comment extends Writing {
  readonly id: number;
  readonly url: string;
  readonly updatedAt: string;
}

export interface PullRequest {
  readonly number: number;
  readonly url: string;
  /** The forge's own id for it. */
  readonly nodeId: string;
  readonly isDraft: boolean;
  readonly head: CommitId;
}

/** A review that was submitted, and not dismissed since. */
export interface Review extends Writing {
  readonly decision: "approved" | "changes-requested" | "commented";
  readonly commit: string | undefined;
  readonly submittedAt: string;
}

export interface ReviewComment extends Comment {
  /** `path:line`. */
  readonly location: string;
  /** Its line has changed since. */
  readonly isOutdated: boolean;
  /** The commit that it was written on. */
  readonly commit: string | undefined;
  readonly isReply: boolean;
}

export interface Check {
  readonly id: number;
  readonly name: string;
  readonly commit: string;
  readonly app: string | undefined;
  readonly isFinished: boolean;
  readonly conclusion: string;
  readonly startedAt: string;
  readonly completedAt: string;
  readonly output: string;
}

export type FailedCheck = Pick<Check, "name" | "conclusion">;

export interface ForgeAddress {
  /** With its port and its sub-path, if it has them. */
  readonly host: string;
  /** `owner/name`, or `group/subgroup/name`. Safe in a URL's path. */
  readonly repo: string;
}
