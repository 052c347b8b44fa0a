import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTypedJson } from "../../domain/settings-file.ts";

const parse = (text) => parseTypedJson(text, "a.json");
const withRun = (run) => `{\r\n  /* one\r\n  two */ "gates": [\r\n    { "run": "${run}" }\r\n  ]\r\n}`;

test.each([
  [String.raw`! grep -E '^\s*debugger' app.js`, String.raw`\s would lose its backslash. Write \\s`],
  [String.raw`grep 'a\\\.b'`, String.raw`\. would lose its backslash. Write \\.`],
  [String.raw`echo \$HOME`, String.raw`Write \\$`],
  [String.raw`grep '\bTODO'`, String.raw`\b would become a control character. Write \\b`],
  [String.raw`tools\format.cmd`, String.raw`Write \\f`],
  [String.raw`.\venv`, String.raw`Write \\v`],
  [String.raw`printf 'a\0'`, String.raw`Write \\0`],
  [String.raw`grep -P '\x41'`, String.raw`Write \\x`],
  [String.raw`sed 's/(a)/\1/'`, String.raw`Write \\1`],
  [String.raw`D:\users`, String.raw`Write \\u`],
  ["grep caf\ufffd", "Save the file as UTF-8"],
])("the string %s is refused, with its line and the fix", (run, fix) => {
  expect(() => parse(withRun(run))).toThrow("a.json is not valid: line 4");
  expect(() => parse(withRun(run))).toThrow(fix);
});

test.each([
  ['{ "gates": [1],\n"gates": [] }', 'line 2: the key "gates" is on line 1 too'],
  [
    '{ "gates": [{},\n{ "run": "a", "x": { "run": 1 },\n\n run /* again */ : "b" }] }',
    'line 4: the key "run" is on line 2',
  ],
  ["{ 'a': 1,\r\"\\u0061\": 1 }", 'line 2: the key "a" is on line 1'],
  ['{ "a\\d": 1 }', "line 1: \\d"],
])("%j is refused", (text, problem) => {
  expect(() => parse(text)).toThrow(problem);
});

test.each([
  [String.raw`{ a: "\\s \"b\" \'c\' \/ \u0008 x\ny\tz\r" }`, { a: "\\s \"b\" 'c' / \b x\ny\tz\r" }],
  [String.raw`{ a: "C:\\temp", b: "ruff check .\npytest" }`, { a: "C:\\temp", b: "ruff check .\npytest" }],
  ['\ufeff// it\'s \\s, caf\ufffd\r\n{ /* "a": \\d */ "a": "// b", "b": "a", }', { a: "// b", b: "a" }],
  ['{ "a": { "a": 1, "b": [{ "a": 2 }, { "a": "}" }] }, "b": 4 }', { a: { a: 1, b: [{ a: 2 }, { a: "}" }] }, b: 4 }],
  ['{ a: "ruff check . \\\r\n&& pytest", b: "echo a:\\nb" }', { a: "ruff check . && pytest", b: "echo a:\nb" }],
])("%j is read as meant", (text, value) => {
  expect(parse(text)).toEqual(value);
});

test("what a program wrote is read back", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const text = JSON.stringify(value, null, 2);
      expect(parse(text)).toEqual(JSON.parse(text));
    }),
    { seed: 1 },
  );
});
