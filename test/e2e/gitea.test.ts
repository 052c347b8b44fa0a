import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { backlog, drain, INSTANT_SESSION, results } from "../support/drain.ts";
import { fileGitea, PASSWORD } from "../support/gitea.ts";
import { localAgent, notifyAndWait, project, send, session, waitFor } from "../support/hand-off.ts";
import { drainRule } from "../support/records.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();
const giteaServer = fileGitea();
machine.env.ABCD_FORGE = "gitea";

const stateOf = async (repository, item) => (await repository.abcd(["show", item, "--json"])).json.state;

/** Stands in for a runner: fills in the step's variables from the pull request, and runs its script. */
function runRequiredCheck(repository, forge, pull) {
  const [step] = parse(readFileSync(join(repository.root, ".gitea/workflows/abcd-wip-guard.yml"), "utf8")).jobs[
    "wip-guard"
  ].steps;
  const github = { token: forge.reader.token, event: { repository: pull.base.repo, pull_request: pull } };
  const lookUp = (text) =>
    text
      .slice(4, -3)
      .split(".")
      .reduce((value, key) => value[key], { github });
  const env = Object.fromEntries(Object.entries(step.env).map(([name, text]) => [name, String(lookUp(text))]));
  const runner = {
    GITHUB_SERVER_URL: forge.page.replace(`/${forge.repo}`, ""),
    GITHUB_REPOSITORY: forge.repo,
    TMPDIR: machine.folder,
  };
  return machine.run(["bash", "-eo", "pipefail", "-c", step.run], { env: { ...env, ...runner } });
}

test("an issue is sent, passes, is proposed and squash-merged, closes, and shows as landed", async () => {
  const repository = await project(machine, { config: { trackingIssue: 2, poll: "500ms" } });
  const forge = await (await giteaServer()).adopt(repository);
  // `init` has put the kind into the configuration.
  const env = { ABCD_FORGE: "" };
  await forge.owner.api("POST", "issues", { title: "The total is wrong", body: "It shows 5." });
  await forge.owner.api("POST", "issues", { title: "Session reports" });

  const sent = await repository.abcd(["send", "1", "--json"], { env });
  expect(sent.json, sent.all).toMatchObject({ item: "gh-1", title: "The total is wrong" });
  const cloud = await session(repository);
  cloud.work({ "total.txt": "6\n" });
  await cloud.handBack();
  expect((await waitFor(repository, `${forge.page}/issues/1`)).json.state).toBe("passed");

  const landing = await repository.abcd(["land", "1", "--pull-request", "--json"]);
  expect(landing.json, landing.all).toMatchObject({ state: "opened", pull: { url: `${forge.page}/pulls/3` } });
  const checked = await runRequiredCheck(repository, forge, await forge.owner.api("GET", "pulls/3"));
  expect(checked, checked.all).toMatchObject({ exitCode: 0 });
  const unfit = await forge.owner.api("POST", "pulls", { title: "Raw", head: "fake/abcd-wip/gh-1", base: "trunk" });
  expect(await runRequiredCheck(repository, forge, unfit)).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining("abcd-wip"),
  });

  await forge.owner.merge(3, "squash");
  expect((await forge.owner.api("GET", "issues/1")).state).toBe("closed");
  expect(await stateOf(repository, "1")).toBe("landed");

  // A session that may not push reports by comment, from the committed bundle.
  await send(repository);
  const locked = await session(repository);
  locked.work({ "more.txt": "more\n" });
  await forge.owner.api("POST", "branch_protections", { rule_name: "fake/**" });
  expect((await locked.handBack()).stderr).toContain("posted on issue 2");
  const stopped = await waitFor(repository);
  expect(stopped.json).toMatchObject({ state: "stopped", report: { channel: "issue-comment" } });

  // An agent on this computer pushes with the login too.
  repository.git("pull");
  const config = JSON.parse(readFileSync(join(repository.root, ".abcd/cloud.json"), "utf8"));
  const agent =
    'echo more > more.txt; git add -A; git commit -m More -m "Assisted-by: None"; abcd hand-back --state handed-back --did More';
  repository.publish({ ".abcd/cloud.json": JSON.stringify({ ...config, connectors: localAgent(machine, agent) }) });
  await send(
    repository,
    String((await forge.owner.api("POST", "issues", { title: "More" })).number),
    "--connector",
    "here",
  );
  expect((await waitFor(repository, "5")).json.state).toBe("passed");

  const doctor = await repository.abcd(["doctor"]);
  expect(doctor.stdout).toMatch(/gitea +reads owner\/project-\d+ on 127\.0\.0\.1:\d+\/forge\. On Gitea, abcd cannot/);
  const actions = await repository.abcd(["init", "--yes", "--connector", "github-actions"]);
  expect(actions).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("only on GitHub, and origin is on Gitea"),
  });
  expect(existsSync(join(repository.root, ".github"))).toBe(false);

  const comments = JSON.stringify(await forge.owner.api("GET", "issues/comments"));
  const said = [sent.all, landing.all, stopped.all, doctor.all, comments, ...repository.briefs()].join("\n");
  const stored = await machine.run(["grep", "-rlaF", "-e", PASSWORD, "-e", forge.owner.token, machine.home]);
  expect([said.includes(PASSWORD), stored.stdout]).toEqual([false, ""]);
});

test("a drain takes labelled issues; a protected branch takes them by merge and by rebase; a review reaches the retry", async () => {
  const rule = drainRule((text) => text.replace("drain_remedy", "github_drain_label: overnight\ndrain_remedy"));
  // The test plays a retry's session itself.
  const launch = `if git ls-remote --exit-code origin "$ABCD_BRANCH" >&2; then echo id=s; else ${INSTANT_SESSION}; fi`;
  const repository = await backlog(machine, [], { rule, launch });
  const forge = await (await giteaServer()).adopt(repository);
  await forge.owner.api("POST", "branch_protections", { rule_name: "trunk" });
  for (const [who, labels] of [
    ["owner", ["overnight"]],
    ["collaborator", ["overnight"]],
    ["stranger", ["overnight"]],
    ["owner", []],
  ]) {
    const { number } = await forge[who].api("POST", "issues", { title: "Wrong", body: "## Remedy\n\nMend it." });
    await forge.owner.label(number, "bug", "severity: minor", ...labels);
  }
  const drained = await drain(repository, "--wait");
  expect(results(drained), drained.all).toEqual({
    "gh-1": "passed",
    "gh-2": "passed",
    "gh-3": "remedy",
    "iss-1": "remedy",
  });

  const pushed = await repository.abcd(["land", "2", "--push", "--json"]);
  expect(pushed.all).toMatch(/land-protected[\s\S]*--pull-request/);
  const { pull } = (await repository.abcd(["land", "2", "--pull-request", "--json"])).json;
  await forge.owner.merge(pull.number, "rebase");

  const shipped = await repository.abcd(["ship", "1", "--draft", "--early-push", "--json"]);
  expect(shipped.json, shipped.all).toMatchObject({ state: "draft", pull: { isDraft: true } });
  const { number } = shipped.json.pull;
  const comments = [{ path: "gh-1.txt", new_position: 1, body: "Say how it was done." }];
  await forge.collaborator.api("POST", `pulls/${number}/reviews`, { event: "COMMENT", body: "", comments });
  expect(await repository.abcd(["retry", "1"])).toMatchObject({ exitCode: 0 });
  expect(repository.briefs().at(-1)).toContain("A review comment on gh-1.txt:1: Say how it was done.");
  const cloud = await session(repository);
  cloud.work({ "gh-1.txt": "done by hand\n" });
  await cloud.handBack();
  expect((await notifyAndWait(repository, "1")).json.state).toBe("passed");
  const again = await repository.abcd(["ship", "1", "--early-push", "--json"]);
  expect(again.json, again.all).toMatchObject({ state: "ready", pull: { number, isDraft: false } });
  await forge.owner.merge(number, "merge");
  expect([await stateOf(repository, "1"), await stateOf(repository, "2")]).toEqual(["landed", "landed"]);
});
