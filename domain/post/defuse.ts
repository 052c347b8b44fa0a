/** A zero-width space. A reader sees nothing, and a forge and its bots see two words. */
const BREAK = "\u200b";

/** Controls, and what reorders a text, breaks its lines or spells words unseen. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029\u{e0000}-\u{e007f}]/gu;

const REFERENCE = String.raw`(?:\S{0,300}(?:[#!]|\/(?:issues|work_items|pulls?|incident)\/)|g[hl]-|(?:issue|work_item):\S{0,300}?)\d`;

/** Each matches what comes before a break. They apply inside code too, since bots read the text as it was typed. */
const LIVE = [
  // A mention. An address is none, and stays whole so that it can be masked.
  /(?<![a-z0-9])@(?=[^\s\u200b])|@(?=[^\s\u200b])(?![a-z0-9-]{1,63}\.[a-z0-9])/gi,
  // A slash command, or a quick action on GitLab.
  /^[ \t>]*\/(?=[a-z][\w-]*(?:\s|$))/gim,
  // Any forge's word that closes or reopens, before a reference, or at the very end, where the next text could supply one.
  new RegExp(
    String.raw`(?<![a-z])(?:c(?=los[ei])|f(?=ix)|r(?=esolv|eopen)|i(?=mplement))(?=[a-z]{2,11}(?:[\W_]*(?:issues?[\W_]+)?${REFERENCE}|[\s:]*(?:issues?\s*)?$))`,
    "gi",
  ),
  // The same before a key of Jira's, which GitLab closes too.
  /(?<![A-Za-z])(?:[Cc](?=los[ei])|[Ff](?=ix)|[Rr](?=esolv)|[Ii](?=mplement))(?=[a-z]{2,11}:? +[A-Z][A-Z0-9_]+-\d)/g,
  // A tag or a comment, which could hide what follows it or pass for a bot's marker.
  /<(?=[a-z!?/])/gi,
  // An image, which tells its server who reads the text, and can show anything.
  /!(?=\[)/g,
  // A heading, or the line under one, which could pass for a section of abcd's.
  /^[ \t>*+\d.)-]*(?=#{1,6}(?:\s|$))|^[ \t>]*(?=(?:=+|-+)[ \t]*$)/gm,
  // A definition: a link's is hidden, and a footnote's is shown at the very end of the post.
  /^[ \t>*+\d.)-]*(?=\[(?:\\[\s\S]|[^\\[\]])*\]:)/gm,
  // An alert, or a code block that a forge draws as a picture or runs as a query.
  /\[(?=![a-z]+\])|(?:```|~~~)[ \t]*(?=(?:geojson|glql|math|mermaid|plantuml|stl|topojson)\b)/gi,
  // The fence of a quote on GitLab, which would take in what follows it.
  /^[ \t]*(?=>{3,}[ \t]*$)/gm,
  // A character reference, which could spell any of the above.
  /&(?=#?\w+;)/g,
];

const OPENING_FENCE = /^(?:`{3,}(?!`)(?=[^`]*$)|~{3,})/;
const CLOSING_FENCE = /^ {0,3}(`{3,}|~{3,})[ \t]*$/;
const LOOSE_FENCE = /^[\s>*+\d.)-]*(?=```|~~~)/;

/**
 * An agent's or a bot's text, which reads the same and does nothing: it mentions nobody, commands no bot, closes no
 * issue, loads no image, has no heading, and cannot hide what follows it. Mask a text first, and then defuse it.
 */
export function defused(text: string): string {
  // Replaced and not dropped, which could join the halves of a secret that the mask has passed.
  const printable = text.replace(/\r\n?/g, "\n").replace(UNPRINTABLE, "\ufffd");
  const broken = LIVE.reduce((result, pattern) => result.replace(pattern, `$&${BREAK}`), printable);
  const lines = withoutOpenFences(broken.split("\n"));
  // After other words on its line, an opening fence would be text, and its closing fence would open a block.
  return (OPENING_FENCE.test(lines[0] ?? "") ? ["", ...lines] : lines).join("\n");
}

/** For any text that goes to GitLab, which runs a line such as `/merge` with the poster's rights. It drops each CR first. */
export function withoutQuickActions(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/^[ \t]*\/(?=[a-z]\w*(?:\s|$))/gim, `$&${BREAK}`);
}

/** The text as a reader sees it. A break must not hide a secret from the scanner. */
export function asRead(text: string): string {
  return text.replaceAll(BREAK, "");
}

/** Only a closed block that starts at the margin is kept: where an indented one ends depends on the text around it. */
function withoutOpenFences(lines: readonly string[]): string[] {
  const closers = lines.map((line) => CLOSING_FENCE.exec(line)?.[1]);
  let blockEnd = -1;
  return lines.map((line, index) => {
    if (index <= blockEnd) return line;
    const fence = OPENING_FENCE.exec(line)?.[0];
    blockEnd = fence ? closers.findIndex((closer, at) => at > index && closer?.startsWith(fence)) : -1;
    return blockEnd === -1 ? line.replace(LOOSE_FENCE, `$&${BREAK}`) : line;
  });
}
