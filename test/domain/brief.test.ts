import { expect, test } from "vitest";
import { renderBrief } from "../../domain/brief.ts";
import { Config } from "../../domain/config.ts";

test("the task comes before the procedure, which names the repository's guides and asks for a test", () => {
  const config = Config.parse({ version: 1, gates: [{ name: "test", run: "make test" }] });
  const facts = {
    item: "iss-1",
    title: "The total is off",
    source: { path: "record.md" },
    note: "Mind the cents.",
    config,
  };
  expect(
    renderBrief({ ...facts, connector: "here", branch: "abcd-wip/iss-1", attempt: "a", reservation: "r" }, "GUIDE.md"),
  ).toMatch(
    /The total is off.*Mind the cents.* begin .*AGENTS\.md.*GUIDE\.md.*CONTRIBUTING\.md.*fails without your change\. Never weaken.*make test.* hand-back /s,
  );
});
