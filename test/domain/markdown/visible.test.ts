import { expect, test } from "vitest";
import { visibleText } from "../../../domain/markdown/visible.ts";

test.each([
  ["front matter that Gitea hides", "---\r\ngitea: none\r\nnote: unseen\r\n---\r\na b", "a b"],
  ["an inline comment", "a <!-- unseen --> b", "a b"],
  ["a comment over several blocks", "a\n\n<!--\n\n```\nunseen\n```\n\n-->\n\nb", "a b"],
  ["a comment that never closes", "a\n\n<div><!--\n\nunseen --> `unseen`", "a"],
  ["a comment in a quote", "> <!-- unseen\n> unseen -->\n> a", "> > a"],
  ["a comment between tags that GitHub prints", "<xmp><!-- unseen --></xmp>", "<xmp></xmp>"],
  ["a comment in what only looks like code", "\u200b```\n<!-- unseen -->", "```"],
  ["a comment in a code span that a table splits", "|a|b|\n|-|-|\n|`|<!-- unseen -->`|", "|a|b| |-|-| |`|`|"],
  ["other markup that is never shown", "a <?unseen?> <![CDATA[unseen]]> <!X unseen> b", "a b"],
  ["invisible, tag and control characters", "\ufeffa\u200b\u202e\u{e0041}\ufe01\u3164\u001bb", "ab"],
  ["references to them", "a&#xE0041;&zwnj;b", "ab"],
  ["invisible characters in code", "`a\u{e0041}b`", "`ab`"],
  ["a definition used as a comment", "a\r\n\r\n[//]: # (unseen)\r\n[x]: <> 'un\r\nseen'", "a"],
  [
    "a link's label and title",
    '[a][unseen] [b](/b "unseen")\n\n[unseen]: /a "unseen"\n[unseen]: /unseen',
    "[a](/a) [b](/b)",
  ],
  ["a link with no text", "a [](/unseen) [b](<un seen>)", "a [b]()"],
  ["an image's text", '![unseen](/a "unseen") <img alt="unseen" src="https://x/b">', "![](/a) ![](https://x/b)"],
  ["a footnote that nothing refers to", "a[^1]\n\n[^1]: b c\n\n[^2]: un seen[^2]\n\n[^1]: un seen", "a[^1] [^1]: b c"],
  ["cells past the last column", "|a|\n|-|\n|b|unseen|", "|a| |-| |b"],
  ["words after a fence's language", "```js unseen\na\n```", "```js a ```"],
  ["attributes", '<p title="un > seen">a</p>', "a"],
  ["a hidden element over several blocks", "<div hidden>\n\n<div>unseen</div>\n\nunseen\n\n</div>\n\na", "a"],
  ["a hidden style", 'a <span style="DISPLAY: none">**unseen**</span> <i style="opacity:0.5">b</i>', "a b"],
  ["an element that a paragraph leaves open, and no more", "a <svg> unseen\n\nb", "a b"],
])("drops %s", (_, markdown, expected) => {
  expect(visibleText(markdown).replace(/\s+/g, " ").trim()).toBe(expected);
});

test.each([
  '# Title\n\n- [ ] *one* & **two**\n  1. a < b > c\n\n> "quoted"\n> twice\n\n---\n\nünï 日本語 🙂 \\&amp;',
  "```html\n<!-- shown -->\n<div hidden>&amp;</div>\n\n\n[//]: # (shown)\n```",
  "    <!-- indented code -->\n\nUse `<!-- this -->` and `![alt](x)`.",
  "- item\n\n  ~~~\n  <b>\n  ~~~",
  "| a | b |\n|---|:-:|\n| 1 | 2 |",
  "See [the docs](https://example.com/?a=1&copy=2), <https://example.com> and https://example.com/?a&copy=1.",
  "The <title> and <script> tags are wrong.\n\nMend them.",
])("keeps %j as it is", (markdown) => {
  expect(visibleText(markdown)).toBe(markdown);
});

test("keeps what a reader can unfold", () => {
  const folded = "<details><summary>Log</summary>\n\n```\nline\n```\n\n</details>";
  expect(visibleText(folded)).toBe("Log \n\n```\nline\n```");
});

test.each([
  "parse() returns List<Object> and must round half-even",
  "The <dialog> stays open.\n\nClose it on Escape.",
  "<dialog> stays open, and Map<K, V> or Map<String, List<Item>> is empty",
  "A <template> is cloned twice, so the <select> has no <option> left",
  "<template>\n\nis cloned twice",
  "Neither <canvas>, <audio>, <video>, <head> nor <datalist> is sized",
  "Open it with <dialog> and end it with </dialog>, or write <Modal />",
  "<script> runs first, and `List<Object>` is then empty",
  "The <div> lacks an <img>, the <p> is blank, and </span> is missing",
  "Pair<A, B> holds an Option<S> when a < b, or x<y",
  "Run abcd show <item-id> --out <file>",
])("keeps the tags that %j only mentions, and the words after them", (markdown) => {
  expect(visibleText(markdown).replace(/ +$/gm, "")).toBe(markdown);
});

test.each([
  ['A <template v-if="unseen"> is blank', "A <template …> is blank"],
  ["A <select unseen words> is blank", "A <select …> is blank"],
  ["a <template>unseen <dialog></template> <video>unseen</video> b", "a b"],
  ["a <dialog hidden>unseen</dialog> b <noscript> unseen", "a <dialog …> b"],
  ["a <template hidden> unseen", "a <template …>"],
  ["a <!-- <dialog> unseen --> <b>b</b>\n\n<div><x, unseen words> c</div>", "a b c"],
  [`a <${"unseen-".repeat(9)}x> b`, "a b"],
])("a mention lets nothing hidden through: %j", (markdown, expected) => {
  expect(visibleText(markdown).replace(/\s+/g, " ").trim()).toBe(expected);
});
