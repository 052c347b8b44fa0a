import { join } from "node:path";
import { expect, test } from "vitest";
import { checkWorkCommits } from "../activities/hand-off/collect-rules.ts";
import { logTail } from "../adapters/system/files.ts";
import { runLogged } from "../adapters/system/run-logged.ts";
import { requireScannable, requireWithinLimits } from "../domain/collect.ts";
import { reportPath } from "../domain/paths.ts";
import { parseReport } from "../domain/report.ts";
import { reportText } from "./support/hand-off.ts";
import { testMachine } from "./support/scratch.ts";

const MIB = 1024 ** 2;
const commit = (paths) => ({ id: "a".repeat(40), parents: ["b".repeat(40)], paths });
const branch = (commits, files) => [
  ...Array(commits).fill(commit(Array(files).fill("a"))),
  commit([reportPath("iss-1")]),
];

test("a branch may have 1,000 commits, 100,000 changes and 500 MiB, and no more", () => {
  expect(() => requireWithinLimits(branch(999, 1), "iss-1")).not.toThrow();
  expect(() => requireWithinLimits(branch(1000, 1), "iss-1")).toThrow("more than 1000 commits");
  expect(() => requireWithinLimits(branch(2, 50_000), "iss-1")).not.toThrow();
  expect(() => requireWithinLimits(branch(2, 50_001), "iss-1")).toThrow("more than 100000 changes to files");
  expect(() => requireScannable([499 * MIB, MIB], "iss-1")).not.toThrow();
  expect(() => requireScannable([499 * MIB, MIB, 1], "iss-1")).toThrow("more than 500 MiB");
});

test("collect refuses work that is too large by its sizes, before it scans any", async () => {
  const repository = testMachine().repository();
  const base = repository.git("rev-parse", "HEAD");
  const add = `head -c ${501 * MIB} /dev/zero | git -c core.compression=1 hash-object -w --stdin`;
  const { stdout: blob } = await repository.machine.run(["sh", "-c", add], { cwd: repository.root });
  repository.git("update-index", "--add", "--cacheinfo", `100644,${blob},dump.bin`);
  repository.git("commit", "--quiet", "-m", "Add a dump");
  repository.write({ [reportPath("iss-1")]: reportText() });
  repository.git("add", reportPath("iss-1"));
  repository.git("commit", "--quiet", "-m", "Report");
  const work = { item: "iss-1", base, earlierBases: [], config: {}, tip: repository.git("rev-parse", "HEAD") };
  await expect(checkWorkCommits(repository.root, work)).rejects.toMatchObject({ reason: { code: "work-too-large" } });
});

test("a report may have 65,536 bytes, and no more", () => {
  expect(parseReport(reportText().padEnd(65_536)).summary).toBe("Mended the total.");
  expect(parseReport(reportText().padEnd(65_537))).toEqual({ problem: "it is over 65536 bytes" });
});

test("a gate that prints without end is stopped, and only the end of its log is read", async () => {
  const { folder } = testMachine();
  // A hole in the file counts as output, and costs no disk.
  const script = `fs.ftruncateSync(1, ${1024 * MIB - 20}); setInterval(() => console.log("\\nstill going"), 10)`;
  const place = { clone: folder, env: {}, wrapper: [], processFile: join(folder, "process.json") };
  const log = join(folder, "gate.log");
  const { failure } = await runLogged({ run: [process.execPath, "-e", script], timeout: 120_000 }, place, log);
  expect(failure).toBe("was stopped for printing over 1 GiB");
  expect(await logTail(log)).toMatch(/^.{0,8192}still going$/s);
});
