import { expect, test } from "vitest";
import { BODY_MAX_CHARACTERS } from "../../../domain/post/post.ts";
import { pullBody, pullTitle } from "../../../domain/ship/pull-text.ts";

const facts = { item: "iss-1", head: "a".repeat(40), report: null, gates: [] };

test("only a GitHub item is closed, and a body never claims gates that do not exist", () => {
  expect(pullBody(facts)).toMatch(/^Work item: iss-1\n[\s\S]*nothing checked commit a{40}/);
  expect(pullBody({ ...facts, item: "gh-12" })).toMatch(/^Closes #12\n/);
});

test("the longest report still fits, and cannot hide the gates", () => {
  const body = pullBody({ ...facts, report: `\`\`\`\n${"@".repeat(65_000)}`, gates: [{ name: "test" }] });
  expect(body.length).toBeLessThan(BODY_MAX_CHARACTERS);
  expect(body).not.toMatch(/^```/m);
  expect(body).toMatch(/left out\.\)\n\n## Gates[\s\S]*- test$/);
});

test("a title is one line, and never blank", () => {
  expect([pullTitle("iss-1", "One\ntwo"), pullTitle("iss-1", " ")]).toEqual(["One two", "iss-1"]);
});
