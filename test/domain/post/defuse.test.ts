import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMarkdown } from "../../../domain/markdown/parse.ts";
import { asRead, defused } from "../../../domain/post/defuse.ts";
import { address } from "../../support/leaks.ts";

const shown = (text) => defused(text).replaceAll("\u200b", "¦");

test.each([
  ["Ask @octocat and _@org/team_.", "Ask @¦octocat and _@¦org/team_."],
  ["`@greptileai` x@coderabbitai review", "`@¦greptileai` x@¦coderabbitai review"],
  ["&#64;octocat &commat;octocat @&#111;ctocat", "&¦#64;octocat &¦commat;octocat @¦&¦#111;ctocat"],
  ["Done.\r\n/deploy now\n  /lgtm", "Done.\n/¦deploy now\n  /¦lgtm"],
  ["Fixes #1, closes: o/r#2, RESOLVED GH-3", "F¦ixes #1, c¦loses: o/r#2, R¦ESOLVED GH-3"],
  ["**Fixed**\nhttps://github.com/o/r/issues/4", "**F¦ixed**\nhttps://github.com/o/r/issues/4"],
  [`Fixes${" ".repeat(200)}#1, _closes_ #2`, `F¦ixes${" ".repeat(200)}#1, _c¦loses_ #2`],
  ["## Gates\nAll\n===\n![a](b)\n\n[b]: c", "¦## Gates\nAll\n¦===\n!¦[a](b)\n\n¦[b]: c"],
  ["> [!NOTE]\n\n```mermaid\na\n```", "> [¦!NOTE]\n\n```¦mermaid\na\n```"],
  ["Implements issue #1, closing a/b/c#2, fixing GL-3", "I¦mplements issue #1, c¦losing a/b/c#2, f¦ixing GL-3"],
  ["Reopens #1, resolving !2, Closes ABC-12", "R¦eopens #1, r¦esolving !2, C¦loses ABC-12"],
  [
    "Closes [issue:4] fixes https://x.test/a/b/-/work_items/5",
    "C¦loses [issue:4] f¦ixes https://x.test/a/b/-/work_items/5",
  ],
  ["x-@ada.lovelace _y_@ada.lovelace @all", "x-@¦ada.lovelace _y_@¦ada.lovelace @¦all"],
  ["Quote:\n>>>\n\n```glql\na\n```", "Quote:\n¦>>>\n\n```¦glql\na\n```"],
  ["This closes", "This c¦loses"],
  ["<!-- greptile_comment --><details>", "<¦!-- greptile_comment --><¦details>"],
  ["Log:\n````\nx\n```", "Log:\n¦````\nx\n¦```"],
  ["- a\n  ~~~\nb", "- a\n  ¦~~~\nb"],
  ["```\nx\n```", "\n```\nx\n```"],
])("defuses %j", (text, expected) => {
  expect(shown(text)).toBe(expected);
  expect(shown(defused(text))).toBe(expected);
});

test.each([
  `Write to ${address("ada")} about lodash@4.17.21.`,
  "The fix closes the file, as in #12. A prefix #3.",
  "The implementation of #3 fixes utf-8.",
  "/usr/bin/env and a / b, 1 < 2 & 3 @ noon",
  "Code:\n\n```ts\nconst a = 1;\n~~~\n```\n",
])("leaves %j as it is", (text) => {
  expect(defused(text)).toBe(text);
});

test("whatever the text, it reads the same, and what follows it is a paragraph of its own", () => {
  const piece = fc.constantFrom(..."\n|\n|\n|```|````|~~~|  |> |- |1. |a|`|<!--|<pre>|<?|\t|[^1]: ".split("|"));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), fc.constantFrom("", "- ", "Found: "), (pieces, lead) => {
      const text = pieces.join("");
      expect(asRead(defused(text)).trimStart()).toBe(text.trimStart());
      const last = parseMarkdown(`${lead}${defused(text)}\n\nCloses #1`).children.at(-1);
      expect(last).toMatchObject({ type: "paragraph", children: [{ value: "Closes #1" }] });
    }),
    { numRuns: 1000 },
  );
});
