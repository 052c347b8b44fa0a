import type { ListItem, Nodes, Root, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as textOf } from "mdast-util-to-string";
import type { LedgerRecord } from "./record.ts";

/** A record's body, parsed. */
export interface Body {
  readonly record: LedgerRecord;
  readonly root: Root;
  /** The body with its code and comments blanked out, so that every offset still holds. */
  readonly prose: string;
}

export function parseBody(record: LedgerRecord): Body {
  const root = fromMarkdown(record.body);
  const blank = (text: string): string => text.replace(/[^\n]/g, " ");
  let prose = "";
  for (const node of descendants(root, "code", "inlineCode", "html")) {
    const source = spanOf(record.body, node);
    prose += record.body.slice(prose.length, startOf(node));
    prose += node.type === "html" ? source.replace(/<!--.*?(?:-->|$)/gs, blank) : blank(source);
  }
  return { record, root, prose: prose + record.body.slice(prose.length) };
}

/** The outermost nodes of the given types, in order. */
export function descendants(node: Nodes, ...types: Nodes["type"][]): Nodes[] {
  if (types.includes(node.type)) return [node];
  return "children" in node ? node.children.flatMap((child) => descendants(child, ...types)) : [];
}

export function startOf(node: Nodes): number {
  return node.position?.start.offset ?? 0;
}

/** A node's stretch of the body, or of its prose. */
export function spanOf(text: string, node: Nodes): string {
  return text.slice(startOf(node), node.position?.end.offset);
}

/** The file's line for an offset into the body. */
export function lineAt({ record }: Body, offset: number): number {
  return record.bodyLine + record.body.slice(0, offset).split("\n").length - 1;
}

/** The blocks under each heading that `title` matches, subsections included. */
export function sections({ root }: Pick<Body, "root">, title: RegExp): RootContent[][] {
  return root.children.flatMap((heading, index) => {
    if (heading.type !== "heading" || !title.test(textOf(heading).replace(/\s+/g, " "))) return [];
    const rest = root.children.slice(index + 1);
    const end = rest.findIndex((node) => node.type === "heading" && node.depth <= heading.depth);
    return [end === -1 ? rest : rest.slice(0, end)];
  });
}

/** The top-level list items that say something, bulleted or numbered. */
export function listItemsIn(blocks: readonly RootContent[]): ListItem[] {
  const items = blocks.flatMap((block) => (block.type === "list" ? block.children : []));
  return items.filter((item) => textOf(item, { includeHtml: false }).trim() !== "");
}

/** An item as it was written, without its marker. */
export function itemText(text: string, item: ListItem): string {
  return spanOf(text, item).replace(/^\s*(?:[-*+]|\d+[.)])\s*/, "");
}
