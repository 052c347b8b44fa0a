import { createHash } from "node:crypto";
import type { IssueFacts } from "../../../domain/drain/disposition.ts";
import { factsFromLabels } from "../../../domain/drain/label-facts.ts";
import { isSetUpFault } from "../../../domain/drain/outcomes.ts";
import type { IssueItem } from "../../../domain/forge/issue.ts";
import { ItemId, parseIssueUrl } from "../../../domain/ids.ts";
import { ISSUES_FOLDER } from "../../../domain/ledger/catalog.ts";
import { ifRefused, isRefusal, refusal } from "../../../domain/refusal.ts";
import { pluralise } from "../../../domain/text.ts";
import type { Forge } from "../../forges/forge.ts";
import { openForge } from "../../forges/registry.ts";
import type { Checkout } from "../../git/checkout.ts";
import type { ItemStanding, Tracker, WorkItem } from "../tracker.ts";

const PREFIX = "gh-";

/** The issues on origin's forge. */
export const issueTracker: Tracker = {
  name: "issues",
  owns: (id) => id.startsWith(PREFIX),
  readSendable: (checkout, _origin, id, _isUnattended, below) => readUnblocked(checkout, id, below),
  readOpen: (checkout, _origin, id, below) => readUnblocked(checkout, id, below),
  preview: readUnblocked,
  pinText: async (checkout, id) => (await readOpenIssue(await openForge(checkout), id)).item.blob,
  async readState(checkout, _commit, id) {
    const open = await readOpenIssue(await openForge(checkout), id).catch(ifRefused("issue-closed", "issue-missing"));
    return { isClosed: !open, record: open?.item.blob };
  },
  async readStandings(checkout, _origin, ids) {
    const forge = await openForge(checkout);
    const standings: ItemStanding[] = [];
    for (const id of ids) {
      const issue = await forge.findIssue(Number(id.slice(PREFIX.length)));
      if (!issue) continue;
      const urls = issue.openBlockerCount === 0 ? [] : await forge.listBlockers(issue.number);
      standings.push({
        id,
        isUnwanted: issue.isUnwanted === true,
        blockers: urls.flatMap((url) => ownItem(forge, url) ?? []),
      });
    }
    return standings;
  },
  async readCriteria(checkout, _origin, id) {
    // An outsider's text is quoted in it, so only a maintainer's headings are found.
    const { text, remedy } = (await readOpenIssue(await openForge(checkout), id)).item;
    const { criteriaIn } = await import("../../../domain/ledger/intent.ts");
    const { parseMarkdown } = await import("../../../domain/markdown/parse.ts");
    const bullets = criteriaIn(text, parseMarkdown(text));
    return bullets.length > 0 || !remedy ? bullets : [remedy];
  },
  async listCandidates(checkout, _origin, { githubLabel: label }, only) {
    const issues = label ? await readLabelled(await openForge(checkout), label, only) : [];
    const items = new Map(issues.flatMap(({ item }) => (item ? [[item.id, item]] : [])));
    return {
      facts: issues.map(({ facts }) => facts),
      strays: [],
      titleOf: (id) => items.get(id)?.title,
      versionOf(id) {
        const item = items.get(id);
        return (
          item &&
          createHash("sha256")
            .update(JSON.stringify(workItemOf(item)))
            .digest("base64")
        );
      },
      readItems: async (ids) => ids.flatMap((id) => items.get(id) ?? []).map(workItemOf),
    };
  },
};

function ownItem(forge: Forge, url: string): string | undefined {
  const issue = parseIssueUrl(url);
  const path = `${forge.host}/${forge.repo}`.toLowerCase().replace(/^[^/]*\//, "");
  return issue?.repo === path && !issue.isPull ? PREFIX + issue.digits : undefined;
}

async function readOpenIssue(forge: Forge, id: ItemId): Promise<{ item: IssueItem; blockers: string[] }> {
  const number = Number(id.slice(PREFIX.length));
  const issue = await forge.findIssue(number);
  if (!issue) throw refusal("issue-missing", { repo: forge.repo, number });
  if (issue.isPullRequest) throw refusal("issue-is-pull-request", { number });
  if (!issue.isOpen) throw refusal("issue-closed", { number, url: issue.url });
  if (issue.isConfidential) throw refusal("issue-confidential", { number });
  const seen = await forge.listBlockers(number);
  const unseen = (issue.openBlockerCount ?? 0) - seen.length;
  const blockers = unseen > 0 ? [...seen, `${pluralise(unseen, "issue")} that this login cannot see`] : seen;
  // It brings parsers for Markdown and HTML, which work on the ledger does without.
  const { pinIssue } = await import("../../../domain/forge/issue.ts");
  const pinned = pinIssue(issue, await forge.listComments(number));
  const blob = createHash("sha256").update(pinned.text).digest("hex").slice(0, 40);
  return { item: { id, number, url: issue.url, labels: issue.labels, blob, ...pinned }, blockers };
}

/** An issue that may be sent: open, and blocked by nothing but `below`. */
export async function readUnblockedIssue(forge: Forge, id: ItemId, below: readonly string[] = []): Promise<IssueItem> {
  const { item, blockers: all } = await readOpenIssue(forge, id);
  const blockers = all.filter((url) => !below.includes(ownItem(forge, url) ?? url));
  if (blockers.length > 0) throw refusal("issue-blocked", { number: item.number, blockers: blockers.join(", ") });
  return item;
}

async function readUnblocked(checkout: Checkout, id: ItemId, below?: readonly ItemId[]): Promise<WorkItem> {
  return workItemOf(await readUnblockedIssue(await openForge(checkout), id, below));
}

function workItemOf({ id, title, text, blob, byOutsider, notes }: IssueItem): WorkItem {
  // An issue names no path, but a reservation needs one. This one overlaps nothing else.
  const footprint = [`${ISSUES_FOLDER}/${id}`];
  return { id, title, text, record: blob, source: { quoted: text }, footprint, openBlockers: [], byOutsider, notes };
}

/** The open issues that have the label: all of them, or one. One that cannot be read has no `item`. */
async function readLabelled(
  forge: Forge,
  label: string,
  only?: ItemId,
): Promise<{ facts: IssueFacts; item?: IssueItem }[]> {
  const found = [];
  for (const id of only
    ? [only]
    : (await forge.listLabelledIssues(label)).map((number) => ItemId.parse(PREFIX + number))) {
    try {
      const { item, blockers } = await readOpenIssue(forge, id);
      if (item.labels.some((name) => name.toLowerCase() === label.toLowerCase()))
        found.push({
          facts: factsFromLabels(
            item,
            blockers.map((url) => ownItem(forge, url) ?? url),
          ),
          item,
        });
    } catch (error) {
      if (isRefusal(error, "issue-closed", "issue-missing", "issue-is-pull-request")) continue;
      if (!isRefusal(error) || isSetUpFault(error.reason)) throw error;
      found.push({ facts: { id, unreadable: error.reason.message } });
    }
  }
  return found;
}
