import * as z from "zod";
import { withoutQuickActions } from "../../../domain/post/defuse.ts";
import { type ForgeApi, ifNotOnForge, isSameName, Text } from "../api.ts";
import type { IssueCalls, Posted } from "../forge.ts";
import { type ReadWriting, Written } from "./authors.ts";

export const GitlabPosted = z
  .object({ web_url: z.string(), iid: z.number() })
  .transform(({ web_url, iid }): Posted => ({ url: web_url, number: iid }));

const RawIssue = Written.extend({
  iid: z.number(),
  title: z.string(),
  description: Text,
  state: z.string(),
  web_url: z.string(),
  labels: z.array(z.string()),
  confidential: z.boolean(),
  moved_to_id: z.number().nullish(),
  _links: z.object({ closed_as_duplicate_of: z.string().nullish() }).nullish(),
});
const Link = z.object({ link_type: z.string(), state: z.string(), web_url: z.string() });

export function issueCalls(api: ForgeApi, readWriting: ReadWriting): IssueCalls {
  return {
    async findIssue(number) {
      const raw = await api.get(`issues/${number}`, RawIssue).catch(ifNotOnForge);
      // A hidden project gives the same 404 as a missing issue, and refuses here in its turn.
      if (!raw) return void (await api.get("", z.unknown()));
      const isOpen = raw.state === "opened";
      if (raw.moved_to_id && !isOpen) return undefined;
      return {
        ...(await readWriting(raw, raw.description)),
        number,
        title: raw.title,
        url: raw.web_url,
        labels: raw.labels,
        isOpen,
        isUnwanted: !isOpen && Boolean(raw._links?.closed_as_duplicate_of),
        isPullRequest: false,
        isConfidential: raw.confidential,
      };
    },
    async listLabelledIssues(label) {
      // GitLab's own filter minds a label's case, and takes "None" and "Any" for words of its own.
      const known = await api.list(`labels?search=${encodeURIComponent(label)}`, z.object({ name: z.string() }));
      const [only, ...more] = new Set(known.flatMap(({ name }) => (isSameName(name, label) ? [name] : [])));
      const filter =
        only && more.length === 0 && !/^(?:none|any)$|,/i.test(only) ? `&labels=${encodeURIComponent(only)}` : "";
      const issues = await api.list(`issues?state=opened&order_by=created_at&sort=asc${filter}`, RawIssue);
      return issues.flatMap(({ iid, labels }) => (labels.some((name) => isSameName(name, label)) ? [iid] : []));
    },
    async listBlockers(issue) {
      const links = await api.get(`issues/${issue}/links`, z.array(Link));
      return links.flatMap(({ link_type, state, web_url }) =>
        link_type === "is_blocked_by" && state === "opened" ? [web_url] : [],
      );
    },
    isPullRequest: async () => false,
    createIssue: ({ title, body }) =>
      api.send("POST", "issues", { title, description: withoutQuickActions(body) }, GitlabPosted),
  };
}
