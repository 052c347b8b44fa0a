import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { execaSync } from "execa";
import { Github, HOST, REPO } from "../support/github.ts";
import { ASSISTED, beginArguments, isAlive, issuePath, issueText, project, reportText } from "../support/hand-off.ts";
import { drainRule } from "../support/records.ts";
import { cliPath, Machine, writeFiles } from "../support/scratch.ts";
import { takePulls } from "../support/ship.ts";

/**
 * One person's machine, to which faults happen, and all that is outside it: origin, GitHub, and a host whose sessions
 * the suite plays. The outside has its own disk and its own way to origin, so no fault on the machine reaches it.
 */
export class World {
  /** `{ item, attempt, branch, commit }` for each session that has handed back. */
  handedBack = [];
  /** The commits that others have made on the default branch. */
  othersOnTrunk = [];
  /** How many times the person has cloned. */
  clones = 0;
  #folderName = "checkout";
  #played = new Set();
  #sockets = new Set();

  static async start(plan, story, hasOwnDisk) {
    const world = new World();
    await world.#start(plan, story, hasOwnDisk);
    return world;
  }

  async #start({ onGithub }, story, hasOwnDisk) {
    Object.assign(this, { story, hasOwnDisk, outside: new Machine(), machine: new Machine() });
    this.items = story.items ?? ["iss-1"];
    this.passes = join(this.outside.folder, "passes");
    const note = story.notesPasses
      ? ` && ! ls bars-work-iss-3.txt work-iss-3.txt && git rev-parse 'HEAD^{tree}' >>'${this.passes}'`
      : "";
    writeFileSync(this.passes, "");
    const config = { gates: [{ name: "work", run: `! ls broken-*${note}` }], poll: "500ms", ...story.config };
    if (onGithub) {
      this.github = await Github.start();
      config.trackingIssue = await this.github.owner.issue("Session reports");
      if (!story.items) this.items = [`gh-${await this.github.owner.issue("The total is wrong")}`];
      for (const method of ["GET", "POST", "PATCH"])
        this.github.route(method, /./, (_, forward) => this.forgeAnswer ?? forward());
      takePulls(this.github, () => this.forgeAnswer);
    }
    const records = ["iss-1", "iss-2"].map((id) => [issuePath(id), issueText(id, { remedy: "Mend it" })]);
    this.elsewhere = await project(this.outside, {
      config,
      scripts: story.scripts,
      files: { ...drainRule(), ...Object.fromEntries(records), ...story.files },
    });
    this.elsewhere.originGit("config", "core.logAllRefUpdates", "always");
    this.notes = join(this.outside.folder, "notes.git");
    this.outside.git(this.outside.folder, "init", "--bare", this.notes);
    this.url = onGithub ? `http://${HOST}/${REPO}.git` : this.elsewhere.origin;
    this.blackHole = createServer((socket) => this.#swallow(socket)).listen(0, "127.0.0.1");
    await once(this.blackHole, "listening");
    this.bystander = spawn("tail", ["-f", "/dev/null"]);
    this.#furnishMachine();
  }

  #furnishMachine() {
    const { machine, outside } = this;
    const identity = readFileSync(join(machine.env.HOME, ".gitconfig"), "utf8");
    if (this.hasOwnDisk) execaSync("mount", ["-t", "tmpfs", "-o", "size=96m", "abcd-faults", machine.folder]);
    this.traps = join(outside.folder, "traps");
    this.diversion = join(outside.folder, "diversion");
    mkdirSync(this.traps);
    const toOrigin = this.github ? `[url "${this.elsewhere.origin}"]\ninsteadOf = ${this.url}\n` : "";
    writeFiles(machine.env.HOME, { ".gitconfig": `[include]\npath = ${this.diversion}\n${identity}${toOrigin}` });
    Object.assign(machine.env, this.github?.env, {
      ABCD_FAULT_TRAPS: this.traps,
      ABCD_FAULT_LEASE_MS: String(this.story.leaseMs ?? ""),
      NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, "traps.cjs"))}`,
    });
    this.cloneAgain();
  }

  /** The person clones on a day when origin answers and the disk has room. */
  cloneAgain() {
    this.clones++;
    const clone = this.outside.clone(this.elsewhere.origin);
    clone.git("remote", "set-url", "origin", this.url);
    clone.write({ ".abcd/.work.local/settings.json": JSON.stringify({ notify: "cat" }) });
    this.unpushed = clone.commit({ "unpushed.txt": "Mine.\n" });
    // What was only in the checkout that the person deleted is no loss of abcd's.
    this.ownFix = undefined;
    const root = join(this.machine.folder, this.#folderName);
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    rmSync(join(this.machine.folder, "filler"), { force: true });
    execaSync("cp", ["-a", clone.root, `${root}.new`]);
    execaSync("mv", ["-T", `${root}.new`, root]);
    this.#useCheckout(root);
  }

  #useCheckout(root) {
    this.checkout = { root, git: (...args) => this.machine.git(root, ...args) };
  }

  moveCheckout() {
    this.#folderName = "moved checkout";
    const root = join(this.machine.folder, this.#folderName);
    renameSync(this.checkout.root, root);
    this.#useCheckout(root);
    this.hasMoved = true;
  }

  /** The person adds a commit to an item's landing branch. */
  commitOwnFix(item) {
    const { git, root } = this.checkout;
    this.ownFix = "own-fix.txt";
    git("switch", `collect/${item}`);
    writeFiles(root, { [this.ownFix]: "Mine.\n" });
    git("add", this.ownFix);
    git("commit", "-m", "A fix of my own");
    git("switch", "trunk");
  }

  armedTraps() {
    return readdirSync(this.traps).filter((name) => name.startsWith("armed."));
  }

  renewals() {
    return existsSync(`${this.traps}.renewals`) ? readFileSync(`${this.traps}.renewals`).length : 0;
  }

  /** Runs a verb, which a fault may kill. Its JSON is undefined if it did not get as far as printing it. */
  async abcd(...args) {
    this.runningVerb = this.machine.run([process.execPath, cliPath, ...args, "--json"], { cwd: this.checkout.root });
    const { stdout, stderr, exitCode, signal } = await this.runningVerb;
    return { exitCode, signal, stderr, json: exitCode !== undefined && stdout ? JSON.parse(stdout) : undefined };
  }

  /** `{ item, attempt }` for each time that the host was asked for a session. */
  launches() {
    return this.elsewhere.briefs().flatMap((brief) => {
      const args = brief.includes("hand-back") ? beginArguments(brief) : [];
      const given = (flag) => args[args.indexOf(flag) + 1];
      return args.length > 0 ? [{ item: given("--item"), attempt: given("--attempt") }] : [];
    });
  }

  /** Plays each new session to its end. */
  playSessions() {
    if (this.story.isSessionDone && !this.story.isSessionDone(this)) return;
    for (const { item, attempt } of this.launches()) {
      if (this.#played.has(attempt) || this.story.isSilent) continue;
      this.#played.add(attempt);
      this.handBack(item, attempt, this.story.breaksFirst && this.#played.size === 1);
    }
  }

  handBack(item, attempt, isBroken) {
    const branch = `fake/abcd-wip/${item}`;
    const work = { [`${isBroken ? "broken" : "work"}-${item}.txt`]: `${attempt}\n` };
    const commit = this.push(branch, work, [`broken-${item}.txt`], `The work of ${item}`);
    if (!this.story.writesNoReport)
      this.push(branch, { [`.abcd/work/cloud-reports/${item}.md`]: reportText({ item, attempt }) });
    this.handedBack.push({ item, attempt, branch, commit });
  }

  /** Commits on a branch of origin from elsewhere, and gives the commit. */
  push(branch, files, removed = [], subject = "Change files") {
    const { elsewhere } = this;
    elsewhere.git("fetch", "--prune");
    const isThere = elsewhere.git("branch", "-r", "--list", `origin/${branch}`);
    elsewhere.git("switch", "--detach", `origin/${isThere ? branch : "trunk"}`);
    for (const path of removed) rmSync(join(elsewhere.root, path), { force: true });
    const commit = elsewhere.commit(files, subject + ASSISTED);
    elsewhere.git("push", "origin", `HEAD:refs/heads/${branch}`);
    if (branch === "trunk") this.othersOnTrunk.push(commit);
    return commit;
  }

  divertOrigin(how) {
    this.originDoes = how;
    const sink = `git://127.0.0.1:${this.blackHole.address().port}/x`;
    writeFileSync(`${this.diversion}.new`, `[url "${sink}"]\ninsteadOf = ${this.url}\ninsteadOf = ${this.notes}\n`);
    renameSync(`${this.diversion}.new`, this.diversion);
    return () => rmSync(this.diversion, { force: true });
  }

  #swallow(socket) {
    this.#sockets.add(socket.on("error", () => {}));
    if (this.originDoes === "refuse") socket.destroy();
    // Longer than abcd's own calls wait. A push through the person's hooks waits until the network gives up.
    else socket.setTimeout(150_000, () => socket.destroy());
  }

  pidOf(name) {
    const file = join(this.machine.home, `${name}.json`);
    const known = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
    return known.pid ?? known.process?.pid;
  }

  kill(name) {
    const pid = this.pidOf(name);
    if (this.processes().some((each) => each.pid === pid)) process.kill(pid, "SIGKILL");
  }

  /** For a fault that writes, when another has filled the disk. Says whether there was room. */
  ifRoom(write) {
    try {
      write();
      return true;
    } catch (error) {
      if (error.code !== "ENOSPC") throw error;
      return false;
    }
  }

  /** Every process that this machine has started. All of them have its scratch folder in their environment. */
  processes() {
    const read = (pid, name) => {
      try {
        return readFileSync(`/proc/${pid}/${name}`, "utf8").replaceAll("\0", " ");
      } catch {
        return "";
      }
    };
    return readdirSync("/proc")
      .filter((pid) => /^\d+$/.test(pid) && read(pid, "environ").includes(this.machine.folder) && isAlive(Number(pid)))
      .map((pid) => ({ pid: Number(pid), command: read(pid, "cmdline") }));
  }

  async dispose() {
    for (const { pid } of this.processes()) execaSync("kill", ["-9", String(pid)], { reject: false });
    this.bystander.kill();
    for (const socket of this.#sockets) socket.destroy();
    this.blackHole.close();
    await this.github?.dispose();
    if (this.hasOwnDisk) execaSync("umount", ["--lazy", this.machine.folder]);
    for (const { folder } of [this.machine, this.outside])
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
