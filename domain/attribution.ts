import { type Commit, type Identity, shortId } from "./commit.ts";
import { Refusal, reasonFor } from "./refusal.ts";
import { sessionLinks, toolFooters } from "./scan/secrets.ts";

/** `adopt` asks what `person` does, of commits that collect has remade. */
export type Attribution = "person" | "adopt" | "any";

const TOOL_NAMES = new Set([
  ...["claude", "chatgpt", "copilot", "github copilot", "gemini", "codex", "devin"],
  ...["claude code", "openai codex", "cursor agent", "google-labs-jules", "github-actions", "github actions"],
]);
const TOOL_ADDRESSES = [
  /[@.](?:anthropic|openai|dependabot)\.com$/,
  /\[bot\]@/,
  /^cursoragent@cursor\.com$/,
  /^(?:\d+\+)?(?:copilot|github-actions)@users\.noreply\.github\.com$/,
  /^(?:actions?|github-actions)@github\.com$/,
];
// A forge commits under such a mailbox when a person edits or merges on its site, so it bars only an author.
const NOBODYS_MAILBOX = /^(?:no-?reply|do-?not-?reply)@/;
/** A line that is only a link, with a label that says it is to a session, or to one of the hosts' own pages. */
const LINK_TO_SESSION =
  /^[\s*_>-]*(?:[\w -]{0,40}\b(?:session|agent|run)\b[\w -]{0,20}:\s*<?https?:\/\/|(?:[\w -]{1,40}:\s*)?<?https?:\/\/(?:[\w-]+\.)*(?:claude\.ai|chatgpt\.com|cursor\.com|jules\.google(?:\.com)?|devin\.ai)\/)\S+\s*$/i;
const PLAIN_FOOTER =
  /^\s*(?:🤖|(?:Generated|Made|Created) (?:with|by) (?:Claude|Cursor|Codex|Copilot|GitHub Copilot|Gemini|Jules|Devin)\b.{0,20}$)/;

export const ASSISTED_BY =
  /^Assisted-by:[ \t]*(?:None|abcd:(?:dev|v\d+\.\d+\.\d+)|(?!abcd:)[a-z0-9][\w.-]*:\S+)[ \t]*$/im;
export const CO_AUTHORED_BY = /^[ \t]*Co-authored-by[ \t]*:/im;
const MOST_FAULTS_SHOWN = 20;

export function isToolsOwnLine(line: string): boolean {
  return PLAIN_FOOTER.test(line) || LINK_TO_SESSION.test(line);
}

export function isPerson(identity: Identity, role: "author" | "committer"): boolean {
  const name = folded(identity.name);
  const email = folded(identity.email);
  if (TOOL_NAMES.has(name) || name.endsWith("[bot]") || TOOL_ADDRESSES.some((tool) => tool.test(email))) return false;
  return role === "committer" || !NOBODYS_MAILBOX.test(email);
}

function folded(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
}

/** A sentence for each rule that the commit breaks. None repeats an identity or a line of the message. */
export function attributionFaults({ id, author, committer, message }: Commit, mode: Attribution): string[] {
  const setIdentity = "set user.name and user.email to a person's, and amend it";
  const aboutAuthorship = [
    !isPerson(author, "author") && `has an author who is not a person: ${setIdentity} with --reset-author.`,
    !isPerson(committer, "committer") && `has a committer who is not a person: ${setIdentity}.`,
    !ASSISTED_BY.test(message) &&
      "has no valid Assisted-by line: end its message with `Assisted-by: Vendor:model` or `Assisted-by: None`.",
    CO_AUTHORED_BY.test(message) && "has a Co-authored-by line: remove it, and name a tool with Assisted-by.",
  ];
  const aboutTraces = [
    toolFooters(message).length > 0 && "has a tool's footer in its message: remove that line.",
    sessionLinks(message).length > 0 && "has a session link in its message: remove the link.",
  ];
  return [...(mode === "any" ? [] : aboutAuthorship), ...aboutTraces].flatMap((fault) =>
    fault ? [`Commit ${shortId(id)} ${fault}`] : [],
  );
}

/** What holds before collect, for commits on a work branch. */
export function ruleForSessions(mode: Attribution): Attribution {
  return mode === "adopt" ? "any" : mode;
}

export function requireAttribution(commits: readonly Commit[], mode: Attribution, fix?: string): void {
  const faults = commits.flatMap((commit) => attributionFaults(commit, mode));
  if (faults.length === 0) return;
  const rest = faults.length > MOST_FAULTS_SHOWN ? [`…and ${faults.length - MOST_FAULTS_SHOWN} more.`] : [];
  const reason = reasonFor("attribution", { faults: [...faults.slice(0, MOST_FAULTS_SHOWN), ...rest].join("\n") });
  throw new Refusal({ ...reason, fix: fix ?? reason.fix });
}
