import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GATE } from "../support/hand-off.ts";
import { ADVISORY, address, githubToken, writeStore } from "../support/leaks.ts";
import { expectAdmitted, expectRefused, hookedSession, WIP } from "../support/push-hook.ts";

/** The same hook without the marks of a session, as `init --hooks` leaves it. */
async function hookedCheckout(...args) {
  const clone = await hookedSession(...args);
  for (const mark of [".git/abcd-hooks/session", ".abcd/.work.local/cloud"])
    rmSync(join(clone.root, mark), { recursive: true });
  return clone;
}

test("a session pushes attributed work to its branch, and nothing else without a receipt", async () => {
  const clone = await hookedSession();
  const commit = clone.work({ "total.txt": "6\n" });
  expectAdmitted(await clone.push());
  expectRefused(await clone.push("origin", "HEAD:refs/heads/topic"), "push-needs-receipt");
  await clone.mint(commit);
  expectAdmitted(await clone.push("origin", "HEAD:refs/heads/topic"));
  expectRefused(await clone.push(`file://${clone.origin}/`, "HEAD:trunk"), "push-default-branch");
  expectRefused(await clone.push("origin", ":topic", "HEAD:refs/tags/v1"), "push-outside-session");
  expectRefused(await clone.push("--force", "origin", `HEAD~:${WIP}`), "push-not-fast-forward");

  clone.git("commit", "--allow-empty", "-m", "Work", "--author", "helper[bot] <helper@example.com>");
  const refused = await clone.push();
  expectRefused(refused, "attribution");
  expect(refused.all).not.toContain("helper");
  expect(clone.originGit("rev-parse", WIP)).toBe(commit);
});

test("a secret blocks by its real line, even once removed, and the work cannot allow it", async () => {
  const clone = await hookedSession();
  const [kept, gone] = [githubToken("kept"), githubToken("gone")];
  const adding = clone.work({ "a.txt": `${kept}\n`, "b.txt": `one\n${gone}\n` });
  clone.work({ "a.txt": `one\ntwo\n${kept}\n`, "b.txt": "one\n" });
  const refused = await clone.push();
  expectRefused(refused, "push-findings");
  expect(refused.all).toContain("at a.txt:3: ");
  expect(refused.all).toContain(`at b.txt:2 in commit ${adding.slice(0, 12)}`);
  for (const token of [kept, gone]) expect(refused.all).not.toContain(token);

  const allow = [...refused.all.matchAll(/add "(\w+)"/g)].map(([, fingerprint]) => fingerprint);
  const config = {
    ".abcd/cloud.json": JSON.stringify({ version: 1, gates: [GATE], attribution: "any", scan: { allow } }),
  };
  clone.work(config);
  expectRefused(await clone.push(), "push-findings");
  clone.repository.publish(config);
  const admitted = await clone.push();
  expectAdmitted(admitted);
  expect(admitted.all).toContain("pre-push: The author and trailer rules are lifted");
});

test("a bad declaration stops only work in progress, and the session still reports", async () => {
  const clone = await hookedSession();
  const conf = "scripts/cloud/connectors/fake/connector.conf";
  const commit = clone.work({ [conf]: "nonsense\n" });
  const refused = await clone.push();
  expectRefused(refused, "push-bad-declaration");
  expect(refused.all).toContain(conf);

  expect((await clone.handBack()).all).toContain("The report alone was pushed");
  expect(clone.originGit("show", `${WIP}:.abcd/work/cloud-reports/iss-1.md`)).toContain(`pre-push:   ${conf}`);
  await clone.mint(commit);
  expectAdmitted(await clone.push("origin", "HEAD:refs/heads/topic"));
});

test("what a merge brings in is scanned, though only first parents answer for attribution", async () => {
  const clone = await hookedSession();
  const mergeIn = (files) => {
    clone.git("switch", "--detach");
    const side = clone.commit(files, "No trailer");
    clone.git("switch", WIP);
    clone.git("merge", "--no-ff", "-s", "ours", "-m", "Start", side);
    return clone.push();
  };
  expectAdmitted(await mergeIn({ "a.txt": "harmless\n" }));
  expectRefused(await mergeIn({ "a.txt": githubToken() }), "push-findings");
});

test("an address only warns, and only if it is news to that remote", async () => {
  const names = ["own", "earlier", "mapped", "allowed", "pushed", "elsewhere"];
  const [own, earlier, mapped, allowed, pushed, elsewhere] = names.map(address);
  const commitBy = (repository, email) =>
    repository.git("commit", "--allow-empty", "-m", "Work\n\nAssisted-by: None", "--author", `Someone <${email}>`);
  const clone = await hookedSession({}, (clone, repository) => {
    commitBy(repository, earlier);
    repository.publish({ ".mailmap": `<${mapped}> <${earlier}>\n` });
    commitBy(repository, elsewhere);
    clone.git("remote", "add", "other", repository.root);
    clone.git("fetch", "other");
  });
  commitBy(clone, pushed);
  clone.work({ "people.txt": [own, earlier.toUpperCase(), mapped, allowed, pushed, elsewhere].join("\n") });
  clone.git("config", "user.email", own);
  clone.git("config", "abcd.allowEmail", allowed);
  const result = await clone.push();
  expectAdmitted(result);
  expect(result.all.match(/^pre-push: .*?:\d+/gm)).toEqual(["pre-push: MEDIUM email at people.txt:6"]);
  expect(result.all).not.toContain(elsewhere);
});

test("the search for authors says so when it is cut short", async () => {
  const clone = await hookedSession();
  const commit = "commit refs/heads/long\ncommitter A <a@example.com> 1700000000 +0000\ndata 0\n\n";
  await clone.machine.run(["git", "fast-import", "--quiet"], { cwd: clone.root, input: commit.repeat(50_000) });
  // Stands in for a fetch of that history, which would only take longer.
  clone.git("update-ref", "refs/remotes/origin/long", "long");
  clone.work({ "a.txt": address("someone.new") });
  const result = await clone.push();
  expectAdmitted(result);
  expect(result.all).toContain("pre-push: The search for known authors stopped");
});

test("a person reserves, tags what has landed, mirrors and deletes, and all of it is scanned", async () => {
  const clone = await hookedCheckout({ files: { "old.txt": githubToken("old") } });
  expectAdmitted(await clone.abcd(["reserve", "iss-1"]));
  const reserved = "refs/heads/abcd-reserved/iss-1";
  const message = clone.originGit("log", "-1", "--format=%B", reserved);
  const actWith = (tree) => clone.git("commit-tree", "-p", "origin/abcd-reserved/iss-1", "-m", message, tree);
  expectRefused(await clone.push("origin", `${actWith("HEAD^{tree}")}:${reserved}`), "push-bad-reservation");
  expectAdmitted(await clone.push("origin", `${actWith("origin/abcd-reserved/iss-1^{tree}")}:${reserved}`));

  clone.git("tag", "-m", "A release", "v1");
  clone.git("tag", "-m", githubToken(), "v2");
  expectAdmitted(await clone.push("origin", "v1"));
  expectRefused(await clone.push("origin", "v2"), "push-findings");
  expectAdmitted(await clone.push("origin", ":v1"));

  const [mirror, empty] = ["mirror.git", "empty.git"].map((name) => join(clone.machine.folder, name));
  clone.git("clone", "--bare", clone.origin, mirror);
  clone.git("init", "--bare", empty);
  expectAdmitted(await clone.push(mirror, "HEAD:refs/heads/deploy"));
  expectRefused(await clone.push(empty, "HEAD:refs/heads/deploy"), "push-findings");
});

test("embargoed text blocks in a ref's name too, and so does a store that cannot be read", async () => {
  const clone = await hookedSession();
  await clone.mint(clone.work({ "a.txt": "harmless\n" }));
  writeStore(clone);
  const refused = await clone.push(
    "origin",
    `HEAD:refs/heads/fix/${ADVISORY.cve_id}`,
    `HEAD~:refs/heads/${ADVISORY.cve_id}`,
  );
  expectRefused(refused, "push-findings");
  expect(refused.all).not.toContain(ADVISORY.cve_id);
  expectAdmitted(await clone.push());
  writeStore(clone, "not JSON");
  expectRefused(await clone.push("origin", "HEAD:refs/heads/topic"), "embargo-unreadable");
});

test("where origin cannot be asked, the last fetch names its default branch, or else nothing passes", async () => {
  const clone = await hookedSession();
  clone.git("remote", "set-url", "--push", "origin", clone.origin);
  clone.git("remote", "set-url", "origin", join(clone.machine.folder, "gone.git"));
  clone.work({ "a.txt": "one\n" });
  expectAdmitted(await clone.push());
  expectRefused(await clone.push("origin", "HEAD:trunk"), "push-default-branch");
  clone.git("remote", "set-head", "origin", "--delete");
  clone.work({ "a.txt": "two\n" });
  expectRefused(await clone.push(), "push-origin-unknown");
});
