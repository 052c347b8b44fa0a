import fc from "fast-check";
import { expect, test } from "vitest";
import { readCanonicalFields } from "../../domain/frontmatter.ts";
import { quoteYaml } from "../../domain/ledger/compose.ts";
import { readYamlFields } from "../../domain/ledger/yaml-fields.ts";

const awkward = fc.string({
  unit: fc.constantFrom(..."ab1 \t\\\"'#:,[]{}-.~*&!|>%é😀\u0085\u00a0\u2028\ufeff"),
  maxLength: 6,
});
const word = fc.constantFrom("null", "Null", "NULL", "nULL", "true", "007", "1e3", "iss-1", "v1.2.3", "a-", "a.");
const scalar = fc.oneof(
  word,
  word.map(quoteYaml),
  awkward,
  awkward.map((text) => `"${text}"`),
  awkward.map(quoteYaml),
);
const value = fc.oneof(
  scalar,
  fc.array(scalar, { maxLength: 3 }).map((entries) => `[${entries.join(", ")}]`),
);
const line = fc.tuple(fc.constantFrom("id", "slug", "null", "found_at", "__proto__", "y"), value);
const header = fc
  .array(line, { maxLength: 3 })
  .map((lines) => `---\n${lines.map(([k, v]) => `${k}: ${v}\n`).join("")}`);

test("whatever the fast path reads, the YAML library reads the same", () => {
  let taken = 0;
  fc.assert(
    fc.property(header, (text) => {
      const fields = readCanonicalFields(text);
      if (!fields) return;
      taken++;
      expect(fields).toEqual(readYamlFields("a.md", text));
    }),
    { seed: 1, numRuns: 10_000 },
  );
  expect(taken).toBeGreaterThan(1_000);
});

test("any text is written in the canonical form, and cannot add a key", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), awkward, (any, odd) => {
      const fields = readCanonicalFields(`---\nremedy: ${quoteYaml(`${any}"\nseverity: ${odd}`)}\n`);
      expect([...fields.keys()]).toEqual(["remedy"]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
