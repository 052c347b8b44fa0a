import { toString as textOf } from "mdast-util-to-string";
import { offsetsOf, parseMarkdown } from "./markdown.ts";

// What an issue form writes for a field that was left empty.
const NO_RESPONSE = "_No response_";

/** The text under each `Remedy` heading that has any, subsections included. A quoted heading is not one. */
export function remediesIn(markdown: string): string[] {
  const headings = parseMarkdown(markdown).children.filter((node) => node.type === "heading");
  return headings.flatMap((heading, index) => {
    if (!/^remedy:?$/i.test(textOf(heading).trim())) return [];
    const next = headings.slice(index + 1).find(({ depth }) => depth <= heading.depth);
    const remedy = markdown.slice(offsetsOf(heading)[1], next && offsetsOf(next)[0]).trim();
    return remedy === "" || remedy === NO_RESPONSE ? [] : [remedy];
  });
}
