import type { ItemId } from "./ids.ts";

const CLOSING =
  /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing))\b:?\s*((?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d+|gh-\d+|https?:\/\/\S{1,300}?\/(?:issues|pull)\/\d+)/gi;

/** The issues, other than `item`, that a forge closes when commits with these messages reach the default branch. */
export function otherIssuesClosedBy(messages: readonly string[], item: ItemId): string[] {
  const named = messages.flatMap((message) => [...message.matchAll(CLOSING)].map(([, issue = ""]) => issue));
  return [...new Set(named)].filter((issue) => issue.toLowerCase().replace(/^#/, "gh-") !== item);
}
