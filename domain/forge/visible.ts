import { Parser } from "htmlparser2";
import { withoutInvisibles } from "../text.ts";
import { markdownAsHtml } from "./markdown.ts";

// A browser, or GitHub's sanitiser, shows nothing of what these hold.
const HIDES_ITS_CONTENT = /^(?:audio|canvas|datalist|dialog|head|math|noscript|object|rp|svg|template|video)$/;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden|(?:opacity|font-size)\s*:\s*0(?![.\d]*[1-9])/i;
const BETWEEN_WORDS = /^(?:div|li|summary|td|th|tr)$/;

/**
 * A Markdown text without what its page on GitHub hides, so that an agent reads no more than a maintainer could.
 * Tags go and the text between them stays, as does a collapsed `<details>`, which a reader can open.
 */
export function visibleText(markdown: string): string {
  let text = "";
  const hiding: boolean[] = [];
  const show = (piece: string): void => {
    if (!hiding.at(-1)) text += piece;
  };
  new Parser({
    onopentag(name, { hidden, style = "", src = "" }) {
      hiding.push(hiding.at(-1) || hidden !== undefined || HIDES_ITS_CONTENT.test(name) || HIDING_STYLE.test(style));
      if (name === "br") show("\n");
      if (name === "img" && /^https?:\S+$/.test(src)) show(`![](${src})`);
    },
    ontext: show,
    onclosetag(name) {
      if (BETWEEN_WORDS.test(name)) show(" ");
      hiding.pop();
    },
  }).end(markdownAsHtml(markdown));
  // Last, since an invisible character can be what keeps a line from opening a code block.
  return withoutInvisibles(text)
    .replace(/^\s*\n/, "")
    .trimEnd();
}
