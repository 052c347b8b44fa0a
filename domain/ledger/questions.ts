import type { ListItem } from "mdast";
import { type Body, descendants, itemText, lineAt, listItemsIn, sections, spanOf, startOf } from "./markdown.ts";

// Neither "**Not yet resolved**" nor "**How are conflicts resolved?**" settles anything.
const SETTLING_SPAN = /(?<!\b(?:not|never|yet|be|until)\s)(?<![a-z])(?:resolved|deferred)(?![a-z])[^?]*$/i;
const SETTLING_LABEL = /(?:^|[-.?!;:(—–])[ *_]*(?:resolved|deferred)(?![a-z])[^:?\n]{0,60}:/im;

function isSettled({ prose }: Body, item: ListItem): boolean {
  const boldSpans = descendants(item, "strong").map((span) => spanOf(prose, span));
  return boldSpans.some((span) => SETTLING_SPAN.test(span)) || SETTLING_LABEL.test(itemText(prose, item));
}

/** One sentence for each unsettled item under `Open Questions`. */
export function openQuestions(body: Body): string[] {
  const unsettled = sections(body, /^(?:[\d.]+ )?open questions?\b/i).filter((blocks) => {
    const opening = blocks.map((block) => spanOf(body.prose, block)).join("\n");
    return !/^\s*[_*]All resolved/i.test(opening);
  });
  return listItemsIn(unsettled.flat())
    .filter((item) => !isSettled(body, item))
    .map((item) => lineAt(body, startOf(item)))
    .map((line) => `${body.record.path}, line ${line}: an open question is not marked resolved or deferred.`);
}
