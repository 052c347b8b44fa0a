import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCommits } from "../../../adapters/git/commits.ts";
import { scanCommits } from "../../../adapters/scan/commits.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { BUNDLE_PATH } from "../../../domain/paths.ts";
import { embargoOf } from "../../../domain/scan/embargo.ts";
import {
  ADVISORY,
  address,
  embargoState,
  footer,
  ghsa,
  githubToken,
  homeOf,
  noise,
  privateKey,
  sessionLink,
} from "../../support/leaks.ts";
import { testMachine } from "../../support/scratch.ts";
import { projectRoot } from "../../support/tools.ts";

const embargo = embargoOf([{ path: "worktrees/abc/embargo", state: embargoState() }]);
const places = (findings) => findings.map(({ level, rule, file, line }) => `${level} ${rule} ${file}:${line}`);

function setUp(files) {
  const machine = testMachine();
  const repository = machine.repository(files);
  const scan = ({ HOME = machine.env.HOME, revisions = ["origin/trunk..HEAD"], ...options } = {}) =>
    inScope({ environment: { ...machine.env, HOME } }, async () => {
      const commits = await readCommits(repository.root, revisions);
      return scanCommits(repository.root, commits, { tip: repository.git("rev-parse", "HEAD"), allow: [], ...options });
    });
  return { machine, repository, scan };
}

test("a finding names the line at the tip, or the commit where the line is gone", async () => {
  const { repository, scan } = setUp();
  const filler = "Some line that stays.\n".repeat(9);
  const first = repository.commit({
    "kept.txt": `${githubToken("a")}\n${filler}`,
    "gone.txt": `one\n${githubToken("b")}\n`,
  });
  repository.commit({ "kept.txt": `one\ntwo\n${githubToken("a")}\n${filler}`, "gone.txt": "one\n" });
  repository.git("mv", "kept.txt", "moved é.txt");
  repository.commit();
  const findings = await scan();
  expect(findings.map(({ file, line, commit }) => [file, line, commit])).toEqual([
    ["gone.txt", 2, first],
    ["moved é.txt", 3, undefined],
  ]);
});

test("what was there before passes when its file is edited or moved, and a new key in its place does not", async () => {
  const { repository, scan } = setUp({
    "old.txt": `${githubToken()}\n`,
    "moved.txt": githubToken("m"),
    "key.pem": privateKey(),
  });
  repository.git("mv", "moved.txt", "there.txt");
  repository.commit({ "old.txt": `new line\n${githubToken()}\n` });
  expect(await scan()).toEqual([]);
  repository.commit({ "key.pem": privateKey("RSA ", `MII${noise(253, "new")}`) });
  expect(places(await scan())).toEqual(["high private-key key.pem:1"]);
});

test("neither attributes nor an encoding hide a secret", async () => {
  const { repository, scan } = setUp({ ".gitattributes": "*.a binary\n*.b -diff\n" });
  repository.commit({
    "f.a": githubToken(),
    "f.b": githubToken(),
    "f.bin": `\0\0${githubToken()}\0 ${address("ada")}`,
    "f.txt": Buffer.from(`\ufeffone\r\n${githubToken()}`, "utf16le"),
  });
  repository.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},submodule`);
  repository.git("commit", "-m", "Add a submodule");
  expect(places(await scan())).toEqual(["f.a:1", "f.b:1", "f.bin:1", "f.txt:2"].map((at) => `high github-token ${at}`));
});

test("a merge counts only what it adds itself", async () => {
  const { repository, scan } = setUp({ "both.txt": "1\n2\n3\n4\n5\n" });
  repository.git("switch", "-c", "side");
  repository.commit({ "side.txt": githubToken("s"), "both.txt": `${githubToken("s")}\n2\n3\n4\n5\n` });
  repository.git("switch", "trunk");
  repository.commit({ "both.txt": "1\n2\n3\n4\nfive\n" });
  repository.git("merge", "--no-commit", "side");
  repository.commit({ "own.txt": githubToken("m") });
  const revisions = ["--first-parent", "origin/trunk..HEAD"];
  expect(places(await scan({ revisions }))).toEqual(["high github-token own.txt:1"]);
});

test("in files only this machine's home and the store's entries block, and a message is public text", async () => {
  const { machine, repository, scan } = setUp();
  const ordinary = [`WORKDIR ${homeOf("node")}/app`, ghsa("wwww-2222-3333"), footer, sessionLink()].join("\n");
  repository.commit({ ordinary, private: `${machine.env.HOME}/x\n${ADVISORY.cve_id}` }, `Subject\n\n${ordinary}`);
  const findings = await scan({ embargo });
  expect(places(findings)).toEqual([
    "medium session-link ordinary:4",
    "high home-path private:1",
    "high embargo private:2",
    "high home-path commit message:3",
    "high embargo commit message:4",
    "high tool-footer commit message:5",
    "high session-link commit message:6",
  ]);
  expect(findings.filter(({ fingerprint }) => fingerprint)).toEqual([]);
  expect(places(await scan({ HOME: homeOf("node") }))).not.toContain("high home-path ordinary:1");
});

test("a private file name blocks, and is not repeated", async () => {
  const { repository, scan } = setUp();
  repository.commit({ [`notes/${ADVISORY.ghsa_id}.md`]: "" });
  expect(places(await scan({ embargo }))).toEqual(["high embargo notes/[removed: embargo].md:1"]);
});

test("a fingerprint admits its own fixture, and neither another secret nor a message", async () => {
  const { repository, scan } = setUp();
  repository.commit({ "fixture.txt": `TOKEN=${githubToken()}` });
  const allow = (await scan()).map(({ fingerprint }) => fingerprint);
  expect(allow).toEqual([expect.stringMatching(/^[0-9a-f]{20}$/)]);
  expect(await scan({ allow })).toEqual([]);
  repository.commit({ "other.txt": githubToken("other") }, githubToken());
  expect(places(await scan({ allow }))).toEqual([
    "high github-token other.txt:1",
    "high github-token commit message:1",
  ]);
});

test("known addresses pass, and a lock file skips the heuristics but not the secrets", async () => {
  const { repository, scan } = setUp();
  const text = `${address("known")}\n${address("known")}\n${address("other")}\n`;
  repository.commit({ AUTHORS: text, "web/yarn.lock": `${text}${githubToken()}` });
  const asked = [];
  const isKnownAddress = async (found) => asked.push(found) && found === address("known");
  expect(places(await scan({ isKnownAddress }))).toEqual([
    "medium email AUTHORS:3",
    "high github-token web/yarn.lock:4",
  ]);
  expect(asked).toEqual([address("known"), address("other")]);
});

test("abcd's own bundle and lock file can be committed", async () => {
  const { repository, scan } = setUp();
  const own = (path) => readFileSync(join(projectRoot, path));
  repository.commit({ [BUNDLE_PATH]: own("dist/cloud/abcd.mjs"), "package-lock.json": own("package-lock.json") });
  expect(await scan({ embargo })).toEqual([]);
});
