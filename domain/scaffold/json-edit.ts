import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` lays the neighbouring lines out afresh. These edits change nothing that was there.
// Each gives undefined where the text is not JSON with comments, or has something else at the path.

export function jsonAt(text: string, path: readonly string[]): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

export function withJsonValue(text: string, path: readonly string[], value: unknown): string | undefined {
  const node = nodeAt(text, path);
  if (node) return text.slice(0, node.offset) + inline(value) + text.slice(node.offset + node.length);
  const [key, above] = [path.at(-1), path.slice(0, -1)];
  if (key === undefined) return undefined;
  const parent = nodeAt(text, above);
  if (!parent) return withJsonValue(text, above, { [key]: value });
  return parent.type === "object" ? appended(text, parent, [`${JSON.stringify(key)}: ${inline(value)}`]) : undefined;
}

/** Adds to the end of a list, and makes the list if there is none. */
export function withJsonItems(text: string, path: readonly string[], items: readonly unknown[]): string | undefined {
  if (items.length === 0) return text;
  const list = nodeAt(text, path);
  if (!list) return withJsonValue(text, path, items);
  return list.type === "array" ? appended(text, list, items.map(inline)) : undefined;
}

function nodeAt(text: string, path: readonly string[]): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  return tree && errors.length === 0 ? findNodeAtLocation(tree, [...path]) : undefined;
}

function appended(text: string, container: Node, members: readonly string[]): string {
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  if (!last) return text.slice(0, close) + members.join(", ") + text.slice(close);
  const end = last.offset + last.length;
  const tail = text.slice(end, close);
  const lineBreak = /\r?\n[ \t]*$/.exec(text.slice(container.offset, last.offset))?.[0];
  if (!lineBreak || !/\n[ \t]*$/.test(tail)) return `${text.slice(0, end)}, ${members.join(", ")}${text.slice(end)}`;
  // A comment after the last member stays on that member's line.
  const hasComma = tail.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "").includes(",");
  const added = members.map((member) => lineBreak + member).join(",");
  const kept = tail.trimEnd();
  return text.slice(0, end) + (hasComma ? `${kept}${added},` : `,${kept}${added}`) + text.slice(end + kept.length);
}

function inline(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");
}
