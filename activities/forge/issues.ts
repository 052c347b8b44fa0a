import { createHash } from "node:crypto";
import * as z from "zod";
import { canonicalHost } from "../../domain/forge/address.ts";
import { commentOf } from "../../domain/forge/comment.ts";
import { ForgeIssue, type GithubItem, pinIssue } from "../../domain/forge/issue.ts";
import { ItemId, parseIssueUrl } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { counted } from "../../domain/text.ts";
import type { Forge } from "./client.ts";
import { listComments } from "./comments.ts";

const Repository = z.object({ full_name: z.string() });

/** An issue's id is its number alone, so another repository's URL would otherwise name this one's issue. */
export function requireSameRepository(typed: string, forge: Forge): void {
  const url = parseIssueUrl(typed);
  const theirs = url && `${canonicalHost(url.host)}/${url.repo}`;
  const ours = `${forge.host}/${forge.repo}`;
  if (theirs && theirs !== ours.toLowerCase()) throw refusal("issue-elsewhere", { theirs, ours });
}

/** An issue that may be sent: open, and blocked by nothing. */
export async function readGithubItem(forge: Forge, id: ItemId): Promise<GithubItem> {
  const { item, blockers } = await readOpenIssue(forge, id);
  if (blockers.length > 0) throw refusal("issue-blocked", { number: item.number, blockers: blockers.join(", ") });
  return item;
}

export async function readOpenIssue(forge: Forge, id: ItemId): Promise<{ item: GithubItem; blockers: string[] }> {
  const number = numberOf(id);
  const issue = await findIssue(forge, number);
  if (!issue) throw refusal("issue-missing", { repo: forge.repo, number });
  if (issue.pull_request) throw refusal("issue-is-pull-request", { number });
  if (issue.state !== "open") throw refusal("issue-closed", { number });
  const blockers = await openBlockers(forge, issue);
  const pinned = pinIssue(issue, (await listComments(forge, number)).map(commentOf));
  const blob = createHash("sha256").update(pinned.text).digest("hex").slice(0, 40);
  return { item: { id, number, url: issue.html_url, labels: issue.labels, blob, ...pinned }, blockers };
}

/** The open issues that carry the label, oldest first. */
export async function listLabelledIssues(forge: Forge, label: string): Promise<ItemId[]> {
  // GitHub splits its filter at commas and ignores an empty one, so each issue's labels are checked here.
  const filter = label.includes(",") ? "" : `&labels=${encodeURIComponent(label)}`;
  const issues = await forge.list(`issues?state=open&sort=created&direction=asc${filter}`, ForgeIssue);
  return issues
    .filter(({ pull_request, labels }) => !pull_request && labels.some((name) => isSameName(name, label)))
    .map(idOf);
}

function numberOf(id: ItemId): number {
  if (!id.startsWith("gh-")) throw new Error(`${id} is not a GitHub issue.`);
  return Number(id.slice("gh-".length));
}

function idOf({ number }: ForgeIssue): ItemId {
  return ItemId.parse(`gh-${number}`);
}

function isSameName(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}

function ifNotFound(error: unknown): undefined {
  if (isRefusal(error, "forge-not-found")) return undefined;
  throw error;
}

async function findIssue(forge: Forge, number: number): Promise<ForgeIssue | undefined> {
  const issue = await forge.get(`issues/${number}`, ForgeIssue).catch(ifNotFound);
  const home = issue && parseIssueUrl(issue.html_url)?.repo;
  if (isSameName(home, forge.repo)) return issue;
  // GitHub gives one 404 for a missing issue and a hidden repository, and one redirect for a transferred issue and a
  // renamed repository. The repository's own answer tells each pair apart.
  return isSameName(home, (await forge.get("", Repository)).full_name) ? issue : undefined;
}

async function openBlockers(forge: Forge, { number, issue_dependencies_summary }: ForgeIssue): Promise<string[]> {
  // The issue exists, so a 404 here is a server that has no dependencies.
  const listed = await forge.list(`issues/${number}/dependencies/blocked_by`, ForgeIssue).catch(ifNotFound);
  const open = (listed ?? []).filter(({ state }) => state === "open").map(({ html_url }) => html_url);
  const unlisted = (issue_dependencies_summary?.blocked_by ?? 0) - open.length;
  return unlisted > 0 ? [...open, `${counted(unlisted, "issue")} that this login cannot see`] : open;
}
