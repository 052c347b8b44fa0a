import { describe, expect, test } from "vitest";
import { embargoMatches, embargoOf } from "../../../domain/scan/embargo.ts";
import { afterIntake, EmbargoState } from "../../../domain/scan/embargo-state.ts";
import { ADVISORY, embargoState, ghsa } from "../../support/leaks.ts";

const NOW = "2026-12-01T10:00:00Z";
const PUBLISHED = { ghsa_id: ghsa("pppp-2222-3333"), title: "A fault that is public now", published_at: NOW };
const embargo = embargoOf([
  {
    path: "worktrees/abc123/embargo",
    state: {
      pending: [{ ghsa_id: ghsa("qqqq-2222-3333"), title: "設定ファイルの読み込みに脆弱性" }],
      advisories: [
        ADVISORY,
        PUBLISHED,
        { ghsa_id: ghsa("rrrr-2222-3333"), title: "Short title" },
        { ghsa_id: ghsa("vvvv-2222-3333"), title: "Handled in the open", verdict: "public-track" },
      ],
    },
  },
]);
const kinds = (text) => [...new Set(embargoMatches(text, embargo).map(({ kind }) => kind))].slice(0, 1);

describe("matching", () => {
  test.each([
    ADVISORY.ghsa_id.toLowerCase(),
    ADVISORY.ghsa_id.replaceAll("-", "\u2011"),
    "(cve–2026–1234)",
    "OVERFLOW  IN THE\r\nCAFE\u0301’S\u00a0EXPORTER",
    "Ｏｖｅｒﬂｏｗ in the café's ex\u00adpor\u200bter",
    "// **Overflow** in the\n// café's `exporter`",
    "overflow-in-the-cafe-s-exporter.md",
    "昨日設定ファイルの読み込みに脆弱性が見つかった",
    ghsa("qqqq-2222-3333"),
    ghsa("rrrr-2222-3333"),
    ghsa("vvvv-2222-3333"),
    "~/.abcd.noindex/worktrees/abc123/embargo/notes.md",
    `${"many words ".repeat(500)}${ADVISORY.title}`,
  ])("finds a stored entry (case %#)", (text) => {
    expect(kinds(text)).toEqual(["embargo"]);
  });

  test("finds an id that the repository has not published", () => {
    expect(kinds(`See ${ghsa("wwww-2222-3333")}.`)).toEqual(["unpublished-advisory"]);
  });

  test.each([
    `${PUBLISHED.ghsa_id}: ${PUBLISHED.title}`,
    "Short title. Handled in the open.",
    "Overflow in the café's exporters",
    "Stackoverflow in the café's exporter",
    "CVE-2026-12345",
    ghsa("xxxx-xxxx-xxxx"),
    "A GHSA with some text",
    "worktrees/abc123/collect",
  ])("lets through %j", (text) => {
    expect(kinds(text)).toEqual([]);
  });
});

describe("intake", () => {
  const listed = (state, fields = {}) => ({ id: ADVISORY.ghsa_id, title: ADVISORY.title, state, ...fields });
  const isEmbargoed = (state) => embargoMatches(`${ADVISORY.ghsa_id}`, embargoOf([{ path: "p", state }])).length > 0;

  test("a new advisory is pending, once, until it is published", () => {
    const first = afterIntake({ schema_version: 1, advisories: [] }, [listed("triage")], "o/r", NOW);
    const second = afterIntake(first, [listed("draft", { cve: ADVISORY.cve_id })], "o/r", NOW);
    expect(second).toEqual(
      embargoState({ intake_at: NOW, advisories: [], pending: [{ ...ADVISORY, forge_state: "draft" }] }),
    );
    expect(isEmbargoed(second)).toBe(true);

    const third = afterIntake(second, [listed("published", { publishedAt: NOW })], "o/r", NOW);
    expect(third).toMatchObject({ pending: [], advisories: [{ ...ADVISORY, published_at: NOW }] });
    expect(isEmbargoed(EmbargoState.parse(third))).toBe(false);
  });

  test("keys and entries that it does not know stay", () => {
    const own = { ...ADVISORY, issue_id: "iss-9", verdict: "fix", notes: [1] };
    const unlisted = { ghsa_id: ghsa("qqqq-2222-3333"), title: "No longer listed", mark: true };
    const state = EmbargoState.parse(embargoState({ extra: "kept", advisories: [own], pending: [unlisted] }));
    expect(afterIntake(state, [listed("draft")], "o/r", NOW)).toEqual({
      ...state,
      extra: "kept",
      intake_at: NOW,
      advisories: [{ ...own, forge_state: "draft" }],
      pending: [unlisted],
    });
  });
});
