import { expect, test } from "vitest";
import { post } from "../../../adapters/forges/post.ts";
import { openForge } from "../../../adapters/forges/registry.ts";
import { defused } from "../../../domain/post/defuse.ts";
import { refused } from "../../support/forge.ts";
import { onForge } from "../../support/forges.ts";
import { GITEA_PAGE } from "../../support/gitea.ts";

const withGitea = (work) => onForge("gitea", work);

test(
  "lists are read to their end on a server with small pages, with a count or without",
  withGitea(async (forge, { issue, label, block }) => {
    const numbers = [];
    for (let count = 0; count < 2 * GITEA_PAGE + 1; count++) numbers.push(await issue("owner", "T", ""));
    for (const number of numbers) await label(number, "a, b");
    for (const number of numbers.slice(1)) await block(1, number);
    expect(await forge.listLabelledIssues("a, b")).toEqual(numbers);
    await label(2, "Overnight");
    expect(await forge.listLabelledIssues("overNight")).toEqual([2]);
    expect(await forge.listBlockers(1)).toHaveLength(2 * GITEA_PAGE);
  }),
);

test(
  "whoever may push is a maintainer, also to a login that may not ask for permissions",
  withGitea(async (_forge, { gitea, checkout, issue, comment, withVariables }) => {
    await issue("owner", "T", "");
    for (const who of ["owner", "collaborator", "reader", "stranger"]) await comment(who, 1, "Hello");
    for (const { token } of [gitea.owner, gitea.collaborator]) {
      const comments = await withVariables({ GITEA_TOKEN: token }, async () =>
        (await openForge(checkout)).listComments(1),
      );
      expect(comments.map(({ author }) => author)).toEqual(["maintainer", "maintainer", "outsider", "outsider"]);
    }
  }),
);

test(
  "the token goes to origin's server alone: not past GITEA_URL, and not after a redirect to another",
  withGitea(async (forge, { gitea, requests, answerOnce, withVariables }) => {
    for (const variables of [{ GITEA_TOKEN: "" }, { GITEA_URL: "https://gitea.example.test" }])
      await expect(withVariables(variables, () => forge.isPublic())).rejects.toMatchObject(refused("forge-no-login"));
    expect(requests).toEqual([]);
    answerOnce({ status: 302, headers: { location: gitea.page } });
    await expect(forge.isPublic()).rejects.toMatchObject(
      refused("forge-refused", { detail: expect.stringContaining("redirects") }),
    );

    await gitea.owner.api("PATCH", "", { name: `${gitea.repo.split("/")[1]}-renamed`, private: true });
    expect(await forge.isPublic()).toBe(false);
    expect(await forge.createIssue({ title: "After the move", body: "" })).toMatchObject({ number: 1 });
  }),
);

test(
  "an address that its owner hides stays out of commits",
  withGitea(async (forge, { gitea, withVariables }) => {
    await gitea.reader.api("PATCH", "/user/settings", { hide_email: true });
    const account = await withVariables({ GITEA_TOKEN: gitea.reader.token }, () => forge.readAccount());
    expect([account.email, (await forge.readAccount()).email]).toEqual([
      "reader@noreply.127.0.0.1",
      "owner@example.test",
    ]);
  }),
);

test(
  "defused text closes and reopens nothing when it is merged, and the same text left live does",
  withGitea(async (forge, { gitea, issue, close, openDraft, merge }) => {
    for (let count = 0; count < 6; count++) await issue("owner", "T", "");
    for (const number of [3, 6]) await close(number);
    const words = (from) => `Fixes #${from} and CLOSES: ${gitea.repo}#${from + 1} and reopens #${from + 2}`;
    const pull = await openDraft(forge);
    await forge.editPull(pull.number, { body: `${defused(words(1))}\n\n${words(4)}` });
    await forge.markReady(pull);
    await merge(pull);
    const open = await Promise.all([1, 2, 3, 4, 5, 6].map(async (number) => (await forge.findIssue(number)).isOpen));
    expect(open).toEqual([true, true, false, false, false, true]);
  }),
);

test(
  "what it cannot do is said",
  withGitea(async (forge, { checkout }) => {
    const reply = { operation: "reply", target: 1, comment: 2, body: "Done." };
    for (const asking of [() => post(checkout, reply, {}), () => forge.listAdvisories()])
      await expect(asking()).rejects.toMatchObject({
        reason: { code: "forge-cannot", message: expect.stringContaining("On Gitea") },
      });
  }),
);

test(
  "a member of a team that may push is a maintainer, and an organisation's label counts",
  withGitea(async (_forge, { gitea, checkout }) => {
    const { api } = gitea.owner;
    await api("POST", "/orgs", { username: "shop" });
    await api("POST", "/orgs/shop/repos", { name: "app" });
    const units_map = { "repo.code": "write", "repo.issues": "write", "repo.wiki": "read" };
    const team = await api("POST", "/orgs/shop/teams", { name: "devs", includes_all_repositories: true, units_map });
    await api("PUT", `/teams/${team.id}/members/stranger`);
    const { id } = await api("POST", "/orgs/shop/labels", { name: "overnight", color: "#cccccc" });
    await api("POST", "/repos/shop/app/labels", { name: "overnight", color: "#cccccc" });
    await gitea.stranger.api("POST", "/repos/shop/app/issues", { title: "T", labels: [id] });
    const forge = await openForge({ ...checkout, originUrl: gitea.page.replace(gitea.repo, "shop/app") });
    expect([(await forge.findIssue(1)).author, await forge.listLabelledIssues("overnight")]).toEqual([
      "maintainer",
      [1],
    ]);
  }),
);

test(
  "over ssh, GITEA_URL stands for origin only if that server has origin's ssh address",
  withGitea(async (_forge, { gitea, checkout, withVariables }) => {
    const ask = (host) =>
      withVariables({ GITEA_URL: gitea.page.replace(gitea.repo, "") }, async () =>
        (await openForge({ ...checkout, originUrl: `git@${host}:${gitea.repo}.git` })).isPublic(),
      );
    expect(await ask("ssh.example.test")).toBe(true);
    await expect(ask("other.example.test")).rejects.toMatchObject(refused("forge-elsewhere"));
  }),
);
