import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive, issuePath, issueText, notifyAndWait, pushByHand, session } from "../support/hand-off.ts";
import { cliPath, fileMachine, PERSON, writeFiles } from "../support/scratch.ts";
import { collected, GREPTILE, greptileSummary, RABBIT, shippingProject } from "../support/ship.ts";

// Every test here has the same origin URL, so each uses its own item.
const machine = fileMachine();

function freshProject(options) {
  writeFiles(machine.env.HOME, { ".gitconfig": `[user]\nname = ${PERSON.name}\nemail = ${PERSON.email}\n` });
  return shippingProject(machine, options);
}

const isHeld = (repository, item) =>
  !/released/i.test(repository.originGit("log", "-1", "--format=%s", `abcd-reserved/${item}`));
const firstLines = (comments) => comments.map((body) => body.split("\n")[0]);

test("one draft however often it is run, and each way of not being reviewed is shown", async () => {
  const { github, repository, botsSay, pulls, comments } = await freshProject({
    config: { deadlines: { review: "1s" } },
    files: { "greptile.json": "{}", ".coderabbit.yaml": "" },
  });
  // The work cannot shed a bot by deleting its file.
  pushByHand(repository, (it) => [it.git("rm", "greptile.json"), it.work({ "total.txt": "6\n" })]);
  const { commit } = await collected(repository, "iss-1");
  const ship = (...flags) => repository.abcd(["ship", "iss-1", ...flags]);
  const notice = (words) => `<!-- This is an auto-generated comment: ${words} by coderabbit.ai -->\nToo many.`;

  botsSay(["greptile-apps", greptileSummary(commit)], [RABBIT, notice("rate limited")]);
  const first = await ship("--draft");
  expect(first.exitCode, first.all).toBe(0);
  expect(first.stderr).toMatch(/detected by greptile\.json, .* at most 1 second .*\n.*review\.bots\.greptile to false/);
  expect(first.stdout).toMatch(/greptile: not reviewed \(no review came.*\n.*coderabbit: not reviewed \(it is rate-/);
  expect(repository.originGit("rev-parse", "collect/iss-1")).toBe(commit);

  botsSay([GREPTILE, greptileSummary(repository.git("rev-parse", "trunk"))], [RABBIT, notice("skip review")]);
  expect((await ship("--draft", "--json")).json).toMatchObject({
    state: "draft",
    reviews: [
      { result: "not-reviewed", why: "it reviewed an older commit" },
      { result: "not-reviewed", why: "it skipped this pull request" },
    ],
  });
  expect(await pulls()).toMatchObject([{ draft: true, title: "Mend the total" }]);

  botsSay();
  const check = { id: 1, name: "Greptile Review", app: { slug: "greptile-apps" }, head_sha: commit };
  github.route("GET", `commits/${commit}/check-runs`, {
    body: { check_runs: [{ ...check, status: "completed", conclusion: "cancelled" }] },
  });
  const last = await ship();
  expect(last.stdout).toMatch(
    /its check was cancelled[\s\S]*no review came[\s\S]*Not reviewed by greptile or coderabbit/,
  );
  expect([last.exitCode, await pulls()]).toMatchObject([0, [{ draft: false }]]);
  expect(firstLines(await comments(1)).sort()).toEqual(["@coderabbitai review", "@greptileai"]);
  expect(isHeld(repository, "iss-1")).toBe(false);
  expect((await repository.abcd([])).stdout).toMatch(/Next: It has been shipped as \S+\/pull\/1\./);

  // Someone changes the work and squashes, and GitHub deletes the branch.
  const state = async () => (await repository.abcd(["show", "iss-1", "--json"])).json.state;
  const theirs = machine.clone(repository.origin);
  theirs.git("switch", "collect/iss-1");
  theirs.publish({ "total.txt": "six\n" });
  expect(await state()).toBe("passed");
  theirs.git("switch", "trunk");
  theirs.git("merge", "--squash", "collect/iss-1");
  theirs.publish();
  expect(await state()).toBe("landed");
  repository.originGit("branch", "-D", "collect/iss-1");
  expect(await state()).toBe("passed");
  await github.owner.api("PUT", "pulls/1/merge", { merge_method: "squash" });
  expect(await state()).toBe("landed");
});

test("signed work survives a killed worker, is blocked, retried into the same pull request, and pruned", async () => {
  const reviewer = {
    name: "second",
    run: 'if grep -q "^+hack"; then echo "[P1] A hack."; else echo "No findings."; fi',
  };
  const { github, repository, botsSay, pulls, comments } = await freshProject({
    config: { review: { reviewers: [reviewer] } },
    files: { ".greptile/rules.md": "Be brief." },
  });
  const item = `gh-${await github.owner.issue("The total is wrong, @everyone")}`;
  const abcd = (verb, ...flags) => repository.abcd([verb, item, ...flags]);
  const key = join(machine.folder, "key");
  await machine.run(["ssh-keygen", "-t", "ed25519", "-N", "", "-f", key]);
  for (const setting of [
    ["gpg.format", "ssh"],
    ["user.signingKey", key],
    ["commit.gpgSign", "true"],
  ])
    repository.git("config", ...setting);
  repository.originGit("config", "receive.denyNonFastForwards", "true");
  const did = `Mended it. Fixes #99, @everyone. See ${machine.env.HOME}/notes.`;
  pushByHand(
    repository,
    (it) => it.work({ "total.txt": "6\n", "how.txt": "hack\n" }, "The total is wrong, @everyone"),
    { item, did, attempt: "first" },
  );
  const landing = await collected(repository, item);

  const asked = await abcd("ship", "--json");
  expect([asked.exitCode, asked.json.error.code]).toEqual([5, "early-push-unanswered"]);
  expect(repository.originGit("branch", "--list", "collect/*")).toBe("");

  // The worker dies after GitHub has taken the trigger, and before it hears so.
  const branch = `collect/${item}`;
  const killWorker = async (_request, forward) => {
    expect(isHeld(repository, item)).toBe(true);
    expect((await abcd("retry", "--json")).json.error.code).toBe("still-shipping");
    const answer = await forward();
    botsSay([GREPTILE, greptileSummary(repository.git("rev-parse", branch))]);
    const { pid } = JSON.parse(readFileSync(join(machine.home, "worker.json"), "utf8"));
    process.kill(pid, "SIGKILL");
    await expect.poll(() => isAlive(pid)).toBe(false);
    return answer;
  };
  github.route("POST", "issues/2/comments", killWorker, { times: 1 });
  const { exitCode, json, all } = await abcd("ship", "--early-push", "--json");
  expect([exitCode, json.state], all).toEqual([1, "blocked"]);
  expect(json.reviews).toMatchObject([
    { result: "clean" },
    { result: "blocking", findings: [{ text: "[P1] A hack." }] },
  ]);
  expect(repository.originGit("cat-file", "commit", branch)).toContain("BEGIN SSH SIGNATURE");
  expect(repository.originGit("rev-parse", `${branch}^{tree}`)).toBe(
    repository.git("rev-parse", `${landing.commit}^{tree}`),
  );
  const [pull] = await pulls();
  expect(pull).toMatchObject({ draft: true, title: "The total is wrong, @\u200beveryone" });
  expect(pull.body).toMatch(
    /^Closes #1\n[\s\S]*F\u200bixes #99, @\u200beveryone\. See ~\/notes[\s\S]*## Gates[\s\S]*- total\n\n## Evidence\n\n- Its tests were not tried/,
  );
  expect(await comments(2)).toEqual([
    expect.stringMatching(/^@greptileai/),
    expect.stringContaining("second: blocking"),
  ]);

  expect((await repository.abcd(["--json"])).json.needsYou).toMatchObject([
    { subject: item, why: expect.stringContaining("blocked") },
  ]);

  // A collaborator adds a commit of their own, and reviews.
  const theirs = machine.clone(repository.origin);
  theirs.git("switch", branch);
  const theirCommit = theirs.commit({ "typo.txt": "x" }, "Mend a typo");
  theirs.git("push");
  expect((await abcd("ship", "--json")).json.error.code).toBe("landing-behind");
  await github.collaborator.api("POST", "pulls/2/reviews", {
    event: "COMMENT",
    body: "Write to ann@corp-mail.io first.",
  });
  github.route("GET", `commits/${theirCommit}/status`, { body: { statuses: [{ context: "lint", state: "failure" }] } });
  expect((await abcd("retry")).exitCode).toBe(0);
  expect(repository.briefs()[0]).toMatch(
    /```text\n[^`]*by second: \[P1\] A hack\.\n.*Write to \[removed: .*\n.*"lint" ended as failure/,
  );
  const cloud = await session(repository);
  cloud.work({ "how.txt": "well\n" }, "Do it well");
  await cloud.handBack();
  const second = (await notifyAndWait(repository, item)).json;
  expect((await abcd("show")).stdout).toContain(`then run \`abcd ship ${item}\``);

  const answerTrigger = (_request, forward) => {
    botsSay([GREPTILE, greptileSummary(repository.git("rev-parse", branch))]);
    return forward();
  };
  github.route("POST", "issues/2/comments", answerTrigger);
  expect((await abcd("ship")).exitCode).toBe(0);
  expect(await pulls()).toMatchObject([{ number: 2, draft: false, body: pull.body }]);
  expect(firstLines(await comments(2)).slice(2)).toEqual([`New work on ${item} is on this branch.`, "@greptileai"]);
  expect(repository.originGit("log", "--format=%s", `trunk..${branch}`)).toBe(
    "Do it well\nMend a typo\nThe total is wrong, @everyone",
  );
  expect((await abcd("show", "--json")).json).toMatchObject({
    attempts: [{ attempt: "first" }, { attempt: second.attempt, state: "passed" }],
    ship: { state: "ready", pull: { number: 2 } },
  });

  const prune = (...flags) => repository.abcd(["prune", "--json", ...flags]);
  const unlanded = (await prune("--remote", "--yes")).json;
  expect([unlanded.branches, existsSync(second.landing.worktree)]).toEqual([[], true]);
  repository.git("merge", "--squash", branch);
  repository.publish();
  const planned = (await prune("--dry-run", "--remote")).json;
  const spent = [`fake/abcd-wip/${item}`, branch, `abcd-reserved/${item}`];
  expect(planned.branches).toEqual(spent.map((name) => ({ branch: name, why: null })));
  expect([(await prune("--remote")).exitCode, existsSync(second.landing.worktree)]).toEqual([5, true]);
  expect((await prune("--remote", "--yes")).json).toEqual({ ...planned, dryRun: false });
  expect(planned.freedBytes).toBeGreaterThan(0);
  expect([landing.worktree, second.landing.worktree].filter((path) => existsSync(path))).toEqual([]);
  expect(repository.originGit("branch", "--list", "fake/*", ...spent)).toBe("");
});

test("a refused push publishes nothing, a cancel leaves one comment, and only a conflict opens another", async () => {
  const item = "iss-3";
  const { repository, pulls, comments } = await freshProject({
    config: { review: { reviewers: [{ name: "second", run: "echo 'No findings.'" }] } },
    files: { [issuePath(item)]: issueText(item), "greptile.json": '{ "triggerOnDrafts": true }' },
  });
  const abcd = (verb, ...flags) => repository.abcd([verb, item, "--json", ...flags]);
  repository.originGit("config", "receive.denyNonFastForwards", "true");
  pushByHand(repository, (it) => it.work({ "total.txt": "6\n" }), { item });
  const { commit, receipt } = await collected(repository, item);
  renameSync(receipt, `${receipt}-away`);
  expect((await abcd("ship")).json.error.code).toBe("no-receipt");
  renameSync(`${receipt}-away`, receipt);

  repository.write({ ".git/hooks/pre-push": "#!/bin/sh\necho Not today.; exit 1\n" });
  expect((await abcd("ship", "--no-early-push")).json).toMatchObject({
    state: "stopped",
    reason: { code: "ship-push-failed", message: expect.stringContaining("Not today.") },
    reviews: [{ name: "second", result: "clean" }],
    pull: null,
  });
  rmSync(join(repository.root, ".git/hooks/pre-push"));
  expect((await repository.abcd(["init", "--yes", "--hooks"])).exitCode).toBe(0);

  const watching = machine.run([process.execPath, cliPath, "ship", item], { cwd: repository.root });
  await expect.poll(pulls).toHaveLength(1);
  watching.kill("SIGINT");
  expect((await watching).stderr).toContain("The local reviewers run first.");
  expect((await abcd("cancel")).json.state).toBe("cancelled");
  expect(await comments(1)).toEqual([expect.stringContaining("The ship was cancelled.")]);
  expect(isHeld(repository, item)).toBe(false);

  machine.clone(repository.origin).publish({ "total.txt": "4\n" });
  expect((await abcd("retry")).exitCode).toBe(0);
  expect(repository.briefs()[0]).toMatch(/starts again from the default branch[\s\S]*conflict in total\.txt/);
  const cloud = await session(repository);
  cloud.work({ "total.txt": "6\n" }, "Mend it again");
  await cloud.handBack();
  expect((await notifyAndWait(repository, item)).json.state).toBe("passed");
  repository.write({ ".abcd/.work.local/settings.json": '{ "review": { "bots": { "greptile": false } } }' });
  expect((await abcd("ship")).json).toMatchObject({ state: "ready", branch: "collect/iss-3-2", pull: { number: 2 } });
  expect(await pulls()).toMatchObject([{ draft: true }, { draft: false }]);
  expect(repository.originGit("rev-parse", "collect/iss-3")).toBe(commit);
  expect(repository.originGit("log", "--format=%s", "trunk..collect/iss-3-2")).toBe("Mend it again");
});
