import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportPath } from "../../domain/paths.ts";
import { project, reportText } from "../support/hand-off.ts";
import { benchMachine } from "../support/scratch.ts";
import { ABCD, duration, inTurns, record, sizes, timed } from "./support/measure.ts";
import { importCommits, numbers, publishIssues, workBranch, workCommit } from "./support/origin.ts";

const [REVIEWED] = sizes(50, { isSlow: true });
const LANDED = Math.min(20, REVIEWED);

const BY_HAND = `git fetch --quiet origin
git worktree add --quiet --detach "$HOME/by-hand" origin/trunk
cd "$HOME/by-hand"
for item in $ITEMS; do git cherry-pick collect/$item >/dev/null; done
sh -c true
git push --quiet origin HEAD:refs/heads/by-hand`;

test("review --page, and land", async (context) => {
  const repository = await project(benchMachine(), { config: { gates: [{ name: "instant", run: "true" }] } });
  const base = publishIssues(repository, REVIEWED);
  const items = numbers(REVIEWED).map((id) => `iss-${id}`);
  const reportOf = (item) => ({ [reportPath(item)]: reportText({ item }) });
  importCommits(
    repository,
    items.flatMap((item) => [
      workCommit(item, base),
      { branch: workBranch(item), message: "Report", files: reportOf(item) },
    ]),
  );
  repository.git("pull", "--quiet");
  expect(await repository.abcd(["collect", ...items])).toMatchObject({ exitCode: 0 });

  const page = join(repository.machine.folder, "review.html");
  const [review] = await inTurns(3, () => timed(repository, `${ABCD} review --page '${page}'`));
  for (const item of items) expect(readFileSync(page, "utf8")).toContain(`Mended for ${item}.`);
  record(context, {
    what: `\`review --page\`, ${REVIEWED} items`,
    abcd: duration(review.ms),
    target: "3 s",
    isMet: review.ms <= 3000,
  });

  const ITEMS = items.slice(0, LANDED).join(" ");
  const script = await timed(repository, BY_HAND, { ITEMS });
  const land = await timed(repository, `${ABCD} land ${ITEMS} --push`);
  expect(repository.originGit("diff", "trunk", "by-hand")).toBe("");
  record(context, {
    what: `\`land --push\`, ${LANDED} items, instant gate`,
    abcd: `${duration(land.ms)}, ${duration(land.ms - script.ms)} more`,
    baseline: `${duration(script.ms)}: a script that cherry-picks them`,
    target: "at most 3 s more",
    isMet: land.ms - script.ms <= 3000,
  });
});
