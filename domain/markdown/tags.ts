/** The tags that GitHub obeys. Its sanitiser takes any other away, and shows what it held. */
const FORMATTING =
  /^(?:a|abbr|b|bdo|blockquote|br|caption|cite|code|dd|del|details|dfn|div|dl|dt|em|figcaption|figure|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|picture|pre|q|rt|ruby|s|samp|small|source|span|strike|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|time|tr|tt|ul|var|wbr)$/;
/** The sanitiser, or the browser, hides what follows one of these even if it is never closed. */
const ALWAYS_HIDES = /^(?:math|noscript|rp|svg)$/;
const HIDES_IF_CLOSED = /^(?:template|video)$/;

/** Marks a paragraph that Markdown made, and nobody typed. */
export const UNTYPED = "data-untyped";

// GitHub shows no tag, so a name is kept only while it is too short to carry a hidden message.
const NAME = String.raw`[a-z][\w:.-]{0,39}`;
const TAG = new RegExp(String.raw`<(/?)(${NAME})(?:(\s*/?>)|(?=[\s/])(?! ${UNTYPED}>))`, "gi");
/** Such as the `<K, V` of `Map<K, V>`. Among HTML it opens a tag, though it does not in a paragraph. */
const TYPE_PARAMETERS = new RegExp(`<(?=${NAME}(?:, ?${NAME}){1,3}[<>[])`, "gi");

export function hidesItsContent(name: string): boolean {
  return ALWAYS_HIDES.test(name) || HIDES_IF_CLOSED.test(name);
}

/** The text without the tags that only format it. */
export function withoutFormatting(text: string): string {
  return text.replace(/<\/?(\w+)(?: open)?\s*\/?>/g, (tag, name: string) =>
    FORMATTING.test(name.toLowerCase()) ? "" : tag,
  );
}

/**
 * Spells out each tag that was typed as a word: `List<Object>`, or "the <div> is blank". The tag itself stays behind
 * its spelling, so it hides what it hid. Attributes can hold any text, so they become an ellipsis.
 */
export function withMentionsSpelled(source: string): string {
  const html = source.replace(TYPE_PARAMETERS, "&lt;");
  const paired = pairedTags(html);
  return html.replace(TAG, (tag, slash: string, typedName: string, end: string | undefined, at: number) => {
    const name = typedName.toLowerCase();
    const spelled = `&lt;${slash}${typedName}${end?.slice(0, -1) ?? " …"}&gt;`;
    if (ALWAYS_HIDES.test(name)) return tag;
    if (HIDES_IF_CLOSED.test(name)) return paired.has(at) ? tag : `${spelled}<${slash}unclosed${end ?? ""}`;
    if (!FORMATTING.test(name)) return spelled + tag;
    const needsNoPartner = /^(?:br|hr|wbr)$/.test(name) || (/^(?:img|source)$/.test(name) && !end);
    const startsMarkup = /^$|[\n>]/.test(html.charAt(at - 1)) && !(end && html[at + tag.length] === " ");
    return paired.has(at) || needsNoPartner || startsMarkup ? tag : spelled + tag;
  });
}

/** The offsets of the tags that have a partner. */
function pairedTags(html: string): Set<number> {
  const paired = new Set<number>();
  const open = new Map<string, number[]>();
  for (const { 1: slash, 2: name = "", index } of html.matchAll(TAG)) {
    const waiting = open.get(name.toLowerCase()) ?? [];
    open.set(name.toLowerCase(), waiting);
    const opener = slash ? waiting.pop() : undefined;
    if (!slash) waiting.push(index);
    if (opener !== undefined) paired.add(opener).add(index);
  }
  return paired;
}
