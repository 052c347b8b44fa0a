import { type Match, matchesOf } from "./match.ts";
import { isPlaceholderHost, isPlaceholderToken, isPlaceholderValue } from "./placeholders.ts";

const PEM_HEADERS = String.raw`(?:[ \r]{0,4}\n[ \t]{0,40}[A-Za-z-]{4,12}: [^\n]{1,100}(?=\n)){0,4}`;
const PEM_REST = String.raw`(?:(?!-{5})[^]){0,16000}-{5}END[A-Z0-9 ]{0,40}-{5}|[\w+/=]*(?:\s+[\w+/=]{16,}){0,250}`;

/** Provider formats that secretlint lacks, or knows only in part. */
const PROVIDER_FORMATS: Readonly<Record<string, RegExp>> = {
  "anthropic-key": /(?<![A-Za-z])sk-ant-[a-z]{3,8}\d\d-[\w-]{20}[\w-]*/g,
  "openai-key": /(?<![A-Za-z])sk-(?:proj|svcacct|admin)-[\w-]{40}[\w-]*/g,
  "google-key": /(?<![\w+/-])(?:AIza[\w-]{35}|GOCSPX-[\w-]{28})(?![\w-])/g,
  "gitlab-token": /(?<![A-Za-z])gl(?:pat|dt|rt|ptt)-[\w-]{20}[\w-]*/g,
  "stripe-key": /(?<![A-Za-z])[sr]k_live_[A-Za-z0-9]{20}[A-Za-z0-9]*/g,
  "hugging-face-token": /\bhf_[A-Za-z0-9]{34}\b/g,
  "pypi-token": /(?<![A-Za-z])pypi-AgE[\w-]{50}[\w-]*/g,
  // Also elliptic-curve, encrypted and PGP keys, and one that a log cut short.
  "private-key": new RegExp(
    `-{5}BEGIN[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-{5}${PEM_HEADERS}[^A-Za-z0-9]{1,80}[A-Za-z0-9+/]{40}(?:${PEM_REST})`,
    "g",
  ),
};

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour code starts with one
const ESCAPE = /\\[nrt]|%(?:3[AD]|2[CF])|(?:\x1b|\\u001b)\[[\d;]{0,20}m/g;

/** Escapes end in a letter, which would hide the start of a token. Blanks of the same length keep every offset. */
export function withoutEscapes(text: string): string {
  return text.replace(ESCAPE, (found) => (found === "\\n" ? " \n" : " ".repeat(found.length)));
}

export function providerSecrets(text: string): Match[] {
  return Object.entries(PROVIDER_FORMATS).flatMap(([rule, pattern]) =>
    matchesOf(text, "secret", pattern, ([token]) => !isPlaceholderToken(token)).map((match) => ({ ...match, rule })),
  );
}

const URL_LOGIN = /(?<lead>:\/\/)([^\s:/@"'`]{0,256}):([^\s/@"'`]{4,256})(?=@([\w.-]{1,256}|\[::1\]))/g;

export function urlPasswords(text: string): Match[] {
  return matchesOf(text, "url-password", URL_LOGIN, ([, , user, password = "", host = ""]) => {
    const isForShow = password === user || password === "x-oauth-basic" || isPlaceholderValue(password);
    // A host with no dot is a container beside the program, whose short password guards nothing.
    const isScratch = !looksRandom(password) && (isPlaceholderHost(host) || !host.includes("."));
    return !isForShow && !isScratch;
  });
}

const ASSIGNMENT =
  /(?<lead>(pass(?:word|wd|phrase)|[_-]pass|secret|token|(?:api|access|private|secret|signing|auth)[_-]?key)(["']?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}))(?:"([^\s"]{6,4096})"|'([^\s']{6,4096})'|([^\s"'`,;&]{6}[^\s"'`,;&]*))/gi;
/** What follows such a name in a program: an expression, a path or URL, a number, a type, or another name. */
const CODE = [
  /[()]|^[!=]|^[A-Za-z_]\w{0,60}[?!]?(?:\.|->|::)[A-Za-z_#]/,
  /^[.~]?\.?\/|^[a-z]+:\/\//,
  /^0x[\da-fA-F]{1,8}$/,
  /^Uint8Array/,
  /^[a-z]+(?:[A-Z][a-z]+){1,12}$|^[A-Z][A-Z0-9]*_[A-Z0-9_]+$/,
];
const AUTHORIZATION = /\b(?:Bearer|Basic) ([\w.+/=-]{16}[\w.+/=-]*)/g;
const WEB_TOKEN = /(?<![\w-])eyJ[\w-]{10}[\w-]*\.eyJ[\w-]{10}[\w-]*\.[\w-]{16}[\w-]*/g;

/** Values that have no provider's format, and look secret by their name or their place. */
export function secretLikeValues(text: string): Match[] {
  return [
    ...matchesOf(text, "secret-like", ASSIGNMENT, isSecretAssignment),
    ...matchesOf(
      text,
      "secret-like",
      AUTHORIZATION,
      ([, value = ""]) => looksRandom(value) && !isPlaceholderValue(value),
    ),
    ...matchesOf(text, "secret-like", WEB_TOKEN),
  ];
}

function isSecretAssignment([, , name = "", operator, doubleQuoted, singleQuoted, bare]: RegExpExecArray): boolean {
  const value = doubleQuoted ?? singleQuoted ?? bare ?? "";
  if (isPlaceholderValue(value) || (bare && CODE.some((form) => form.test(bare)))) return false;
  if (looksRandom(value)) return true;
  // People choose passwords, so one can be any word. Parsers and schemas are full of other short "tokens" and "keys".
  const isEnvironmentLine = operator === "=" && name === name.toUpperCase();
  return isEnvironmentLine || (/pass|secret/i.test(name) && /\d/.test(value) && /[a-z]/i.test(value));
}

/** Random text changes between digits, capitals and small letters every other character, and a name once a word. */
function looksRandom(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]{2,}|[a-z]|[A-Z]+|\d+/g) ?? [];
  return value.length >= 16 && runs.length * 3.5 >= value.length;
}

const NAMES_A_SECRET = /TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|_(?:KEY|PASS|PWD|PAT|AUTH)(?:_|$)/i;
const NAMES_ITS_PLACE = /_(?:ID|NAME|FILE|PATH|DIR|URL|URI|ARN|TYPE|SOCK|COMMAND|HELPER)$|^GIT_CONFIG_KEY_/i;
/** A value that is an ordinary word, a number or a path would be found in innocent text. */
const DISTINCTIVE = /^(?![~/])(?:(?=.*\d)(?=.*[a-z]).{8}|.{20})/is;

/** The values of this environment's secrets, which need have no provider's format. */
export function variableValues(text: string, environment: Variables): Match[] {
  const matches: Match[] = [];
  for (const value of secretValues(environment)) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length))
      matches.push({ kind: "variable-value", start, end: start + value.length });
  }
  return matches;
}

export function secretValues(environment: Variables): string[] {
  return Object.keys(environment).flatMap((name) => {
    const value = NAMES_A_SECRET.test(name) && !NAMES_ITS_PLACE.test(name) && environment[name]?.trim();
    return value && DISTINCTIVE.test(value) && !isPlaceholderValue(value) ? [value] : [];
  });
}

type Variables = Readonly<Record<string, string | undefined>>;

// A pasted link often loses its scheme.
const LINK = /(?:https?:\/\/|(?<![\w./-])[a-z0-9][a-z0-9.-]{0,250}\.[a-z]{2,24}\/)[^\s<>"'`()[\]]+/gi;
const SESSION_ID = /sessions?(?:[_-]?id)?[_/=-](?=([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[a-z0-9]{12,256}))/gi;
const FOOTER =
  /^(?:[ \t*_>\p{Extended_Pictographic}]|\u200d|\ufe0f|\ufeff|:\w{1,20}:|<\w{1,6}>){0,20}Generated (?:with|by) \[.*/gmu;

export function sessionLinks(text: string): Match[] {
  return matchesOf(text, "session-link", LINK, ([link]) =>
    [...link.matchAll(SESSION_ID)].some(([, id = ""]) => isSessionId(id)),
  );
}

function isSessionId(id: string): boolean {
  const isHexOrUuid = /^[0-9a-f-]+$/i.test(id);
  if (isHexOrUuid) return !/^[0-]+$/.test(id);
  return /\d/.test(id) && /[A-Z]/.test(id) && !isPlaceholderToken(id);
}

export function toolFooters(text: string): Match[] {
  return matchesOf(text, "tool-footer", FOOTER);
}
