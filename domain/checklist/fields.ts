import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import type * as z from "zod";
import { KNOWN_KEYS } from "./checklist.ts";

/** A text in a checklist, and the words by which a message names its place. */
export interface Field {
  readonly name: string;
  readonly text: string;
}

const DEEPEST_NESTING = 8;

/** Such as `items[2].promise.act`. A key that the format lacks could itself be a credential, so it is not repeated. */
function fieldName(path: readonly PropertyKey[]): string {
  const steps = path.map((step) =>
    typeof step === "number" ? `[${step}]` : `.${KNOWN_KEYS.has(String(step)) ? String(step) : "<unknown key>"}`,
  );
  return steps.join("").replace(/^\./, "") || "the top level";
}

/** Every key, string and comment of a JSON text, and what keeps it from being read. Comments and trailing commas do not. */
export function fieldsOf(json: string): { fields: Field[]; faults: string[] } {
  const fields: Field[] = [];
  const faults: string[] = [];
  const keys = new Set<string>();
  let isBroken = false;
  const breaks = (fault: string): void => {
    if (!isBroken) faults.push(fault);
    isBroken = true;
  };
  const enters = (line: number, path: readonly unknown[]): void => {
    if (path.length > DEEPEST_NESTING) throw new RangeError(`line ${line + 1}: it is nested too deeply`);
  };
  try {
    visit(
      json,
      {
        onObjectBegin: (_offset, _length, line, _column, path) => enters(line, path()),
        onArrayBegin: (_offset, _length, line, _column, path) => enters(line, path()),
        onObjectProperty(key, _offset, _length, line, _column, path) {
          const name = `${fieldName([...path(), key])} (line ${line + 1})`;
          const identity = JSON.stringify([...path(), key]);
          const fault = KNOWN_KEYS.has(key) ? keys.has(identity) && "the key is repeated" : unknownKey(key);
          if (!KNOWN_KEYS.has(key)) fields.push({ name, text: key });
          if (fault && !isBroken) faults.push(`${name}: ${fault}`);
          keys.add(identity);
        },
        onLiteralValue(value, _offset, _length, _line, _column, path) {
          if (typeof value === "string") fields.push({ name: fieldName(path()), text: value });
        },
        onComment(offset, length, line) {
          fields.push({ name: `the comment on line ${line + 1}`, text: json.slice(offset, offset + length) });
        },
        onError: (code, offset, _length, line, column) =>
          breaks(`line ${line + 1}, column ${column + 1}: it is not JSON (${syntaxFault(code, json[offset])})`),
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    breaks(error.message);
  }
  return { fields, faults };
}

function unknownKey(key: string): string {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");
  const meant = [...KNOWN_KEYS].find((known) => letters(known) === letters(key));
  return meant ? `write it as ${meant}` : "a checklist has no such key";
}

function syntaxFault(code: ParseErrorCode, found = ""): string {
  if (/['‘’“”]/.test(found)) return "JSON takes only straight double quotes";
  if (found === "`") return "take the Markdown fence away";
  if (found === "") return "it ends too soon";
  if (/\s/.test(found)) return "a space that is not the plain one";
  return printParseErrorCode(code)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
}

export function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code !== "unrecognized_keys") return `${fieldName(issue.path)}: ${issue.message}`;
  return issue.keys.map((key) => `${fieldName([...issue.path, key])}: the key does not belong here`).join("\n");
}
