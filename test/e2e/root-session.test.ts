import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { bashCall, hookCommand } from "../support/agent-hooks.ts";
import { testGithub } from "../support/github.ts";
import { cloudClone, project } from "../support/hand-off.ts";
import { gitProxy, rootShell } from "../support/root-machine.ts";
import { testMachine, writeFiles } from "../support/scratch.ts";

const ABCD = "node scripts/cloud/abcd.mjs";
const BRANCH = "fake/abcd-wip/iss-1";
const BEGIN = `${ABCD} begin --item iss-1`;
const reportOf = (clone) => clone.originGit("show", `${BRANCH}:.abcd/work/cloud-reports/iss-1.md`);

async function rootSession(options) {
  const machine = testMachine();
  const repository = await project(machine, options);
  const clone = cloudClone(repository);
  const shell = rootShell(machine);
  const variables = { FAKE_SESSION: "1", CLAUDE_PROJECT_DIR: clone.root };
  const sh = (line, input = "") => shell(line, { cwd: clone.root, env: variables, input });
  const ok = async (line, input) => {
    const ran = await sh(line, input);
    expect(ran, ran.all).toMatchObject({ exitCode: 0 });
    return ran.stdout;
  };
  return { machine, repository, clone, variables, sh, ok };
}

// Only real root can become another user.
describe.runIf(process.getuid() === 0 && inject("hasBubblewrap"))("as root", () => {
  test("setup runs twice, and an agent that follows the brief gets through as the user that it made", async () => {
    const gate = { name: "total", run: 'test "$(id -un) $(adder) $(cat "$SSL_CERT_FILE")" = "abcd 6 authority"' };
    const setup = "mkdir ~/bin && printf '#!/bin/sh\\ncat total.txt\\n' > ~/bin/adder && chmod +x ~/bin/adder";
    const config = { gates: [gate], tools: [{ name: "adder", gates: ["total"], setup }] };
    const { machine, repository, clone, variables, sh, ok } = await rootSession({ config });
    const brief = (await repository.abcd(["brief", "iss-1"])).stdout;
    const step = (verb) => new RegExp(`^ +(node \\S+ ${verb} .*)$`, "m").exec(brief)[1];
    const users = readFileSync("/etc/passwd", "utf8");

    // As on a host: origin is a proxy, whose login and certificate only root can read, and the identity is a bot's.
    const { HOME } = machine.env;
    const url = await gitProxy(machine, repository.origin, "session:word");
    clone.git("remote", "set-url", "origin", url);
    clone.write({ ".git/hooks/pre-commit": "#!/bin/sh\nid -un > .git/committed-by\n" });
    writeFiles(HOME, {
      ".gitconfig": "[user]\nname = zebra[bot]\nemail = zebra@example.com\n[credential]\nhelper = store\n",
      ".git-credentials": `${url.replace("//", "//session:word@")}\n`,
      "ca.pem": "authority",
    });
    for (const name of [".git-credentials", "ca.pem"]) chmodSync(join(HOME, name), 0o600);
    Object.assign(variables, (await testGithub()).env, { SSL_CERT_FILE: join(HOME, "ca.pem") });
    expect((await sh(`${ABCD} env-check`)).stderr).toContain("session-as-root");

    const first = await ok(hookCommand(clone.root, "SessionStart"));
    expect(first).toMatch(/push hook is on.*Installed adder.*Created the user abcd.*SSL_CERT_FILE.*belongs to abcd/s);
    expect(first).not.toContain("zebra");
    const state = "cat /etc/passwd /etc/group ~/.gitconfig .git/config .abcd/.work.local/cloud/machine.json";
    const once = await ok(state);
    expect(await ok(step("setup"))).toMatch(/adder is installed.*The user abcd exists/s);
    expect(await ok(state)).toBe(once);
    expect(await ok("id -Gn abcd; find . ! -user abcd")).toBe("abcd");

    const asUser = /`(node \S+ as-user --) <command>`/.exec(await ok(step("begin")))[1];
    // The agent's editing tools stay root.
    await ok("echo 6 > total.txt; mkdir notes; echo Mended. > notes/total.txt");
    expect((await sh(gate.run)).exitCode).toBe(1);
    await ok(`${asUser} sh -c '${gate.run}'`);
    await ok(`${ABCD} resolve iss-1 Mended.`);
    await ok(`${ABCD} checklist done criterion-1`);
    expect(await ok("stat -c %U .abcd/.work.local/checklist.json")).toBe("abcd");
    await ok(`${asUser} sh -c 'git add -A && git commit -m "Mend the total" -m "Assisted-by: Test:script"'`);
    expect(await ok(hookCommand(clone.root, "PreToolUse"), bashCall(`${asUser} git push origin HEAD:trunk`))).toContain(
      "guard-default-branch",
    );
    expect((await sh(`${asUser} sh -c 'git push origin HEAD && exit 7'`)).exitCode).toBe(7);
    await ok(step("hand-back"));
    expect(await ok(hookCommand(clone.root, "Stop"))).toBe("");

    expect(reportOf(clone)).toContain("state: handed-back");
    expect(clone.originGit("log", "--format=%ae", `trunk..${BRANCH}`)).toMatch(
      /^(\d+\+owner@users\.noreply\.github\.com\n?){2}$/,
    );
    expect(await ok("cat .git/committed-by; stat -c %U .git/refs/remotes/origin/fake/abcd-wip/iss-1")).toBe(
      "abcd\nabcd",
    );
    expect(readFileSync("/etc/passwd", "utf8")).toBe(users);
  });

  test("in a linked worktree, the gates' programs in root's home run as the user, or begin says which cannot", async () => {
    const gates = [{ name: "test", run: "cd . && cargo test && bun test" }];
    const { machine, clone, variables, sh, ok } = await rootSession({ config: { gates } });
    const { HOME } = machine.env;
    // As rustup's own: it looks for its toolchain in the home of whoever runs it, and writes to CARGO_HOME.
    const cargo = `#!/bin/sh\nmkdir -p "\${CARGO_HOME:-$HOME/.cargo}/registry" && exec "\${RUSTUP_HOME:-$HOME/.rustup}/toolchains/stable/cargo"\n`;
    writeFiles(HOME, {
      ".cargo/bin/cargo": cargo,
      ".rustup/toolchains/stable/cargo": "#!/bin/sh\nid -un\n",
      ".bun/bin/bun": "#!/bin/sh\n",
    });
    for (const path of [".cargo", ".bun", ".bun/bin/bun"]) chmodSync(join(HOME, path), 0o700);
    const [mine, other] = ["mine", "other"].map((name) => join(machine.folder, "sessions", name));
    for (const folder of [mine, other]) clone.git("worktree", "add", "--detach", folder);
    await ok(
      `chmod -R a+rwX '${clone.origin}' && git config --global safe.directory '${clone.origin}' && git config --system safe.directory '${clone.origin}'`,
    );
    const PATH = `${HOME}/.cargo/bin:${HOME}/.bun/bin:${HOME}/node:${machine.env.PATH}`;
    Object.assign(variables, {
      PATH,
      CARGO_HOME: join(HOME, ".cargo"),
      ABCD_AUTHOR: "A Person <p@example.com>",
      GIT_CONFIG_NOSYSTEM: "0",
    });
    const inMine = (line) => `cd '${mine}' && ${line}`;

    await ok(inMine(`${ABCD} setup`));
    expect((await sh(inMine(BEGIN))).stderr).toMatch(
      /bun is in root's home, and this user cannot run it.*gate-tool-missing/s,
    );
    chmodSync(join(HOME, ".bun/bin/bun"), 0o755);
    await ok(inMine(BEGIN));
    expect(await ok(inMine(`${ABCD} as-user -- sh -c '${gates[0].run}'`))).toBe("abcd");
    await ok(inMine(`echo 6 > total.txt && ${ABCD} as-user -- git commit -am Mend -m "Assisted-by: Test:script"`));
    await ok(inMine(`${ABCD} hand-back --state handed-back --did Mended.`));
    expect(reportOf(clone)).toContain("state: handed-back");
    // The runner, and its other sessions, go on as root.
    await ok(`git worktree add --detach '${other}-2' && git -C '${other}' status`);
  });

  test("setup refuses a user with sudo, or none at all, and the session still reports", async () => {
    const { clone, sh, ok } = await rootSession();
    const noUseradd = "mkdir ~/bin; printf '#!/bin/sh\\necho locked >&2; exit 1\\n' > ~/bin/useradd; chmod +x ~/bin/*";
    await ok(noUseradd);
    expect(await sh(`${ABCD} setup`)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/useradd.*locked/s) });
    await ok("rm ~/bin/useradd; /usr/sbin/useradd --groups sudo abcd");
    expect(await ok(hookCommand(clone.root, "SessionStart"))).toContain("has an administrator's rights");
    expect((await sh(BEGIN)).stderr).toContain("session-as-root");
    for (const _ of ["sent back", "handed back"]) await ok(hookCommand(clone.root, "Stop"));
    expect(reportOf(clone)).toMatch(/state: stopped.*no user to run as/s);
  });

  test("where only root can reach origin, hand-back stays root", async () => {
    const { clone, sh, ok } = await rootSession();
    chmodSync(clone.origin, 0o700);
    await ok(`${ABCD} setup`);
    expect((await sh(BEGIN)).stderr).toContain("origin-unreachable");
    await ok(`${ABCD} hand-back --state stopped --failed "No way to origin."`);
    expect(reportOf(clone)).toContain("No way to origin.");
  });
});
