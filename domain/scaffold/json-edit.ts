import { findNodeAtLocation, getNodeValue, type JSONPath, type Node, type ParseError, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` lays the neighbouring lines out afresh. These edits change nothing that was there.
// Each gives undefined where the text is not JSON with comments, or has something else at the path.

/** Whether a new member that starts its own line stays on it, or takes a line for each of its parts. */
type Layout = "inline" | "block";

export function jsonAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path);
  // The parser's objects have no prototype, which a deep comparison would hold against them.
  return node && structuredClone(getNodeValue(node));
}

export function withJsonValue(text: string, path: JSONPath, value: unknown, layout?: Layout): string | undefined {
  const node = nodeAt(text, path);
  if (node) return text.slice(0, node.offset) + inline(value) + text.slice(node.offset + node.length);
  const [key, above] = [path.at(-1), path.slice(0, -1)];
  if (key === undefined) return undefined;
  const parent = nodeAt(text, above);
  if (!parent) return withJsonValue(text, above, { [key]: value }, layout);
  return parent.type === "object" ? appended(text, parent, `${JSON.stringify(key)}: `, [value], layout) : undefined;
}

/** Adds to the end of a list, and makes the list if there is none. */
export function withJsonItems(
  text: string,
  path: JSONPath,
  items: readonly unknown[],
  layout?: Layout,
): string | undefined {
  if (items.length === 0) return text;
  const list = nodeAt(text, path);
  if (!list) return withJsonValue(text, path, items, layout);
  return list.type === "array" ? appended(text, list, "", items, layout) : undefined;
}

/** Removes a value, and each object or list that this leaves empty. For a text without comments, which it may drop. */
export function withoutJsonValue(text: string, path: JSONPath): string {
  const node = nodeAt(text, path);
  const entry = node?.parent?.type === "property" ? node.parent : node;
  const siblings = entry?.parent?.children;
  if (!entry || !siblings) return text;
  if (siblings.length === 1 && path.length > 1) return withoutJsonValue(text, path.slice(0, -1));
  const index = siblings.indexOf(entry);
  const [before, after] = [siblings[index - 1], siblings[index + 1]];
  const start = before ? before.offset + before.length : entry.offset;
  const end = !before && after ? after.offset : entry.offset + entry.length;
  return text.slice(0, start) + text.slice(end);
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  return tree && errors.length === 0 ? findNodeAtLocation(tree, path) : undefined;
}

function appended(text: string, container: Node, label: string, values: readonly unknown[], layout?: Layout): string {
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  const onOneLine = values.map((value) => label + inline(value)).join(", ");
  if (!last) return text.slice(0, close) + onOneLine + text.slice(close);
  const end = last.offset + last.length;
  const tail = text.slice(end, close);
  const lineBreak = /\r?\n[ \t]*$/.exec(text.slice(container.offset, last.offset))?.[0];
  if (!lineBreak || !/\n[ \t]*$/.test(tail)) return `${text.slice(0, end)}, ${onOneLine}${text.slice(end)}`;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const laidOut = (value: unknown): string =>
    layout === "block" ? JSON.stringify(value, null, indent).replaceAll("\n", lineBreak) : inline(value);
  // A comment after the last member stays on that member's line.
  const hasComma = tail.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "").includes(",");
  const added = values.map((value) => lineBreak + label + laidOut(value)).join(",");
  const kept = tail.trimEnd();
  return text.slice(0, end) + (hasComma ? `${kept}${added},` : `,${kept}${added}`) + text.slice(end + kept.length);
}

function inline(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");
}
