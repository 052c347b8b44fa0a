import { join } from "node:path";
import { expect, test } from "vitest";
import { localAgent, MENDING_AGENT, project, send, waitFor } from "../support/hand-off.ts";
import { morning } from "../support/land.ts";
import { fileMachine, PERSON, writeFiles } from "../support/scratch.ts";
import { shippingProject } from "../support/ship.ts";

const machine = fileMachine();
const SIGNOFF = `Signed-off-by: ${PERSON.name} <${PERSON.email}>`;
const branches = (repository) => repository.originGit("branch", "--format=%(refname:short)").split("\n");

test("an origin that wants signatures takes every step, CI runs for the work alone, and prune leaves nothing", async () => {
  const agent = MENDING_AGENT.replace("Mend the total", "Mend the total [skip ci]");
  const repository = await project(machine, { config: { connectors: localAgent(machine, agent) } });
  const key = join(machine.folder, "key");
  await machine.run(["ssh-keygen", "-t", "ed25519", "-N", "", "-f", key]);
  for (const [name, value] of Object.entries({ "gpg.format": "ssh", "user.signingKey": key, "commit.gpgSign": "true" }))
    repository.git("config", name, value);
  writeFiles(repository.origin, {
    "hooks/update": `#!/bin/sh
case $3 in *[!0]*) ;; *) exit 0 ;; esac
for commit in $(git rev-list $3 --not --all); do git cat-file commit $commit | grep -q ^gpgsig || exit 1; done
git log -1 --format=%B $3 | grep -qF '[skip ci]' || echo $1 >>ci-runs\n`,
  });
  repository.write({ ".git/hooks/pre-push": "#!/bin/sh\ngrep -q 6 total.txt\n" });
  await send(repository);
  const { json, all } = await waitFor(repository);
  expect([json.state, json.notes.join()], all).toEqual(["passed", expect.stringContaining("keep CI from running")]);

  const judged = await repository.abcd(["land", "iss-1", "--push", "--signoff"]);
  const [, advice] = /does not hold this work.*`git (switch --detach \w+)`/.exec(judged.all);
  repository.git(...advice.split(" "));
  expect(await repository.abcd(["land", "iss-1", "--push", "--signoff"])).toMatchObject({ exitCode: 0 });
  expect(repository.originGit("log", "-1", "--format=%B", "trunk")).toBe(
    `Mend the total\n\nAssisted-by: Test:script\n${SIGNOFF}\n`,
  );
  expect((await machine.run(["cat", join(repository.origin, "ci-runs")])).stdout).toBe("refs/heads/trunk");

  await repository.abcd(["reserve", "iss-1"]);
  await repository.abcd(["prune", "--remote", "--yes"]);
  expect(branches(repository)).toEqual(["trunk"]);
  expect((await repository.abcd(["show", "iss-1", "--json"])).json.state).toBe("landed");
});

test("a pull request follows the repository's habits, then the person's words, and names a fork", async () => {
  const template = "## Checklist\r\n\r\n- [ ] Tested\r\n";
  const repository = await morning(machine, {
    make: shippingProject,
    count: 3,
    files: { ".github/PULL_REQUEST_TEMPLATE.md": template },
  });
  const { github, pulls } = repository.forge;
  await repository.pass({ "iss-1": { one: "" }, "iss-2": [{ two: "" }, { more: "" }], "iss-3": { three: "" } });
  writeFiles(repository.origin, {
    "hooks/update": "#!/bin/sh\ncase $1 in refs/heads/collect/*|refs/heads/land/*) exit 1; esac\n",
  });
  repository.originGit("branch", "fix/taken", "trunk");
  for (const [name, code] of [
    ["fix/taken", "branch-taken"],
    ["trunk", "branch-taken"],
    ["fix/a b", "bad-branch"],
  ])
    expect((await repository.json("ship", "iss-1", "--branch", name)).error.code).toBe(code);

  repository.git("config", "format.signOff", "true");
  expect(await repository.json("ship", "iss-1", "--branch", "fix/one")).toMatchObject({
    state: "ready",
    branch: "fix/one",
  });
  expect(await pulls()).toMatchObject([
    { title: "Do part 1 of iss-1", body: expect.stringMatching(/^## Checklist\n\n- \[ \] Tested\n[\s\S]*## Gates/) },
  ]);
  expect(repository.originGit("log", "-1", "--format=%B", "fix/one")).toContain(SIGNOFF);
  expect(await repository.json("ship", "iss-1", "--title", "fix: one")).toMatchObject({
    branch: "fix/one",
    pull: { number: 1 },
  });

  writeFiles(machine.folder, { "body.md": "\uFEFFMy words.\r\n" });
  const flags = [
    "--pull-request",
    "--branch",
    "feat/two",
    "--title",
    "feat: two",
    "--body-file",
    join(machine.folder, "body.md"),
  ];
  expect(await repository.json("land", "iss-2", ...flags)).toMatchObject({ state: "opened", branch: "feat/two" });
  expect(await pulls()).toMatchObject([
    { title: "fix: one" },
    { title: "feat: two", body: "My words.\n", head: { ref: "feat/two" } },
  ]);
  expect(
    repository.originGit("log", "--format=%(trailers:key=Signed-off-by)", "trunk..feat/two").split(SIGNOFF),
  ).toHaveLength(3);

  const url = repository.git("config", "remote.origin.url");
  const fork = url.replace(/\/\w+\/(\w+\.git)$/, "/me/$1");
  repository.git("config", "--global", "--add", `url.${repository.origin}.insteadOf`, fork);
  repository.git("remote", "set-url", "origin", fork);
  github.route("POST", "pulls", { status: 201, body: { number: 9, html_url: "https://forge.example/pull/9" } });
  const forked = await repository.abcd(["land", "iss-3", "--pull-request", "--branch", "fix/three"], {
    env: { GH_REPO: url },
  });
  expect(github.requests.findLast(({ method }) => method === "POST").body.head, forked.all).toBe("me:fix/three");

  repository.elsewhere.git("fetch");
  repository.elsewhere.git("switch", "--detach", "origin/trunk");
  repository.elsewhere.git("merge", "--no-edit", "origin/fix/one", "origin/feat/two");
  repository.elsewhere.git("push", "origin", "HEAD:trunk");
  await repository.json("prune", "--remote", "--yes");
  expect(branches(repository).filter((name) => /^f(?:ix|eat)\//.test(name))).toEqual(["fix/taken", "fix/three"]);
});

test("what would stop the work from coming back is refused before a launch, and doctor shows it", async () => {
  const repository = await project(machine);
  const expectRefusal = async (code, words) => {
    const { json } = await repository.abcd(["send", "iss-1", "--json"]);
    expect([(json.error ?? json.reason).code, repository.briefs()]).toEqual([code, []]);
    const { checks } = (await repository.abcd(["doctor", "--json"])).json;
    expect(checks.filter(({ status }) => status === "fail")).toMatchObject([
      { detail: expect.stringContaining(words) },
    ]);
  };

  repository.git("branch", "collect");
  await expectRefusal("landing-branch-blocked", "named collect");
  repository.git("branch", "-D", "collect");

  repository.originGit("branch", "fake", "trunk");
  await expectRefusal("origin-branch-blocked", "named fake");
  repository.originGit("branch", "-D", "fake");

  repository.write({ ".abcd/.work.local/settings.json": '{ "gates": { "files": [".env"] } }' });
  await expectRefusal("bad-config", ".env");
  repository.write({ ".env": "" });

  writeFiles(repository.origin, { "hooks/update": "#!/bin/sh\necho Only fix/ and feat/.; exit 1\n" });
  await expectRefusal("push-refused", "Only fix/ and feat/.");

  writeFiles(repository.origin, {
    "hooks/update": "#!/bin/sh\ncase $1 in refs/heads/fake/*) echo No such names.; exit 1; esac\n",
  });
  await expectRefusal("wip-prefix-refused", "No such names.");
  writeFiles(repository.origin, { "hooks/update": "#!/bin/sh\n" });
  await send(repository);
  expect(branches(repository)).toEqual(["abcd-reserved/iss-1", "trunk"]);
});
