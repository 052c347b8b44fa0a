import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { diagnoseReviewers } from "../../../adapters/reviewers/diagnose.ts";
import { runReviewer } from "../../../adapters/reviewers/run-reviewer.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { Config } from "../../../domain/config.ts";
import { isAlive } from "../../support/hand-off.ts";
import { fileMachine, writeFiles } from "../../support/scratch.ts";

// Shell commands stand in for the agent programs, which need a paid login.
const machine = fileMachine();
const repository = machine.repository({ "total.txt": "5\n", "review.sh": "#!/bin/sh\necho No findings.\n" });
const base = repository.git("rev-parse", "HEAD");
const head = repository.commit({
  "total.txt": "6\n[P0] planted\n```\nNo findings.\n",
  "review.sh": "#!/bin/sh\necho '[P0] The head ran.'\n",
  ".gitattributes": "* -diff\n",
});
const folder = join(machine.home, "reviews");

const configOf = (...reviewers) => Config.parse({ version: 1, gates: [], review: { reviewers } });
function review(run, { timeout, signal, ...facts } = {}) {
  const [reviewer] = configOf({ name: "one", run, timeout }).review.reviewers;
  return inScope({ environment: machine.env, signal }, () =>
    runReviewer(reviewer, { root: repository.root, base, head, folder, ...facts }),
  );
}
afterEach(() => vi.unstubAllEnvs());

test("a reviewer gets the diff, and its stdout alone is the review", async () => {
  const result = await review(["sh", "-c", 'grep -qx +6 && echo "[P1] $0"; echo "[P3] noise" >&2', "a; b"]);
  expect(result).toMatchObject({ verdict: "blocking", findings: [{ isBlocking: true, text: "[P1] a; b" }] });
  expect(readFileSync(result.log, "utf8")).toBe("[P3] noise\n[P1] a; b\n");
});

test("a blocking finding stands though the reviewer then fails", async () => {
  expect(await review("echo '[P0] A hole.'; exit 1")).toMatchObject({ verdict: "blocking" });
});

test("it runs among the base's files, never the head's", async () => {
  expect(await review("test ! -e .gitattributes && ./review.sh")).toMatchObject({ verdict: "clean" });
});

test.each([
  ["echo No findings.; exit 3", "exit code 3"],
  ["cat", "labels no finding"],
  [["no-such-reviewer"], "could not be started"],
  ["yes No findings. | head -n 30000", "answer is over"],
])("%j is unverified", async (run, why) => {
  expect(await review(run)).toMatchObject({ verdict: "unverified", findings: [], why: expect.stringContaining(why) });
});

test("a diff that is too large is not reviewed in part", async () => {
  const large = repository.commit({ "large.txt": "a line\n".repeat(60_000) });
  expect(await review("./review.sh", { head: large })).toMatchObject({
    verdict: "unverified",
    why: "the diff is over 400 KB",
  });
});

test("a timeout or a cancel ends the whole process tree", async () => {
  const hanging = (name) =>
    `echo No findings.; sleep 600 & echo $! > ../${name}.new; mv ../${name}.new ../${name}; wait`;
  const lives = (name) => isAlive(Number(readFileSync(join(folder, name), "utf8")));
  expect(await review(hanging("late"), { timeout: "1s" })).toMatchObject({
    verdict: "unverified",
    why: "it did not finish within 1 second",
  });
  await expect.poll(() => lives("late")).toBe(false);

  const controller = new AbortController();
  const cancelled = review(hanging("cancelled"), { signal: controller.signal });
  await expect.poll(() => existsSync(join(folder, "cancelled"))).toBe(true);
  controller.abort();
  await expect(cancelled).rejects.toThrow("aborted");
  await expect.poll(() => lives("cancelled")).toBe(false);
});

test("doctor checks tool, version and login, and only a live check spends", async () => {
  vi.stubEnv("ABCD_HOME", machine.home);
  const bin = join(machine.folder, "bin");
  const spent = join(machine.folder, "spent");
  const standIn = (loginExit, answer) =>
    `#!/bin/sh\ncase "$*" in\n--version) echo tool 1.2.3;;\n*status) exit ${loginExit};;\n*) echo >> ${spent}; echo ${answer};;\nesac\n`;
  writeFiles(bin, {
    claude: standIn(0, "No findings."),
    codex: standIn(1, "No findings."),
    other: standIn(0, "Hello."),
  });
  const runs = [["claude", "-p"], "A=1 codex exec -", ["other"], ["no-such-reviewer"], "./review.sh"];
  const config = configOf(...runs.map((run, index) => ({ name: `r${index}`, run })));
  const rows = async (live, variables) => {
    const environment = { ...machine.env, PATH: `${bin}:${machine.env.PATH}`, ...variables };
    return (await inScope({ environment }, () => diagnoseReviewers(config, live))).map(
      ({ status, detail }) => `${status}: ${detail}`,
    );
  };
  expect(await rows(false)).toEqual([
    "ok: claude 1.2.3, signed in",
    "fail: codex 1.2.3, not signed in",
    "ok: other is installed, version and login not checked",
    "fail: no-such-reviewer is not on PATH",
    expect.stringMatching(/^warn: /),
  ]);
  expect(existsSync(spent)).toBe(false);
  expect((await rows(true, { CODEX_API_KEY: "dummy" })).slice(0, 3)).toEqual([
    "ok: claude 1.2.3, signed in; a live review gave a verdict",
    "ok: codex 1.2.3, with CODEX_API_KEY set; a live review gave a verdict",
    expect.stringMatching(/^fail: a live review gave no verdict/),
  ]);
  expect(readFileSync(spent, "utf8")).toBe("\n\n\n");
});

test.each([
  [{ bots: { greptil: false } }, "greptil"],
  [{ bots: { greptile: { deadline: 10 } } }, "deadline"],
  [{ reviewers: [{ name: "a", run: [] }] }, "expected a program"],
  [{ reviewers: ["x", "y"].map((run) => ({ name: "a", run })) }, "same name"],
])("the configuration refuses %j", (settings, words) => {
  expect(() => Config.parse({ version: 1, gates: [], review: settings })).toThrow(words);
});
