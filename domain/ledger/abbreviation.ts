import { refusal } from "../refusal.ts";
import { type Catalog, distinctRecords, filesOf } from "./catalog.ts";

const ABBREVIATION = /^(?:(iss|itd)-)?(\d{4,16})$/;
const LONG_ID = /^(?:iss|itd)-\d{16}$/;
/** No repository has an issue with a longer number. */
const GITHUB_NUMBER = /^[1-9]\d{0,5}$/;

export function mayBeAbbreviated(typed: string): boolean {
  return ABBREVIATION.test(typed) && !LONG_ID.test(typed);
}

/** The 16-digit id that ends as `typed` does: `iss-4821`, or the digits alone. Otherwise `typed` itself. */
export function expandAbbreviation(catalog: Catalog, typed: string, hasGithubIssues: boolean): string {
  const [, family, digits] = ABBREVIATION.exec(typed) ?? [];
  if (!digits || filesOf(catalog, typed)[0]?.id === typed) return typed;
  const ids = distinctRecords(catalog)
    .map(({ id }) => id)
    .filter((id) => LONG_ID.test(id) && id.startsWith(family ?? "") && id.endsWith(digits));
  const meanings = hasGithubIssues && GITHUB_NUMBER.test(typed) ? [...ids, `gh-${typed}`] : ids;
  if (meanings.length > 1) throw refusal("ambiguous-item", { text: typed, items: meanings.join(" or ") });
  return ids[0] ?? typed;
}
