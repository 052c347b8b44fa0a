import type { Nodes, Parents, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFootnoteFromMarkdown } from "mdast-util-gfm-footnote";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { toString as textOf } from "mdast-util-to-string";
import { gfmFootnote } from "micromark-extension-gfm-footnote";
import { gfmTable } from "micromark-extension-gfm-table";
import { UNTYPED, withMentionsSpelled } from "./tags.ts";

interface Page {
  readonly source: string;
  /** Each link definition's URL, by its label. */
  readonly urls: ReadonlyMap<string, string>;
  /** The footnotes that the text refers to, and that GitHub therefore shows. */
  readonly footnotes: ReadonlySet<Nodes>;
}

// GitHub prints these tags as text.
const FILTERED_TAG = /<(?=\/?(?:iframe|noembed|noframes|plaintext|script|style|textarea|title|xmp)[\s/>])/gi;
const PLAIN_URL = /^\S{1,2000}$/;
const LANGUAGE = /^[\w+#.-]{1,20}$/;

/** The two extensions are those that can hide text. */
export function parseMarkdown(source: string): Root {
  return fromMarkdown(source, {
    extensions: [gfmFootnote(), gfmTable()],
    mdastExtensions: [gfmFootnoteFromMarkdown(), gfmTableFromMarkdown()],
  });
}

export function offsetsOf({ position }: Nodes): [start: number, end: number] {
  return [position?.start.offset ?? 0, position?.end.offset ?? 0];
}

/**
 * HTML whose text is the Markdown as it was typed, less what Markdown itself hides. Its own HTML stays live, since a
 * comment or an element can span many blocks, and only an HTML parser can tell where it ends.
 */
export function markdownAsHtml(markdown: string): string {
  // The parser skips a byte order mark without counting it in its offsets.
  const source = markdown.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
  const root = parseMarkdown(source);
  const nodes = outsideFootnotes(root);
  // Of two definitions of one label the first counts, so it is entered last.
  const lastFirst = nodes.toReversed();
  const urls = new Map(lastFirst.flatMap((node) => (node.type === "definition" ? [[node.identifier, node.url]] : [])));
  const notes = new Map(
    lastFirst.flatMap((node) => (node.type === "footnoteDefinition" ? [[node.identifier, node]] : [])),
  );
  const shown = nodes.flatMap((node) => (node.type === "footnoteReference" && notes.get(node.identifier)) || []);
  return withMentionsSpelled(render(root, { source, urls, footnotes: new Set(shown) }));
}

function outsideFootnotes(node: Nodes): Nodes[] {
  return "children" in node && node.type !== "footnoteDefinition" ? node.children.flatMap(outsideFootnotes) : [node];
}

function render(node: Nodes, page: Page): string {
  const typed = page.source.slice(...offsetsOf(node));
  switch (node.type) {
    case "html":
      return node.value.replace(FILTERED_TAG, "&lt;");
    case "text":
      // A character reference is left to be decoded, since it can spell an invisible character.
      return escaped(typed).replace(/(?<!\\)&amp;(?=#?\w+;)/g, "&");
    case "code":
      return escaped(typed.replace(/^(`{3,}|~{3,}).*/, `$1${LANGUAGE.test(node.lang ?? "") ? node.lang : ""}`));
    case "definition":
      return "";
    case "footnoteDefinition":
      return page.footnotes.has(node) ? withChildren(node, page) : "";
    case "image":
    case "imageReference":
      return `![](${destination("url" in node ? node.url : page.urls.get(node.identifier))})`;
    case "link":
    case "linkReference": {
      if (typed.startsWith("<")) return escaped(typed);
      const label = node.children.map((child) => render(child, page)).join("");
      const url = destination("url" in node ? node.url : page.urls.get(node.identifier));
      const showsNothing = textOf(node, { includeHtml: false }).trim() === "" && !label.includes("![](");
      return showsNothing ? label : `[${label}](${url})`;
    }
    case "table": {
      // Cells past the header's last are not shown.
      const rows = node.children.map((row) => ({ ...row, children: row.children.slice(0, node.align?.length) }));
      return withChildren({ ...node, children: rows }, page);
    }
    case "tableRow":
      return node.children.map((cell) => render(cell, page)).join("");
    case "paragraph":
      // An element that a paragraph leaves open ends with it.
      return `<p ${UNTYPED}>${withChildren(node, page)}</p ${UNTYPED}>`;
    default:
      return "children" in node ? withChildren(node, page) : escaped(typed);
  }
}

/** The node as typed, with each child rendered in its place. */
function withChildren(node: Parents, page: Page): string {
  let [from, end] = offsetsOf(node);
  let html = "";
  for (const child of node.children) {
    const [childStart, childEnd] = offsetsOf(child);
    html += escaped(page.source.slice(from, childStart)) + render(child, page);
    from = childEnd;
  }
  return html + escaped(page.source.slice(from, end));
}

function destination(url = ""): string {
  return PLAIN_URL.test(url) ? escaped(url) : "";
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (mark) => (mark === "&" ? "&amp;" : `&#${mark.charCodeAt(0)};`));
}
