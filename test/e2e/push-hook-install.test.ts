import { appendFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { uninstallPushHook } from "../../adapters/git/install-hook.ts";
import { inScope } from "../../adapters/system/scope.ts";
import { cloudClone, project } from "../support/hand-off.ts";
import { BEGIN, expectAdmitted, expectRefused, hookedSession, WIP } from "../support/push-hook.ts";
import { testMachine } from "../support/scratch.ts";
import { projectRoot } from "../support/tools.ts";

const husky = (clone) =>
  clone.machine.run(["node", join(projectRoot, "node_modules/husky/bin.js")], { cwd: clone.root });
const textOf = (clone, path) => readFileSync(join(clone.root, path), "utf8");
const TO_DEFAULT = ["git", "push", "origin", "HEAD:trunk"];

test.for(["before", "after"])("husky, installed %s the hook, runs but cannot trap work in progress", async (when) => {
  const files = {
    ".husky/pre-commit": "echo ran > .git/committed\n",
    ".husky/pre-push": "cat > .git/pushed\nexit 1\n",
  };
  const clone = await hookedSession({ files }, when === "before" ? husky : undefined);
  if (when === "after") await husky(clone);
  const commit = clone.work({ "a.txt": "one\n" });
  expect(textOf(clone, ".git/committed")).toBe("ran\n");
  expectRefused(await clone.run(TO_DEFAULT), "push-default-branch");
  expectAdmitted(await clone.push());
  expect(existsSync(join(clone.root, ".git/pushed"))).toBe(false);

  await clone.mint(commit);
  const mixed = await clone.push("origin", "HEAD:refs/heads/topic", "HEAD:refs/heads/fake/abcd-wip/iss-2");
  expect(mixed).toMatchObject({ exitCode: 1, all: expect.stringContaining("husky - pre-push script failed") });
  expect(textOf(clone, ".git/pushed").match(/ refs\/heads\/\S+/g)).toHaveLength(2);
});

test("every worktree has the hook and the repository's own, and a moved checkout keeps them", async () => {
  const clone = await hookedSession({}, (clone) => clone.git("worktree", "add", "--detach", "../an older tree"));
  clone.write({ ".git/hooks/commit-msg": '#!/bin/sh\necho "Seen-by: own hook" >> "$1"\n' });
  const expectHooksIn = async (folder) => {
    clone.machine.git(folder, "commit", "--allow-empty", "-m", "Work");
    expect(clone.machine.git(folder, "log", "-1", "--format=%B")).toContain("Seen-by: own hook");
    expectRefused(await clone.run(TO_DEFAULT, folder), "push-default-branch");
  };
  await expectHooksIn(join(clone.root, "../an older tree"));
  renameSync(clone.root, `${clone.root} moved`);
  await expectHooksIn(`${clone.root} moved/scripts`);
});

test("a push into the checkout still updates its files, and meets its own hook", async () => {
  const clone = await hookedSession({}, (clone) => {
    clone.git("config", "receive.denyCurrentBranch", "updateInstead");
    clone.write({ ".git/hooks/post-receive": "#!/bin/sh\necho ran > received\n" });
  });
  clone.repository.commit({ "total.txt": "7\n" });
  clone.repository.git("push", clone.root, `HEAD:${WIP}`);
  expect([textOf(clone, "total.txt"), textOf(clone, ".git/received")]).toEqual(["7\n", "ran\n"]);
});

test("the work's bundle never becomes the hook's code, and origin's does", async () => {
  const clone = await hookedSession();
  const [bundle, code] = ["scripts/cloud/abcd.mjs", ".git/abcd-hooks/abcd.mjs"];
  appendFileSync(join(clone.root, bundle), "// edited\n");
  clone.work({});
  expectAdmitted(await clone.cloud(BEGIN));
  expect(textOf(clone, code).endsWith("// edited\n")).toBe(false);
  clone.repository.publish({ [bundle]: textOf(clone, bundle) });
  clone.git("fetch");
  expectAdmitted(await clone.cloud(BEGIN));
  expect(textOf(clone, code).endsWith("// edited\n")).toBe(true);
});

test("installing twice and uninstalling leaves git's configuration as it was", async () => {
  let before = "";
  const clone = await hookedSession({}, (clone) => {
    clone.git("config", "core.hooksPath", "my hooks");
    before = textOf(clone, ".git/config");
  });
  const once = textOf(clone, ".git/config");
  expectAdmitted(await clone.cloud(BEGIN));
  expect(textOf(clone, ".git/config")).toBe(once);
  for (const _time of [1, 2]) await inScope({ environment: clone.machine.env }, () => uninstallPushHook(clone.root));
  expect(textOf(clone, ".git/config")).toBe(before);
  clone.work({});
  expectAdmitted(await clone.run(TO_DEFAULT));
});

test("a session does not begin where another setting outranks the hook", async () => {
  const clone = cloudClone(await project(testMachine()));
  clone.git("config", "extensions.worktreeConfig", "true");
  clone.git("config", "--worktree", "core.hooksPath", "elsewhere");
  expect(await clone.cloud(BEGIN)).toMatchObject({ exitCode: 1, all: expect.stringContaining("push-hook-outranked") });
});
