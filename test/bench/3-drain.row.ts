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
  const small = await project(benchMachine(), { files: drainRule() });
  publishIssues(small, 4, fieldsOf);
  const base = publishIssues(repository, count, fieldsOf);
  repository.git("fetch", "--quiet");
  repository.write({ ".git/blobs": `${repository.git("ls-tree", "-r", "--object-only", base, ISSUES)}\n` });

  const first = await timed(repository, `${ABCD} drain --dry-run`);
  const [read, dryRun, floor] = await inTurns(
    count > 10_000 ? 3 : 9,
    () => timed(repository, "node -e 0; git cat-file --batch <.git/blobs"),
    () => timed(repository, `${ABCD} drain --dry-run`),
    () => timed(small, `${ABCD} drain --dry-run`),
  );
  expect(read.stdout.match(/^[0-9a-f]+ blob \d+$/gm)).toHaveLength(count);
  expect(dryRun.stdout.match(/^ {2}iss-\d+ /gm)).toHaveLength(count);
  expect(dryRun.stdout.match(/^ {2}iss-\d+ +eligible/gm)).toHaveLength(count / 4);
  expect(dryRun.stdout).toBe(first.stdout);
  record(context, {
    what: `\`drain --dry-run\`, ${number(count)} records`,
    ...atMostTimes(3, dryRun, read, "`node -e 0` and one `git cat-file --batch`"),
  });

  repository.git("merge", "--quiet", "--ff-only", base);
  const [path] = repository.git("ls-files", `${ISSUES}/open/iss-4-*`).split("\n");
  repository.publish({ [path]: `${repository.git("show", `HEAD:${path}`)}\nOne more line.\n` });
  const changed = await timed(repository, `${ABCD} drain --dry-run`);
  const others = {
    "The same, the first time": first,
    "The same, after a commit that changes one record": changed,
    "Its floor: the same with 4 records": floor,
  };
  for (const [what, { ms }] of Object.entries(others))
    record(context, { what, abcd: `${duration(ms)}, ${number(ms / read.ms, 1)} times` });
});
