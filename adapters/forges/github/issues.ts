import * as z from "zod";
import { parseIssueUrl } from "../../../domain/ids.ts";
import { type ForgeApi, ifNotOnForge, isSameName } from "../api.ts";
import type { IssueCalls } from "../forge.ts";
import { GithubIssue, GithubPosted } from "./schemas.ts";

const IssueKind = z.object({ pull_request: z.unknown().optional() });

export function issueCalls(api: ForgeApi): IssueCalls {
  return {
    async findIssue(number) {
      const issue = await api.get(`issues/${number}`, GithubIssue).catch(ifNotOnForge);
      const home = issue && parseIssueUrl(issue.url)?.repo;
      if (isSameName(home, api.repo)) return issue;
      // GitHub gives one 404 for a missing issue and a hidden repository, and one redirect for a transferred issue and a
      // renamed repository. The repository's own answer tells each pair apart.
      return isSameName(home, (await api.get("", z.object({ full_name: z.string() }))).full_name) ? issue : undefined;
    },
    async listLabelledIssues(label) {
      // GitHub splits its filter at commas and ignores an empty one, so each issue's labels are checked here.
      const filter = label.includes(",") ? "" : `&labels=${encodeURIComponent(label)}`;
      const issues = await api.list(`issues?state=open&sort=created&direction=asc${filter}`, GithubIssue);
      return issues.flatMap(({ number, isPullRequest, labels }) =>
        !isPullRequest && labels.some((name) => isSameName(name, label)) ? [number] : [],
      );
    },
    async listBlockers(issue) {
      // The issue exists, so a 404 here is a server that has no dependencies.
      const listed = await api.list(`issues/${issue}/dependencies/blocked_by`, GithubIssue).catch(ifNotOnForge);
      return (listed ?? []).flatMap(({ isOpen, url }) => (isOpen ? [url] : []));
    },
    isPullRequest: async (number) => Boolean((await api.get(`issues/${number}`, IssueKind)).pull_request),
    createIssue: ({ title, body }) => api.send("POST", "issues", { title, body }, GithubPosted),
  };
}
