import { ASSISTED_BY, attributionFaults, CO_AUTHORED_BY, isPerson, isToolsOwnLine } from "./attribution.ts";
import type { Commit, Identity } from "./commit.ts";
import { sessionLinks, toolFooters } from "./scan/secrets.ts";
import { paragraphs } from "./text.ts";

const TRAILER = /^[\w-]+: \S/;
const NAMES_SOMEONE = /^[ \t]*(?:Co-authored-by|Signed-off-by)[ \t]*:(.*?)(?:<(.*)>)?[ \t]*$/i;

/** The message without a tool's footer or a link to a session. */
export function withoutTraces(message: string): string {
  const [subject = "", ...body] = message.trim().split(/\r?\n/);
  const withoutLinks = (line: string): string =>
    sessionLinks(line)
      .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), line)
      .replace(/\[([^\]]*)\]\(\)/g, sessionLinks(line).length > 0 ? "$1" : "$&")
      .trimEnd();
  const isTrace = (line: string): boolean =>
    toolFooters(line).length > 0 ||
    isToolsOwnLine(line) ||
    (sessionLinks(line).length > 0 && /^[\s*_<>-]*(?:[\w -]{1,40}:[\s<>]*)?$/.test(withoutLinks(line)));
  const lines = [toolFooters(subject).length > 0 ? "" : subject, ...body.filter((line) => !isTrace(line))];
  return `${lines
    .map(withoutLinks)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim()}\n`;
}

export function needsAdoption(commit: Commit, person: Identity): boolean {
  return commit.author.email !== person.email || attributionFaults(commit, "person").length > 0;
}

/** The message of a commit that the person takes for their own. `host` is named where the commit names no agent. */
export function adoptedMessage(
  { message, author, committer }: Pick<Commit, "message" | "author" | "committer">,
  person: Identity,
  host: string,
): string {
  const lines = withoutTraces(message).trimEnd().split("\n");
  const named = (line: string): Identity | undefined => {
    const [, name, email = ""] = NAMES_SOMEONE.exec(line) ?? [];
    return name === undefined ? undefined : { name: name.trim(), email };
  };
  const isTool = (identity: Identity | undefined): boolean => identity !== undefined && !isPerson(identity, "author");
  const isCredit = (line: string): boolean => ASSISTED_BY.test(line) && !/:\s*None\s*$/i.test(line);
  const goes = (line: string): boolean =>
    CO_AUTHORED_BY.test(line) || isTool(named(line)) || (/^Assisted-by:/i.test(line) && !isCredit(line));

  const [subject = "", ...body] = lines.filter((line) => !goes(line));
  const text = [subject || "Take over an agent's work", ...body].join("\n").trimEnd();
  if (body.some(isCredit)) return `${text}\n`;
  const others = [author, ...lines.filter((line) => CO_AUTHORED_BY.test(line)).map(named)];
  const agent =
    [...lines.map(named), author, committer].find(isTool) ?? others.find((other) => other?.email !== person.email);
  const credit = `Assisted-by: ${agentName(agent?.name ?? host)}`;
  const endsInTrailers = body.length > 0 && TRAILER.test(text.split("\n\n").at(-1) ?? "") && text.includes("\n\n");
  return `${endsInTrailers ? `${text}\n${credit}` : paragraphs([text, credit])}\n`;
}

/** As `Vendor:model`: "Acme Coder 4.5" is `Acme:Coder-4.5`. */
function agentName(name: string): string {
  const [vendor = "Agent", ...model] = name.replace(/\[bot\]$/i, "").match(/[a-z0-9][\w.-]*/gi) ?? [];
  return `${vendor.toLowerCase() === "abcd" ? "Agent" : vendor}:${model.join("-") || "unknown"}`;
}
