import { describe, expect, test } from "vitest";
import { isPlain, risksIn } from "../../../domain/guard/risks.ts";
import { verdictOn } from "../../../domain/guard/verdict.ts";

const WIP = "abcd-wip/iss-1";
const AS_USER = "node scripts/cloud/abcd.mjs as-user --";
const judge = (line, facts = {}) =>
  verdictOn(risksIn(line), { branch: WIP, defaultBranch: "trunk", currentTarget: WIP, ...facts });

// Each row is a command that the guard stops, then its nearest ordinary neighbour.
// biome-ignore format: a table
const PAIRS = {
  "guard-hook-skipped": [
    ["git push --no-verify", "git push --dry-run -n"],
    ["git commit --no-verify -m x", 'git commit -m "Never use --no-verify"'],
    ["git commit --no-veri -m x", "git commit --no-edit --amend"],
    ["git commit -nm x", "git commit -mn"],
    ["git commit -am x -n", "git commit -uno -m -n"],
    ["git merge --no-verify a", "git merge --no-verify-signatures a"],
    ["git am -n a.patch", "git log -n 3 && git grep -n a && git cherry-pick -n a"],
    ['git rebase -x "git commit --amend -n" trunk', 'git rebase -x "npm test" trunk'],
    ["/usr/bin/git -C . commit '--no-verify'", "git -C . commit -- --no-verify"],
    ["git -c core.hooksPath=/dev/null commit", "git -c core.pager=cat commit"],
    ["git config core.hookspath none", "git config core.hooksPath"],
    ["git config --unset core.hooksPath", "git config --get core.hooksPath"],
    ["git config --unset-all includeIf.gitdir:/.path", "git config --unset-all alias.st"],
    ["git config --remove-section core", "git config --remove-section alias"],
    ["HUSKY=0 git commit -m x", "HUSKY=0 npm ci"],
    ["export HUSKY=0; git commit", "export CI=1; git commit"],
    ["env LEFTHOOK=0 git push", "env GIT_TRACE=1 git push"],
    ["SKIP=lint git commit", "SKIP=slow npm test"],
    ["GIT_CONFIG_KEY_0=core.hooksPath git push", "GIT_CONFIG_KEY_0=color.ui git push"],
    ["rm .git/hooks/pre-commit", "cat .git/hooks/pre-commit && rm -r src/hooks"],
    ["rm -rf .git/abcd-hooks", "ls .git/abcd-hooks"],
    ["chmod -x .git/hooks/pre-commit", "chmod +x .git/hooks/pre-commit"],
    ["npm test &&\n  git commit -n", "npm test # then git commit -n"],
    ["if true; then (git commit -n); fi", "grep -r 'git commit -n' docs"],
    ['echo "$(git commit -n)"', "echo '$(git commit -n)'"],
    ["bash -lc 'git commit -n'", "bash -lc 'git commit'"],
    ["sh <<END\ngit commit -n\nEND", "cat > notes.md <<END\ngit commit -n\nEND"],
    ["eval git commit -n", `git commit -m "$(cat <<'END'\nDon't run git push --force (or -n)\nEND\n)"`],
    ["sudo -u abcd timeout 60 git commit -n", "sudo -n timeout 60 git commit"],
    ["su abcd -c 'git commit -n'", "su abcd -c 'git commit'"],
    [`${AS_USER} git commit -n`, `${AS_USER} git commit`],
    [`${AS_USER} sh -c 'git push --no-verify'`, 'node scripts/cloud/abcd.mjs hand-back --did "no git push -f"'],
  ],
  "guard-force-push": [
    ["git push --force", "git push --follow-tags"],
    ["git push -uf origin HEAD", "git push -u origin HEAD"],
    [`git push --force-with-lease=${WIP} origin`, "git push -o force origin"],
    [`git push origin +HEAD:${WIP}`, `git push origin HEAD:${WIP}`],
    ["git push --mirror", "git fetch --force origin +trunk:trunk && git add -f a && rm -f b"],
  ],
  "guard-default-branch": [
    ["git push origin trunk", "git push origin main"],
    ["git push origin HEAD:refs/heads/trunk", `git push origin trunk:${WIP}`],
    ["git push origin HEAD:trunk", "git push origin HEAD:trunk-notes"],
    ["git push origin --delete trunk", "git pull origin trunk"],
    ["git push --all", "git push --tags"],
    ["git push origin 'refs/heads/*:refs/heads/*'", "git push origin 'refs/heads/abcd-wip/*'"],
    ["git switch trunk && git push", `git switch trunk && git switch ${WIP} && git push`],
    ['git checkout trunk; git push origin "$(git branch --show-current)"', "git checkout trunk -- a.txt; git push"],
  ],
};

describe.each(Object.entries(PAIRS))("%s", (code, pairs) => {
  test.for(pairs)("stops %j, and lets %j through", ([stopped, ordinary]) => {
    const fix = expect.stringContaining(`git push origin HEAD:${WIP}`);
    expect(judge(stopped)).toMatchObject({ is: "deny", reason: { code, fix } });
    expect(isPlain(stopped)).toBe(false);
    expect(judge(ordinary)).toEqual({ is: "allow" });
  });
});

test("a bare push is judged by where it would go", () => {
  const onTrunk = { currentTarget: "trunk" };
  expect(judge("git push", onTrunk).is).toBe("deny");
  expect(judge("git checkout -- a.txt && git push", onTrunk).is).toBe("deny");
  expect(judge(`git switch -c ${WIP} && git push`, onTrunk).is).toBe("allow");
});

test("with no known default branch a push goes through with a warning, and force is still denied", () => {
  const unknown = { defaultBranch: undefined };
  expect(judge("git push", unknown)).toMatchObject({ is: "warn", reason: { code: "guard-unjudged" } });
  expect(judge("git push; git push -f", unknown).is).toBe("deny");
});

test.for(["", "echo 'unclosed", "a=(1 2); for ((;;)); do", "<<<", "f() { :; }; [[ -n $a ]]"])(
  "%j, which holds no git, goes through",
  (line) => expect(judge(line).is).toBe("allow"),
);

test.for([
  ["git config user.email noreply@example.com", "git config user.email"],
  ["git config --global --unset user.name", "git config --get user.name"],
  ["git -c committer.name=Bot commit", "git -c core.pager=cat commit --amend --reset-author"],
  ["git -C . config user.name Bot", "git -C /tmp/fixture config user.name Bot"],
  ["export GIT_AUTHOR_NAME=Bot", "GIT_AUTHOR_NAME=Bot npm test"],
  ["git rebase -x 'git commit --amend --author=Bot' trunk", "git log --author=Bot"],
])("%j changes the identity, unless any will do, and %j does not", ([stopped, ordinary]) => {
  expect(judge(stopped)).toMatchObject({ is: "deny", reason: { code: "guard-identity" } });
  expect([isPlain(stopped), judge(stopped, { allowsAnyIdentity: true }).is, judge(ordinary).is]).toEqual([
    false,
    "allow",
    "allow",
  ]);
});
