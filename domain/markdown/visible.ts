import { Parser } from "htmlparser2";
import { withoutInvisibles } from "../text.ts";
import { markdownAsHtml } from "./parse.ts";
import { hidesItsContent, withoutFormatting } from "./tags.ts";

const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden|(?:opacity|font-size)\s*:\s*0(?![.\d]*[1-9])/i;
/** Gitea hides front matter that has a `gitea` setting. YAML has many ways to spell a key, but all need the word or an escape. */
const FRONT_MATTER = /^(?<![\s\S])\s*-{3,}[ \t]*\r?\n[\s\S]*?^[ \t]*-{3,}[ \t]*$/m;
const HIDES_ITSELF = /gitea|\\/i;
const BETWEEN_WORDS = /^(?:div|li|summary|td|th|tr)$/;

/**
 * A Markdown text without what its page on a forge hides, so that an agent reads no more than a maintainer could.
 * Formatting tags go and the text between them stays, as does a collapsed `<details>`, which a reader can open.
 */
export function visibleText(markdown: string): string {
  let text = "";
  const hiding: boolean[] = [];
  const show = (piece: string): void => {
    if (!hiding.at(-1)) text += piece;
  };
  new Parser({
    onopentag(name, { hidden, style = "", src = "" }) {
      hiding.push(hiding.at(-1) || hidden !== undefined || hidesItsContent(name) || HIDING_STYLE.test(style));
      if (name === "br") show("\n");
      if (name === "img" && /^https?:\S+$/.test(src)) show(`![](${src})`);
    },
    ontext: show,
    onclosetag(name) {
      if (BETWEEN_WORDS.test(name)) show(" ");
      hiding.pop();
    },
  }).end(markdownAsHtml(markdown.replace(FRONT_MATTER, (block) => (HIDES_ITSELF.test(block) ? "" : block))));
  // Last, since an invisible character can be what keeps a line from opening a code block.
  return withoutInvisibles(text)
    .replace(/^\s*\n/, "")
    .trimEnd();
}

/** Whether the visible text lacks any of the words that were typed. It compares the two, so no way to hide escapes it. */
export function lacksWords(markdown: string, visible: string): boolean {
  const typed = withoutFormatting(markdown).replace(/&#?\w+;/g, "");
  let from = 0;
  // Tag characters spell words that no screen shows.
  for (const [letter] of typed.matchAll(/[\p{L}\p{N}\u{e0020}-\u{e007e}]/gu)) {
    from = visible.indexOf(letter, from) + 1;
    if (from === 0) return true;
  }
  return false;
}
