import { baselineRecord } from "../../domain/drain/rule.ts";

export const ISSUES = ".abcd/work/issues";
export const INTENTS = ".abcd/development/intents";
export const SPECS = ".abcd/development/specs";

/** Values are YAML as typed; undefined leaves a key out. */
function record(fields, body) {
  const lines = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : [`${key}: ${value}`]));
  return `---\n${lines.join("\n")}\n---\n\n${body}\n`;
}

// Each of these gives `{ path: text }`, to spread into a repository's files.

/** An issue that the baseline rule takes, unless `fields` say otherwise. */
export function issue(number, { state = "open", body = "The total is off by one", ...fields } = {}) {
  const required = {
    schema_version: 1,
    id: `"iss-${number}"`,
    slug: '"total"',
    severity: '"minor"',
    category: '"bug"',
    source: '"manual-test"',
    found_during: '"a release check"',
    remedy: '"Start the loop at zero"',
  };
  return { [`${ISSUES}/${state}/iss-${number}-total.md`]: record({ ...required, ...fields }, body) };
}

export const CRITERIA = "# Export to CSV\n\n## Acceptance Criteria\n\n- Given a table,\n  then `export` writes it.\n";

export function intent(number, { state = "planned", body = CRITERIA, ...fields } = {}) {
  const required = { id: `itd-${number}`, slug: "export", spec_id: "spc-9" };
  return { [`${INTENTS}/${state}/itd-${number}-export.md`]: record({ ...required, ...fields }, body) };
}

export function spec(number, { state = "open", body = "## Summary\n\nOne row a line.", ...fields } = {}) {
  const required = { id: `spc-${number}`, slug: "export", intent: "itd-1" };
  return { [`${SPECS}/${state}/spc-${number}-export.md`]: record({ ...required, ...fields }, body) };
}

export function drainRule(edit = (text) => text, random = 1) {
  const { path, text } = baselineRecord(new Date("2026-12-01T10:00:00Z"), random);
  return { [path]: edit(text) };
}

/** A `Tree` over files in memory, for tables of records. The tests of `published.ts` and of the verbs use git. */
export function treeOf(...parts) {
  const files = Object.assign({}, ...parts);
  return {
    list: async (...folders) =>
      Object.keys(files)
        .filter((path) => folders.some((folder) => path.startsWith(`${folder}/`)))
        .map((path) => ({ path, kind: "file" })),
    read: async (wanted) => wanted.map(({ path }) => files[path]),
  };
}

export function retyped(files, edit) {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, edit(text)]));
}

/** Ways of saving a file that must not change what it says. */
export const SAVINGS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte-order mark": (text) => `\ufeff${text}`,
  "trailing spaces": (text) => text.replaceAll("\n", "  \n"),
  "single quotes": (text) => text.replaceAll('"', "'"),
  "no quotes": (text) => text.replaceAll('"', ""),
  "block lists": (text) => text.replace(/: \[(.+)\]/g, (_, list) => `:\n  - ${list.replaceAll(", ", "\n  - ")}`),
  "lists without brackets": (text) => text.replace(/: \[(.+)\]/g, ": $1"),
  capitals: (text) => text.replace(/\b(?:minor|bug|accepted|handback)\b/g, (word) => word.toUpperCase()),
  "a blank first line": (text) => `\n${text}`,
  "a comment": (text) => text.replace(/^id:.*/m, "$& # as in the name"),
};
