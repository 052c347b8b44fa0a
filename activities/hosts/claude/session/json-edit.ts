import {
  applyEdits,
  type FormattingOptions,
  findNodeAtLocation,
  format,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  parseTree,
} from "jsonc-parser";

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const tree = parseTree(text);
  return tree && findNodeAtLocation(tree, path);
}

export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path);
  // The parser's objects have no prototype, which a deep comparison would hold against them.
  return node && structuredClone(getNodeValue(node));
}

/** Sets a value, laid out like the file. An index of -1 appends to a list. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  // Asked to format, `modify` would also lay out anew the line before, which is the person's.
  const [edit] = modify(text, path, value, {});
  if (!edit) return text;
  const edited = applyEdits(text, [edit]);
  const [start, end] = [edit.offset, edit.offset + edit.content.length];
  const layout = format(edited, undefined, styleOf(text));
  return applyEdits(
    edited,
    layout.filter(({ offset }) => offset >= start && offset <= end),
  );
}

/** Removes a value, and each object or list that this leaves empty. */
export function withoutValue(text: string, path: JSONPath): string {
  const node = nodeAt(text, path);
  const entry = node?.parent?.type === "property" ? node.parent : node;
  const siblings = entry?.parent?.children;
  if (!entry || !siblings) return text;
  if (siblings.length === 1 && path.length > 1) return withoutValue(text, path.slice(0, -1));
  // `modify` leaves a stray bracket when it removes the last item of a list that closes on the same line.
  const index = siblings.indexOf(entry);
  const [before, after] = [siblings[index - 1], siblings[index + 1]];
  const start = before ? before.offset + before.length : entry.offset;
  const end = !before && after ? after.offset : entry.offset + entry.length;
  return text.slice(0, start) + text.slice(end);
}

function styleOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  return { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
}
