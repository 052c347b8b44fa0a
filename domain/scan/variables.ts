import type { Match } from "./match.ts";
import { isPlaceholderValue } from "./placeholders.ts";

const NAMES_A_SECRET = /TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|_(?:KEY|PASS|PWD|PAT|AUTH)(?:_|$)/i;
const NAMES_ITS_PLACE = /_(?:ID|NAME|FILE|PATH|DIR|URL|URI|ARN|TYPE|SOCK|COMMAND|HELPER)$|^GIT_CONFIG_KEY_/i;
/** A value that is an ordinary word, a number or a path would be found in innocent text. */
const DISTINCTIVE = /^(?![~/])(?:(?=.*\d)(?=.*[a-z]).{8}|.{20})/is;

/** The values of this environment's secrets, which need have no provider's format. */
export function variableValues(text: string, environment: Readonly<Record<string, string | undefined>>): Match[] {
  const matches: Match[] = [];
  for (const name of Object.keys(environment)) {
    const value = NAMES_A_SECRET.test(name) && !NAMES_ITS_PLACE.test(name) && environment[name]?.trim();
    if (!value || !DISTINCTIVE.test(value) || isPlaceholderValue(value)) continue;
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length))
      matches.push({ kind: "variable-value", start, end: start + value.length });
  }
  return matches;
}
