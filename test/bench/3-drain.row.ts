import { expect, test } from "vitest";
import { project } from "../support/hand-off.ts";
import { drainRule, ISSUES } from "../support/records.ts";
import { benchMachine } from "../support/scratch.ts";
import { ABCD, atMostTimes, duration, inTurns, number, record, sizes, timed } from "./support/measure.ts";
import { publishIssues } from "./support/origin.ts";

const BODY = "The total is off by one.\n\nThe loop starts at the second row, so the first is never added.\n".repeat(6);

/** A backlog in which a quarter is eligible, and the rest is left by three different rules. */
function fieldsOf(id) {
  const kinds = [{}, { severity: '"major"' }, { remedy: undefined }, { blocked_by: `[iss-${id - 1}]` }];
  return { body: BODY, ...kinds[id % 4] };
}

test.for(sizes(10_000, { isSlow: true }))("drain --dry-run, %i records", async (count, context) => {
  // With its set-up complete, so that the brief of each eligible issue is scanned.
  const repository = await project(benchMachine(), { files: drainRule() });
  const base = publishIssues(repository, count, fieldsOf);
  repository.git("fetch", "--quiet");
  repository.write({ ".git/blobs": `${repository.git("ls-tree", "-r", "--object-only", base, ISSUES)}\n` });

  const first = await timed(repository, `${ABCD} drain --dry-run`);
  const [read, dryRun] = await inTurns(
    count > 10_000 ? 1 : 5,
    () => timed(repository, "node -e 0; git cat-file --batch <.git/blobs"),
    () => timed(repository, `${ABCD} drain --dry-run`),
  );
  expect(read.stdout.match(/^[0-9a-f]+ blob \d+$/gm)).toHaveLength(count);
  expect(dryRun.stdout.match(/^ {2}iss-\d+ /gm)).toHaveLength(count);
  expect(dryRun.stdout.match(/^ {2}iss-\d+ +eligible/gm)).toHaveLength(count / 4);
  expect(dryRun.stdout).toBe(first.stdout);
  record(context, {
    what: `\`drain --dry-run\`, ${number(count)} records`,
    ...atMostTimes(3, dryRun, read, "`node -e 0` and one `git cat-file --batch`"),
  });
  record(context, {
    what: "The same, the first time",
    abcd: `${duration(first.ms)}, ${number(first.ms / read.ms, 1)} times`,
  });
});
