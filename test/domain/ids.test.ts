import { expect, test } from "vitest";
import { parseItemId } from "../../domain/ids.ts";

test.each([
  "123",
  " #123\n",
  "GH-0123",
  "https://github.com/o/r/issues/123",
  "https://github.com/o/r/issues/123/?q=1#issuecomment-9",
  "github.com/o/r/pull/123/files",
])("%j is gh-123", (typed) => {
  expect(parseItemId(typed)).toBe("gh-123");
});

test("a ledger id keeps its digits", () => {
  expect(parseItemId("ISS-007")).toBe("iss-007");
});

test.each(["", "#", "-1", "1.5", "12a", "o/r#123", "https://github.com/o/r/issues/12x", "9".repeat(17)])(
  "%j is no item",
  (typed) => {
    expect(() => parseItemId(typed)).toThrow("is not an item id");
  },
);
