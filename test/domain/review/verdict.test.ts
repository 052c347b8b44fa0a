import { expect, test } from "vitest";
import { readVerdict } from "../../../domain/review/verdict.ts";

const cases = {
  blocking: [
    "[P0] Data is lost.",
    "- a.ts:3 [P1] Off by one.",
    "There is no bounds check [P1]",
    "[security][P0] A hole.",
    "[P3] A name.\r\n[P1] A crash.",
    "No findings.\n[P1] A crash after all.",
    '<a href="#"><img alt="P1" src="https://bot.example/badges/p1.svg?v=9"></a> **A crash**',
    "**<sub>![P1 Badge](https://bot.example/p1)</sub> A crash**",
    "_⚠️ Potential issue_ | _🟠 Major_\n\n**A crash.**",
    "_🔴 Critical_\n\nA crash.",
    "A crash\nSeverity: High",
    "- **Severity:** critical",
    '{ "severity": "high", "title": "A crash" }',
    "High: a crash",
    "1. High — a crash",
    "HIGH - a crash",
    "[High] a crash",
    "**High** a crash",
    "a.ts:3 — **High** — a crash",
    "### 🔴 Critical issues\n\n- A crash.",
    "High: none of the inputs is checked",
    "| File | Severity |\n|---|---|\n| a.ts | **High** |",
    "| a.ts | Critical | A crash |",
    "High: jobs with `priority: low` are never run",
    "**Critical** — the `[low]` bucket is dropped",
    "Severity: High. The [minor] version is lost",
    "[P3] naming. [P0] data loss",
    "A crash — `Severity: High`",
    "In a.ts, `[P1]` a crash",
    "- ```js\n  a()\n  ```\n[P0] A crash.\n```\nb()\n```\n[P3] A name.",
    "```\nnever closed\n[P1] A crash.",
  ],
  advisory: [
    "[P2] A slow loop.",
    "[P3] A name, at a high level.",
    "Low: a critical path is slow",
    "_🧹 Nitpick_ | _🔵 Trivial_\n\nA name.",
    "Critical: none\nHigh: 0\nMedium: a slow loop",
    "## High\n\nNone.\n\n## Low\n\nA name.",
    "| Confidence | Severity |\n|---|---|\n| High | Low |",
    "There are no [P0] or [P1] findings.\n[P2] A slow loop.",
  ],
  clean: [
    "No findings.",
    "**No findings**",
    "The job now gets `priority: high`. No findings.",
    "A high-level, low-risk change. I found no issues.",
    "No critical findings. No findings.",
    "No actionable comments were generated in the recent review. 🎉",
    "**Actionable comments posted: 0**",
    "<sub>3 files reviewed, no comments</sub>",
    "Confidence: **High**\n\n```diff\n+[P1] quoted\n```\nNo issues found.",
  ],
  unverified: [
    "",
    "Looks good to me.",
    "No critical findings.",
    "High-level summary: a low-risk change.",
    "Critical sections are locked, and the risk is **high** nowhere.",
    "Severity: high-level only",
    "It reads limits[high] and [low](https://docs.example).",
    "No issues in the tests, but the parser worries me.",
    "No findings, because I could not read the diff.",
    "```\nNo findings.\n```",
    "<!--\nNo findings.\n-->",
    "> No findings.",
    "| Critical | High |\n|---|---|\n| 0 | 0 |",
    "Confidence Score: 5/5",
    "Error: not logged in",
  ],
};

test.each(Object.entries(cases).flatMap(([verdict, texts]) => texts.map((text) => [text, verdict])))(
  "%j is %s",
  (text, verdict) => expect(readVerdict(text).verdict).toBe(verdict),
);

test("a finding is one bounded line, from its label to the next label or heading", () => {
  const review = `Intro.\n\n<img alt="P1" src="p1.svg"> **A crash**\n\nOn empty input.\n<details>More</details>
### A slow loop\nSeverity: Low\nIt is quadratic.\n[P2] ${"long ".repeat(500)}`;
  const [crash, loop, long] = readVerdict(review).findings;
  expect(crash).toEqual({ isBlocking: true, text: "[P1] **A crash** On empty input." });
  expect(loop).toEqual({ isBlocking: false, text: "### A slow loop Severity: Low It is quadratic." });
  expect(long.text).toHaveLength(600);
});
