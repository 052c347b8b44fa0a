import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import * as z from "zod";
import { openCheckout } from "../../../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../../../adapters/git/fetch.ts";
import { openGithubApi as openForHost } from "../../../../adapters/hosts/github-origin.ts";
import { inScope } from "../../../../adapters/system/scope.ts";
import { withForge } from "../../../support/forge.ts";
import { writeFiles } from "../../../support/scratch.ts";

const openGithubApi = (checkout) => openForHost("github-actions", checkout);
const named = (checkout) =>
  openGithubApi(checkout).then(
    ({ host, repo }) => `${host}/${repo}`,
    ({ reason }) => reason.code,
  );

test(
  "names the repository behind each kind of origin, and calls nobody",
  withForge(async ({ github, machine, withVariables }) => {
    const repository = machine.repository();
    repository.git("config", "url.https://github.com/.insteadOf", "hub:");
    writeFiles(github.folder, { "hosts.yml": "code.example.com:\n  user: owner\n  oauth_token: as-owner\n" });
    const rows = [
      ["https://me:pw@GitHub.com/o/r.js.git/", {}, "github.com/o/r.js"],
      ["git@github.com:o/r.git", { GH_HOST: "git.example.com" }, "github.com/o/r"],
      ["ssh://git@ssh.github.com:443/o/r", {}, "github.com/o/r"],
      ["hub:o/r", {}, "github.com/o/r"],
      ["https://team.ghe.com/o/r", {}, "team.ghe.com/o/r"],
      ["https://code.example.com/o/r", {}, "code.example.com/o/r"],
      ["https://git.example.com/o/r", { GH_HOST: "git.example.com" }, "git.example.com/o/r"],
      ["https://git.example.com/o/r", { GITHUB_SERVER_URL: "https://git.example.com" }, "git.example.com/o/r"],
      ["https://git.example.com/o/r", { GH_ENTERPRISE_TOKEN: "as-owner" }, "no-forge"],
      ["http://local_proxy@127.0.0.1:1234/git/o/r", {}, "github.com/o/r"],
      ["http://local_proxy@127.0.0.1:1234/git/o/r", { GH_HOST: "git.example.com" }, "git.example.com/o/r"],
      ["https://github.com/o/..", {}, "no-forge"],
      ["https://github.com/o", {}, "no-forge"],
      [repository.origin, {}, "no-forge"],
      [repository.origin, { GH_REPO: "a/b" }, "github.com/a/b"],
      ["git@github.com:o/r", { GH_REPO: "git.example.com/a/b" }, "git.example.com/a/b"],
      ["git@github.com:o/r", { GH_REPO: "https://github.com/a/b.git" }, "github.com/a/b"],
      ["git@github.com:o/r", { GH_REPO: "b" }, "no-forge"],
    ];
    for (const [url, variables, expected] of rows) {
      repository.git("remote", "set-url", "origin", url);
      const checkout = await openCheckout(repository.root);
      expect(await withVariables({ GH_HOST: undefined, ...variables }, () => named(checkout)), url).toBe(expected);
    }
    expect(github.requests).toEqual([]);
  }),
);

test.skipIf(!which.sync("ssh", { nothrow: true }))(
  "asks ssh what an alias stands for",
  withForge(async ({ machine, withVariables }) => {
    const { root } = machine.repository();
    // ssh finds its configuration through the password file, whatever HOME says.
    writeFiles(machine.folder, {
      "bin/ssh": `#!/bin/sh\nexec '${which.sync("ssh")}' -F "$HOME/ssh-config" "$@"\n`,
      "home/ssh-config": "Host work\n  HostName ssh.github.com\nHost github.com-lab\n  HostName lab.example.com\n",
    });
    const variables = { PATH: `${join(machine.folder, "bin")}:${machine.env.PATH}` };
    const behind = (originUrl) => withVariables(variables, () => named({ root, originUrl }));
    expect(await behind("work:o/r.git")).toBe("github.com/o/r");
    expect(await behind("git@github.com-lab:o/r.git")).toBe("no-forge");
    expect(await behind("https://work/o/r.git")).toBe("no-forge");
  }),
);

test(
  "calls an Enterprise host with its own token",
  withForge(async ({ github, withVariables }) => {
    const variables = { GH_REPO: "code.localhost/owner/project", GH_ENTERPRISE_TOKEN: github.collaborator.token };
    const user = await withVariables(variables, async () =>
      (await openGithubApi({ root: "/", originUrl: "" })).get("/user", z.any()),
    );
    expect([user.login, github.requests[0].host]).toEqual(["collaborator", "code.localhost"]);
  }),
);

test(
  "an adopted repository is one origin to both git and gh",
  withForge(async ({ github, machine }) => {
    const repository = machine.repository();
    github.adopt(repository);
    await inScope({ environment: machine.env }, async () => {
      const checkout = await openCheckout(repository.root);
      const { default_branch } = await (await openGithubApi(checkout)).get("", z.any());
      expect(await fetchOrigin(checkout)).toMatchObject({ defaultBranch: default_branch });
    });
  }),
);
