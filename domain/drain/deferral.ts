import { gt, rsort, valid } from "semver";

/** An issue's `deferred_after`, beside the repository's newest release. */
export interface Deferral {
  readonly after: string;
  readonly anchor: string | undefined;
}

function isReleaseTag(tag: string): boolean {
  return /^v\d+\.\d+\.\d+$/.test(tag) && valid(tag) !== null;
}

export function anchorOf(tags: readonly string[]): string | undefined {
  return rsort(tags.filter(isReleaseTag))[0];
}

/** Why a deferral still holds; undefined once a later release has come. */
export function standingDeferral({ after, anchor }: Deferral): string | undefined {
  if (!isReleaseTag(after)) return "Its `deferred_after` is no release tag such as v1.2.3: mend it, or remove it.";
  if (anchor && gt(anchor, after)) return undefined;
  const newest = anchor ? `the newest is ${anchor}` : "origin has no release tag";
  return `It is deferred until a release after ${after}, and ${newest}. Remove \`deferred_after\` to take it sooner.`;
}
