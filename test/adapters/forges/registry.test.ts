import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openForge } from "../../../adapters/forges/registry.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { fileMachine, writeFiles } from "../../support/scratch.ts";

const machine = fileMachine();
const repository = machine.repository();
repository.git("config", "url.https://codeberg.org/.insteadOf", "berg:");
repository.git("config", "url.https://x.test:3000/.insteadOf", "work:");
writeFiles(machine.env.HOME, {
  ".config/glab-cli/config.yml":
    "host: lab.example.test\nhosts:\n  lab.example.test: { ssh_host: ssh.example.test }\n  code.example.test: { user: me, api_host: code.example.test/old }\n",
});
chmodSync(join(machine.env.HOME, ".config/glab-cli/config.yml"), 0o600);

const named = (originUrl, variables = {}) =>
  inScope({ environment: { ...machine.env, ...variables } }, () =>
    openForge({ root: repository.root, originUrl }),
  ).then(
    ({ kind, host, repo }) => `${kind.name} ${host} ${repo}`,
    (error) => error.reason.code,
  );

test.each([
  ["git@gitlab.com:a/b/c.git", {}, "gitlab gitlab.com a/b/c"],
  ["ssh://git@altssh.gitlab.com:443/a/b", {}, "gitlab gitlab.com a/b"],
  ["https://me:p@ss@GitLab.example.test:8443/a/b/c.git/", {}, "gitlab gitlab.example.test:8443 a/b/c"],
  ["https://code.example.test/old/a/b.git", {}, "gitlab code.example.test/old a/b"],
  ["git@code.example.test:old/b.git", {}, "gitlab code.example.test/old old/b"],
  ["git@ssh.example.test:a/b.git", {}, "gitlab lab.example.test a/b"],
  ["ssh://git@x.test:22/a/b", { GITLAB_HOST: "https://x.test:8443/lab" }, "gitlab x.test:8443/lab a/b"],
  ["berg:o/r", {}, "gitea codeberg.org o/r"],
  ["https://me:pw@gitea.example.test:3000/sub/path/o/r.git", {}, "gitea gitea.example.test:3000/sub/path o/r"],
  ["ssh://git@forgejo.example.test:2222/o/r.git", {}, "gitea forgejo.example.test o/r"],
  ["git@x.test:o/r.git", { GITEA_URL: "x.test:3000/git/" }, "gitea x.test:3000/git o/r"],
  ["git@ssh.x.test:o/r.git", { ABCD_FORGE: " Forgejo ", GITEA_URL: "https://x.test" }, "gitea x.test o/r"],
  ["http://127.0.0.1:3000/git/o/r", { ABCD_FORGE: "gitea" }, "gitea 127.0.0.1:3000/git o/r"],
  ["https://x.test/o/r", { ABCD_FORGE: "github" }, "github x.test o/r"],
  ["https://gitea.example.test/o/r", { ABCD_FORGE: "gitlab" }, "gitlab gitea.example.test o/r"],
  ["https://github.com/o/r", { ABCD_FORGE: "gitea" }, "github github.com o/r"],
  ["berg:o/r", { ABCD_FORGE: "gitlab" }, "gitea codeberg.org o/r"],
  ["work:o/r", { ABCD_FORGE: "gitea" }, "gitea x.test:3000 o/r"],
  ["https://x.test/o/r", {}, "no-forge"],
  ["https://notgitlab.test/o/r", {}, "no-forge"],
  ["/srv/o/r", { ABCD_FORGE: "gitea" }, "no-forge"],
  ["https://x.test/o/../r", { ABCD_FORGE: "gitea" }, "no-forge"],
  ["https://x.test/o/r", { ABCD_FORGE: "bitbucket" }, "forge-unknown"],
  ["git@x.test:o/r", { ABCD_FORGE: "gitea", GITEA_URL: "ftp://x.test" }, "forge-address"],
])("%s with %j is %s", async (url, variables, expected) => {
  expect(await named(url, variables)).toBe(expected);
});

test("the configuration names the kind, however it was saved, and the variable outranks it", async () => {
  repository.write({ ".abcd/cloud.json": '\uFEFF{\r\n  "forge": "Gitea"\r\n}\r\n' });
  expect(await named("https://x.test/o/r")).toBe("gitea x.test o/r");
  expect(await named("https://x.test/o/r", { ABCD_FORGE: "gitlab" })).toBe("gitlab x.test o/r");
});
