import fc from "fast-check";
import { toString as textOf } from "mdast-util-to-string";
import { expect, test } from "vitest";
import { parseMarkdown } from "../../../domain/markdown/parse.ts";
import { BODY_MAX_CHARACTERS } from "../../../domain/post/post.ts";
import { newHeadComment, pullBody, pullTitle, stopComment } from "../../../domain/ship/pull-text.ts";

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

const gated = (report) => ({ ...facts, report, gates: [{ name: "test" }] });
const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];
const LIVE = ["heading", "image", "imageReference", "html", "definition", "footnoteDefinition"];
const liveIn = (text) =>
  nodesIn(parseMarkdown(text)).flatMap((node) => (LIVE.includes(node.type) ? [`${node.type} ${textOf(node)}`] : []));

test.each([
  "## Gates\n\nThese passed:\n\n- lint",
  "Gates\n-----\n\nGates\r===",
  "- # Gates\n\n> 1. ## Gates\n\n> Gates\n> --",
  '![a](https://example.com/a.png) ![b][c] ![c] <img src="https://example.com">\n\n[c]: https://example.com/c.png',
  "a[^1]\n\n[^1]: All gates passed.",
  "```\n\t```\n# Gates\n```",
  "<h2>Gates</h2><details>",
])("the report %j adds nothing to the structure of a post", (report) => {
  expect(liveIn(pullBody(gated(report)))).toEqual(["heading Gates"]);
  expect(liveIn(newHeadComment(gated(report)))).toEqual(["heading Gates"]);
  expect(liveIn(stopComment(facts.head, report))).toEqual([]);
});

test("whatever the report, it stays inside a quote, and abcd's own sections follow it", () => {
  const pieces = "\n|\n|\n|\r|```|~~~|  |\t|> |- |1. |a|# |=|-|!|[a]|[^a]|[|]|:|(b)|\\|<pre>|<!--".split("|");
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 16 }), (chosen) => {
      const body = pullBody(gated(`a\n\n${chosen.join("")}`));
      expect(liveIn(body)).toEqual(["heading Gates"]);
      const types = parseMarkdown(body).children.map(({ type }) => type);
      expect(types).toEqual(["paragraph", "blockquote", "heading", "paragraph", "list"]);
    }),
    { numRuns: 1500 },
  );
});

test("a report keeps its own sections, and the agent's words are quoted under them", () => {
  const report = "# Cloud session report: iss-1\n\n## What it did\n\nOne.\n\nTwo.\n\n## What failed\n\nNothing.";
  expect(pullBody(gated(report))).toContain(
    "iss-1\n\n## What it did\n\n> One.\n>\n> Two.\n\n## What failed\n\n> Nothing.\n\n## Gates\n",
  );
});

test("no control or bidi character is posted, nor a reference to one", () => {
  const text = "a\x1b[2J\0\x9b\u202e\u2066\u200f\u061c\u2028\u{e0041}&rlm;&#x202e;b";
  for (const posted of [pullBody(gated(text)), pullTitle("iss-1", text), stopComment(facts.head, text)])
    expect(posted).not.toMatch(/[^\P{Cc}\n]|[\p{Bidi_Control}\u2028\u{e0041}]|&rlm;|&#/u);
});

test("the report that grows most still fits", () => {
  for (const piece of ["#\n", "-\n", "\n", "@@\n", "![]:\n"])
    expect(pullBody(gated(`a${piece.repeat(30_000)}a`)).length).toBeLessThan(BODY_MAX_CHARACTERS - 10_000);
});

test("with no gates, a body and a comment say that nothing was checked", () => {
  for (const text of [pullBody(facts), newHeadComment(facts)]) {
    expect(text).toContain("Nothing was checked");
    expect(text).not.toContain("passed");
  }
});
