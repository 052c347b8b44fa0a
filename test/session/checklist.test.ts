import { expect, test } from "vitest";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { inScope } from "../../adapters/system/scope.ts";
import { changeChecklist, readChecklist } from "../../adapters/working-copy/checklist.ts";
import { writeSessionState } from "../../adapters/working-copy/session-state.ts";
import { startChecklist } from "../../session/checklist.ts";
import { testGithub } from "../support/github.ts";
import { githubToken } from "../support/leaks.ts";
import { CRITERIA, intent, issue, spec } from "../support/records.ts";
import { testMachine } from "../support/scratch.ts";

function beginIn(repository) {
  const { root, machine } = repository;
  const base = repository.git("rev-parse", "HEAD");
  return (item, attempt = "a1") =>
    inScope({ environment: machine.env }, async () => {
      const session = { item, attempt, connector: "c", branch: "b", settingsAt: base };
      await writeSessionState(root, session);
      const notes = await startChecklist(await openCheckout(root), { base }, session);
      return [...(await readChecklist(root)).checklist.items.map(({ state, title }) => `${state} ${title}`), ...notes];
    });
}

test("it starts from the criteria or the remedy, is kept on a second begin, and starts afresh in a new attempt", async () => {
  const body = `${CRITERIA}- ${"word ".repeat(39)}${githubToken()}\n- [ ] ${"long ".repeat(60)}\n`;
  const repository = testMachine().repository({
    ...intent(1, { body }),
    ...spec(9),
    ...issue(2),
    ...issue(3, { remedy: undefined }),
  });
  const begin = beginIn(repository);
  expect(await begin("itd-1")).toEqual([
    "working Given a table, then `export` writes it.",
    "working Criterion 2 of itd-1: read it there",
    expect.stringMatching(/^working (long ){39}long…$/),
  ]);
  expect(await begin("iss-3")).toEqual(["working Do what iss-3 asks"]);
  expect(await begin("iss-2")).toEqual(["working Start the loop at zero"]);
  await changeChecklist(repository.root, (entries) => entries.map((each) => ({ ...each, state: "done" })));
  expect(await begin("iss-2")).toEqual(["done Start the loop at zero"]);
  expect(await begin("iss-2", "a2")).toEqual(["working Start the loop at zero"]);
});

test("a GitHub issue gives only a maintainer's criteria, and one that cannot be read stops nothing", async () => {
  const [github, repository] = [await testGithub(), testMachine().repository()];
  github.adopt(repository);
  const begin = beginIn(repository);
  const ours = await github.owner.issue("Export", CRITERIA);
  const theirs = await github.stranger.issue("Export", CRITERIA);
  await github.collaborator.comment(theirs, "## Remedy\n\nQuote\nthe commas.");
  expect(await begin(`gh-${ours}`)).toEqual(["working Given a table, then `export` writes it."]);
  expect(await begin(`gh-${theirs}`)).toEqual(["working Quote the commas."]);
  expect(await begin("gh-99")).toEqual(["working Do what gh-99 asks", expect.stringContaining("lacks the item's")]);
});
