import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa, execaSync } from "execa";
import { afterAll, inject, onTestFinished } from "vitest";
import { projectRoot } from "./tools.ts";

export const cliPath = join(projectRoot, "dist/abcd.js");
export const PERSON = { name: "Test Person", email: "person@example.com" };

/** abcd refuses root in places, so under root every program runs in a user namespace, as an ordinary user. */
export const asOrdinaryUser = process.getuid() === 0 ? ["unshare", "--map-user=1000", "--map-group=1000"] : [];

/** A scratch repository need not be small or outlive a power cut, and git's work for both is much of a test's time. */
const QUICK_GIT = "[core]\ncompression = 0\nfsync = none\n[maintenance]\nauto = false\n[receive]\nautogc = false\n";

export function scratchFolder() {
  return realpathSync(mkdtempSync(join(tmpdir(), "abcd-test-")));
}

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode: String(content.slice(0, 2)) === "#!" ? 0o755 : 0o644 });
  }
}

/** One person's computer: a scratch HOME, a scratch abcd home, a git identity, and none of this machine's variables. */
export class Machine {
  constructor(gitSettings = "") {
    this.folder = scratchFolder();
    this.home = join(this.folder, "home", ".abcd.noindex");
    writeFiles(this.folder, {
      "home/.gitconfig": `${gitSettings}[user]\nname = ${PERSON.name}\nemail = ${PERSON.email}\n`,
    });
    this.env = {
      PATH: [...inject("toolFolders"), dirname(process.execPath), "/usr/bin", "/bin"].join(":"),
      HOME: join(this.folder, "home"),
      ABCD_HOME: this.home,
      GIT_CONFIG_NOSYSTEM: "1",
      ...inject("toolVariables"),
    };
    this.count = 0;
    this.beforeDisposal = [];
  }

  /** Runs a program to its end. Never throws on an exit code. */
  run(command, options = {}) {
    const [program, ...args] = [...(options.keepRoot ? [] : asOrdinaryUser), ...command];
    const env = { ...this.env, ...options.env };
    return execa(program, args, {
      cwd: this.folder,
      reject: false,
      all: true,
      input: "",
      ...options,
      env,
      extendEnv: false,
    });
  }

  /** Runs the built CLI. With `--json`, the result has the parsed `json`. */
  async abcd(args, options = {}) {
    const result = await this.run([process.execPath, cliPath, ...args], options);
    return Object.assign(result, { json: args.includes("--json") ? JSON.parse(result.stdout) : undefined });
  }

  git(cwd, ...args) {
    return execaSync("git", args, { cwd, env: this.env, extendEnv: false }).stdout;
  }

  /** A new checkout with a bare origin, whose default branch is deliberately not `main`. */
  repository(files = { "README.md": "A project.\n" }) {
    const origin = join(this.folder, `origin-${++this.count}.git`);
    this.git(this.folder, "init", "--bare", "--initial-branch=trunk", origin);
    const repository = this.clone(origin);
    repository.git("symbolic-ref", "HEAD", "refs/heads/trunk");
    repository.publish(files);
    return repository;
  }

  clone(origin) {
    const root = join(this.folder, `my checkout ${++this.count}`);
    this.git(this.folder, "clone", origin, root);
    return new Repository(this, root, origin);
  }

  async dispose() {
    for (const step of this.beforeDisposal) await step();
    if (["worker.json", "server.json", "watchdog.json"].some((name) => existsSync(join(this.home, name))))
      await this.abcd(["server", "stop"]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export class Repository {
  constructor(machine, root, origin) {
    Object.assign(this, { machine, root, origin });
  }

  abcd(args, options = {}) {
    return this.machine.abcd(args, { cwd: this.root, ...options });
  }

  git(...args) {
    return this.machine.git(this.root, ...args);
  }

  originGit(...args) {
    return this.machine.git(this.origin, ...args);
  }

  write(files) {
    writeFiles(this.root, files);
  }

  /** Writes the files, commits everything, and gives the commit's id. */
  commit(files = {}, message = "Change files\n\nAssisted-by: None") {
    this.write(files);
    this.git("add", "-A");
    this.git("commit", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }

  publish(files = {}) {
    const commit = this.commit(files);
    this.git("push", "-u", "origin", "HEAD");
    return commit;
  }
}

/** A machine, and so one server and one worker, for all the tests of a file. */
export function fileMachine() {
  const machine = new Machine(QUICK_GIT);
  afterAll(() => machine.dispose());
  return machine;
}

/** A machine that lasts for the running test. */
export function testMachine(gitSettings = QUICK_GIT) {
  const machine = new Machine(gitSettings);
  onTestFinished(() => machine.dispose());
  return machine;
}

/** The same with git's own defaults, for a benchmark. */
export function benchMachine() {
  return testMachine("");
}
