import { isMap, isNode, isScalar, LineCounter, parseDocument, type YAMLError } from "yaml";
import type { Field, Fields, Header } from "../frontmatter.ts";
import { type Refusal, refusal } from "../refusal.ts";

const YAML_FAULTS: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "a tab indents this line; use spaces",
  BAD_DQ_ESCAPE: "a backslash inside double quotes must be doubled",
  BLOCK_AS_IMPLICIT_KEY: "a value that holds a colon needs double quotes",
  MISSING_CHAR: "a closing quote, a closing bracket, or a colon and a space after the key is missing",
  MULTILINE_IMPLICIT_KEY: "a key needs a colon and a space after it",
};

export function recordUnreadable(path: string, line: number, problem: string): Refusal {
  return refusal("record-unreadable", { path, problem: `line ${line}: ${problem}` });
}

/** A key for a message. What is not shaped like a key may be a line of the record's prose. */
export function keyName(key: string): string {
  return /^[\w-]{1,40}$/.test(key) ? `the key \`${key}\`` : "this key";
}

export function readYamlFields(path: string, header: Header): Fields {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const options = { schema: "failsafe", uniqueKeys: false, logLevel: "error", lineCounter } as const;
  const document = parseDocument(header, { ...options, customTags: ["null"] });
  const pairs = isMap(document.contents) ? document.contents.items : undefined;
  const [error] = document.errors;
  // The library's own message quotes the record.
  if (error) {
    const problem = YAML_FAULTS[error.code] ?? "this is not YAML; check the quotes, brackets and indentation";
    // An unclosed quote or bracket is noticed only further down, where its value ends.
    const unclosed = pairs?.find(({ value }) => isNode(value) && value.range[1] === error.pos[0])?.value;
    throw recordUnreadable(path, lineAt(unclosed ? unclosed.range[0] : error.pos[0]), problem);
  }
  if (!pairs) throw recordUnreadable(path, 2, "the frontmatter is not `key: value` lines");
  const fields = new Map<string, Field>();
  for (const { key, value } of pairs) {
    const name = String(isScalar(key) ? key.source : key);
    const line = lineAt(isNode(key) ? key.range[0] : 0);
    if (fields.has(name)) throw recordUnreadable(path, line, `${keyName(name)} is repeated`);
    if (isScalar(value) && value.type === "PLAIN" && /^\d/.test(value.comment ?? ""))
      throw recordUnreadable(
        path,
        line,
        "YAML drops a #number and all after it as a comment; put the value in double quotes",
      );
    try {
      fields.set(name, { value: isNode(value) ? value.toJS(document) : null, line });
    } catch {
      throw recordUnreadable(path, line, "a value that starts with * needs double quotes");
    }
  }
  return fields;
}
