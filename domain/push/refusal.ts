import type { Identity } from "../commit.ts";

const MAX_LINES = 30;
const MAX_LINE_CHARACTERS = 400;

/**
 * Why a push failed, fit to publish: a fixed sentence, then only the lines that abcd's hook and the remote wrote.
 * The rest of git's output can hold URLs with credentials.
 */
export function whyPushFailed(output: string, identities: readonly Identity[]): string {
  const lines = output.split(/[\r\n]+/).filter((line) => /^(pre-push|remote):\s*\S/.test(line));
  const shown = lines
    .slice(0, MAX_LINES)
    .map((line) => withoutIdentities(line.trimEnd(), identities).slice(0, MAX_LINE_CHARACTERS));
  return [fixedReason(output), ...shown].join("\n");
}

function fixedReason(output: string): string {
  // The hook also prints warnings about a push that it admits.
  if (/\[rejected\]/.test(output)) return "The branch on origin has commits that this session lacks.";
  if (/\[remote rejected\]|^remote:/m.test(output)) return "origin refused it.";
  return /^pre-push:/m.test(output) && !/^fatal:/m.test(output)
    ? "The push hook refused it."
    : "origin could not be reached, or did not accept the login.";
}

/** Addresses go first, since a name may be part of one; and the longest first, since one may be part of another. */
function withoutIdentities(line: string, identities: readonly Identity[]): string {
  const longestFirst = (texts: string[]): string[] => texts.filter(Boolean).toSorted((a, b) => b.length - a.length);
  const texts = [
    ...longestFirst(identities.map(({ email }) => email)),
    ...longestFirst(identities.map(({ name }) => name)),
  ];
  return texts.reduce(
    (text, identity) => text.replace(new RegExp(identity.replace(/[^\w\s]/g, "\\$&"), "gi"), "[identity]"),
    line,
  );
}
