import { expect, test } from "vitest";
import { readPullFeedback } from "../../../activities/ship/feedback.ts";
import { requireOwnUrl } from "../../../adapters/forges/forge.ts";
import { post } from "../../../adapters/forges/post.ts";
import { openForge } from "../../../adapters/forges/registry.ts";
import { issueTracker } from "../../../adapters/trackers/issues/tracker.ts";
import { asRead } from "../../../domain/post/defuse.ts";
import { refused } from "../../support/forge.ts";
import { onForge } from "../../support/forges.ts";
import { writeFiles } from "../../support/scratch.ts";

const withGitlab = (work) => onForge("gitlab", work);

test(
  "no text runs a quick action, wherever it is posted, and it reads the same",
  withGitlab(async (forge, { gitlab, checkout, openDraft, review }) => {
    const body = "/close\n/merge now\r\n/LABEL ~bug\n/clo\rse\n/usr/bin/env stays";
    const pull = await openDraft(forge);
    review("collaborator", pull, "Not yet.", ["a.txt", 1, "Say b."]);
    const [remark] = await forge.listReviewComments(1);
    for (const request of [
      { operation: "issue-create", title: "T" },
      { operation: "issue-comment", target: 1 },
      { operation: "pr-comment", target: 1 },
      { operation: "pr-body", target: 1 },
      { operation: "reply", target: 1, comment: remark.id },
      { operation: "pr-create", title: "T", head: "trunk", base: "work", draft: false },
    ])
      await post(checkout, { ...request, body }, {});
    expect(gitlab.quickActions).toEqual([]);
    expect(asRead(gitlab.issues[0].description)).toBe(body.replace(/\r\n?/g, "\n"));
    expect(gitlab.issues[0].description).toContain("\n/usr/bin/env stays");
    expect(await forge.listReviewComments(1)).toMatchObject([remark, { isReply: true, isByAbcd: true }]);
    expect([gitlab.notes("issues/1").length, gitlab.notes("merge_requests/1").length]).toEqual([1, 5]);
  }),
);

test(
  "a merge request's URL never names the issue with its number, nor the other way round",
  withGitlab(async (forge, { gitlab }) => {
    for (const path of ["-/issues/1", "-/work_items/1", "issues/1"]) {
      expect(() => requireOwnUrl(`${gitlab.page}/${path}`, forge, "issue")).not.toThrow();
      expect(() => requireOwnUrl(`${gitlab.page}/${path}`, forge, "pull")).toThrow(/does not name a pull request/);
    }
    expect(() => requireOwnUrl(`${gitlab.page}/-/merge_requests/1/diffs`, forge, "issue")).toThrow(/is a pull request/);
  }),
);

test(
  "nothing that only members can read is sent, and only a person who may push is a maintainer",
  withGitlab(async (forge, { gitlab, checkout }) => {
    gitlab.issue("owner", "Open", "Do it.");
    gitlab.issue("owner", "Hidden", "A weakness.", { confidential: true });
    gitlab.issue("owner", "Moved", "", { state: "closed", moved_to_id: 7 });
    gitlab.note("owner", "issues/1", "Between us.", { internal: true });
    gitlab.note("owner", "issues/1", "changed the description", { system: true });
    gitlab.note("owner", "issues/1", "From elsewhere.", { imported: true });
    for (const who of ["reader", "project_1_bot_0a1b"]) gitlab.note(who, "issues/1", "Hello");
    gitlab.blockers.set(1, [
      [2, "relates_to"],
      [2, "blocks"],
    ]);
    expect((await forge.listComments(1)).map(({ author }) => author)).toEqual(["outsider", "outsider", "actions"]);
    expect((await issueTracker.readSendable(checkout, undefined, "gh-1")).text).toBe("# Open\n\nDo it.");
    await expect(issueTracker.readSendable(checkout, undefined, "gh-2")).rejects.toMatchObject(
      refused("issue-confidential"),
    );
    expect(await forge.findIssue(3)).toBeUndefined();
  }),
);

test(
  "a merge request that is not prepared yet has a head, a fork's is not origin's, and a merged-results pipeline counts",
  withGitlab(async (forge, { gitlab, openDraft }) => {
    const pull = await openDraft(forge);
    const merged = "a".repeat(40);
    Object.assign(gitlab.mergeRequests[0], {
      sha: null,
      head_pipeline: { sha: merged, ref: "refs/merge-requests/1/merge" },
    });
    gitlab.statuses.push(
      { id: 4, sha: merged, name: "lint", status: "success" },
      { id: 1, sha: merged, name: "lint", status: "failed" },
      { id: 2, sha: merged, name: "test", status: "failed", allow_failure: false },
      { id: 3, sha: merged, name: "optional", status: "failed", allow_failure: true },
    );
    expect(await forge.readPull(1)).toEqual(pull);
    expect(await readPullFeedback(forge, pull)).toEqual(['The check "test" ended as failure.']);
    gitlab.mergeRequests[0].source_project_id = 2;
    expect(await forge.findOpenPull("work")).toBeUndefined();
  }),
);

test(
  "a token for another host is not sent, and a missing glab or login is named",
  withGitlab(async (forge, { gitlab, machine, repository, checkout, withVariables }) => {
    const ask = (variables) =>
      withVariables({ ABCD_FORGE: "gitlab", ...variables }, async () => (await openForge(checkout)).isPublic());
    expect(await ask({ GITLAB_HOST: "gitlab.example.test", GITLAB_TOKEN: "as-stranger" })).toBe(true);
    const elsewhere = { HOME: machine.folder };
    expect(await ask({ ...elsewhere, GITLAB_HOST: `http://${gitlab.host}/lab/`, GITLAB_TOKEN: "as-reader" })).toBe(
      true,
    );
    expect(gitlab.requests.map(({ headers }) => headers["private-token"])).toEqual(["as-owner", "as-reader"]);
    await expect(ask(elsewhere)).rejects.toMatchObject(refused("forge-no-login"));
    repository.write({ ".abcd/cloud.json": '{ "forge": "gitlab" }' });
    const byFile = { ...elsewhere, ABCD_FORGE: "", GITLAB_TOKEN: "as-owner" };
    await expect(ask(byFile)).rejects.toMatchObject(refused("forge-no-login"));
    writeFiles(machine.folder, { "bin/git": '#!/bin/sh\nexec /usr/bin/git "$@"\n' });
    await expect(ask({ PATH: `${machine.folder}/bin` })).rejects.toMatchObject(refused("glab-missing"));
    expect(await forge.readLogin()).toMatchObject({ expiry: "2099-01-31T00:00:00Z" });
  }),
);

test(
  "labelled issues are read to the last page, in any case",
  withGitlab(async (forge, { gitlab }) => {
    for (let count = 0; count < 202; count++)
      gitlab.issue("owner", "T", "", { labels: count > 0 ? ["Overnight"] : [] });
    expect(await forge.listLabelledIssues("overNight")).toEqual(gitlab.issues.slice(1).map(({ iid }) => iid));
  }),
);
