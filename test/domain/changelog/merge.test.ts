import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeChangelog } from "../../../domain/changelog/merge.ts";
import { changelogMatcher, USUAL_CHANGELOGS } from "../../../domain/changelog/paths.ts";

const merge = (...texts) => mergeChangelog(...texts.map((text) => Buffer.from(text, "latin1")))?.toString("latin1");
const log = (unreleased) => `# Changelog\n\n## Unreleased\n\n${unreleased}## 1.0.0\n\n### Fixed\n\n- Old\n`;
const rst = (entries, state = "Unreleased") =>
  `Version 2\n---------\n\n${state}\n\n${entries}\n\nVersion 1\n---------\n\n-   Old\n`;

const CASES = {
  "two lines at the top of a list": [
    log("- a\n\n"),
    log("- x\n- a\n\n"),
    log("- y\n- a\n\n"),
    log("- x\n- y\n- a\n\n"),
  ],
  "two lines at its end": [log("- a\n\n"), log("- a\n- x\n\n"), log("- a\n- y\n\n"), log("- a\n- x\n- y\n\n")],
  "two lines in an empty section": [log(""), log("- x\n\n"), log("- y\n\n"), log("- x\n- y\n\n")],
  "a loose list": [log("- a\n\n"), log("- x\n\n- a\n\n"), log("- y\n\n- a\n\n"), log("- x\n\n- y\n\n- a\n\n")],
  "the same line": [log("- a\n\n"), log("- x\n- s\n- a\n\n"), log("- a\n- s\n\n"), log("- x\n- s\n- a\n\n")],
  "the same new heading": [
    log(""),
    log("### Fixed\n\n- x\n\n"),
    log("### Fixed\n\n- y\n\n"),
    log("### Fixed\n\n- x\n- y\n\n"),
  ],
  "a heading that is there, before another": [
    log(""),
    log("### Added\n\n- x\n\n### Fixed\n\n- f\n\n"),
    log("### Added\n\n- y\n\n"),
    log("### Added\n\n- x\n- y\n\n### Fixed\n\n- f\n\n"),
  ],
  "two new headings": [
    log(""),
    log("### Added\n\n- x\n\n"),
    log("### Fixed\n\n- y\n\n"),
    log("### Added\n\n- x\n\n### Fixed\n\n- y\n\n"),
  ],
  "a bare line beside a new heading": [
    log(""),
    log("### Added\n\n- x\n\n"),
    log("- y\n\n"),
    log("- y\n\n### Added\n\n- x\n\n"),
  ],
  "a new section, spelled two ways": [
    "## 1.0\n\n- a\n",
    "## [Unreleased]\n\n- x\n\n## 1.0\n\n- a\n",
    "## Unreleased\n\n- y\n\n## 1.0\n\n- a\n",
    "## [Unreleased]\n\n- x\n- y\n\n## 1.0\n\n- a\n",
  ],
  "a release since": [
    log("### Fixed\n\n- a\n\n"),
    log("## 1.1.0\n\n### Fixed\n\n- a\n\n"),
    log("### Fixed\n\n- a\n- y\n\n"),
    log("### Fixed\n\n- y\n\n## 1.1.0\n\n### Fixed\n\n- a\n\n"),
  ],
  "a release that took the heading": [
    "## Unreleased\n\n- a\n",
    "## 1.1.0\n\n- a\n",
    "## Unreleased\n\n- a\n- y\n",
    "## Unreleased\n\n- y\n\n## 1.1.0\n\n- a\n",
  ],
  "a placeholder that both replace": [log("Nothing yet.\n\n"), log("- x\n\n"), log("- y\n\n"), log("- x\n- y\n\n")],
  "entries that end in the same line": [
    rst("-   a\n"),
    rst("-   a\n-   x\n    :pr:`1`\n"),
    rst("-   a\n-   y\n    :pr:`1`\n"),
    rst("-   a\n-   x\n    :pr:`1`\n-   y\n    :pr:`1`\n"),
  ],
  "nested lines": [
    log("* deps\n  - a\n\n"),
    log("* deps\n  - a\n  - x\n\n"),
    log("* deps\n  - a\n  - y\n\n"),
    log("* deps\n  - a\n  - x\n  - y\n\n"),
  ],
  "a block of code": [
    log(""),
    log("- x\n\n"),
    log("- y\n\n```sh\n# run\n\n- it\n```\n\n"),
    log("- x\n- y\n\n```sh\n# run\n\n- it\n```\n\n"),
  ],
  "an edit elsewhere too": [
    log("- a\n\n"),
    log("- x\n- a\n\n"),
    log("- y\n- a\n\n").replace("Old", "Older"),
    log("- x\n- y\n- a\n\n").replace("Old", "Older"),
  ],
  "paragraphs that end in the same line": [
    log(""),
    log("x\nThanks!\n\n"),
    log("y\nThanks!\n\n"),
    log("x\nThanks!\n\ny\nThanks!\n\n"),
  ],
  "an empty bullet that both replace": [log("-\n\n"), log("- x\n\n"), log("- y\n\n"), log("- x\n- y\n\n")],
  "a release that dated the heading": [
    "## 1.1.0 (unreleased)\n\n- a\n",
    "## 1.1.0 (2026-01-01)\n\n- a\n",
    "## 1.1.0 (unreleased)\n\n- a\n- y\n",
    "## Unreleased\n\n- y\n\n## 1.1.0 (2026-01-01)\n\n- a\n",
  ],
  "a file that both make": ["", "# Changes\n\n- x\n", "# Changes\n\n- y\n", "# Changes\n\n- x\n- y\n"],
};

const SAVINGS = {
  "as it is": (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte-order mark": (text) => text && `\xef\xbb\xbf${text}`,
  "no last line break": (text) => text.replace(/\n$/, ""),
  "Latin-1": (text) => text.replace(/\by\b/g, "\xe9\xa0\x85"),
};

test.each(Object.entries(CASES))("both are kept: %s", (_, texts) => {
  for (const [name, save] of Object.entries(SAVINGS)) {
    const [base, ours, theirs, merged] = texts.map(save);
    expect(merge(base, ours, theirs), name).toBe(merged);
    expect(merge(base, merged, theirs), `${name}, again`).toBe(merged);
  }
});

test.each([
  ["both reword one entry", log("- a\n\n"), log("- b\n\n"), log("- c\n\n")],
  ["one reorders what the other adds to", log("- a\n- b\n\n"), log("- a\n- x\n- b\n\n"), log("- b\n- a\n\n")],
  [
    "one removes a section that the other adds to",
    log("### Fixed\n\n- a\n\n"),
    log("### Fixed\n\n- a\n- x\n\n"),
    log(""),
  ],
  ["a version was renamed", "## 2.0\n\n- a\n", "## 3.0\n\n- a\n", "## 2.0\n\n- a\n- y\n"],
])("nothing is guessed where %s", (_, base, ours, theirs) => {
  expect(merge(base, ours, theirs)).toBeUndefined();
});

test("a line with the other line ending changes no other line", () => {
  expect(merge("# C\r\n- a\r\n", "# C\r\n- x\r\n- a\r\n", "# C\r\n- y\n- a\r\n")).toBe("# C\r\n- x\r\n- y\n- a\r\n");
});

test("no line that either side has added is lost, and a side that changed nothing changes nothing", () => {
  const line = fc.constantFrom(
    "",
    "",
    "# T",
    "## Unreleased",
    "## 1.0",
    "### Fixed",
    "- a",
    "- b",
    "  - c",
    "  more",
    "Prose",
    "-----",
    "```",
  );
  const places = fc.uniqueArray(fc.nat(12), { maxLength: 3 });
  const textOf = (lines) => lines.map((each) => `${each}\n`).join("");
  const adding = (lines, at, name) => at.reduce((all, index) => all.toSpliced(index, 0, `- ${name}${index}.`), lines);
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12 }), places, places, (lines, here, there) => {
      const [base, ours, theirs] = [lines, adding(lines, here, "x"), adding(lines, there, "y")].map(textOf);
      expect(merge(base, ours, base)).toBe(ours);
      const merged = merge(base, ours, theirs);
      const added = (text) => (text.match(/[xy]\d+\./g) ?? []).sort();
      if (merged !== undefined) expect(added(merged)).toEqual(added(ours + theirs));
    }),
    { numRuns: 500, seed: 1 },
  );
});

test("changelogs are known by name at any depth, and code never is one", () => {
  const paths = [
    "CHANGELOG.md",
    "packages/a/Changelog.md",
    "CHANGES.rst",
    "History.md",
    "NEWS",
    "src/history.js",
    "changelog.py",
    "docs/notes.md",
  ];
  expect(paths.filter(changelogMatcher(USUAL_CHANGELOGS))).toEqual(paths.slice(0, 5));
  expect(paths.filter(changelogMatcher(["./docs/", "*.js", "**/*.py"]))).toEqual(["docs/notes.md"]);
  expect(paths.filter(changelogMatcher([]))).toEqual([]);
});
