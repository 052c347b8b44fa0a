import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import type * as z from "zod";
import { withoutInvisibles } from "../text.ts";
import { KNOWN_KEYS } from "./checklist.ts";

/** A text in a checklist, and the words by which a message names its place. */
interface ChecklistField {
  readonly name: string;
  readonly text: string;
}

const DEEPEST_NESTING = 8;

/** Such as `items[2].promise.act`. A key that the format lacks could itself be a credential, so it is not repeated. */
function fieldName(path: readonly PropertyKey[]): string {
  const steps = path.map((step) =>
    typeof step === "number" ? `[${step}]` : `.${KNOWN_KEYS.has(String(step)) ? String(step) : "<unknown key>"}`,
  );
  return steps.join("").replace(/^\./, "") || "the top level";
}

/** Every key, string and comment of a JSON text, and what keeps it from being read. Comments and trailing commas do not. */
export function checklistFieldsOf(json: string): { fields: ChecklistField[]; faults: string[] } {
  const fields: ChecklistField[] = [];
  const faults: string[] = [];
  const keys = new Set<string>();
  let isBroken = false;
  const breaks = (fault: string): void => {
    if (!isBroken) faults.push(fault);
    isBroken = true;
  };
  const enters = (line: number, path: readonly unknown[]): void => {
    if (path.length > DEEPEST_NESTING) throw new RangeError(`line ${line + 1}: it is nested too deeply`);
  };
  try {
    visit(
      json,
      {
        onObjectBegin: (_offset, _length, line, _column, path) => enters(line, path()),
        onArrayBegin: (_offset, _length, line, _column, path) => enters(line, path()),
        onObjectProperty(key, _offset, _length, line, _column, path) {
          const name = `${fieldName([...path(), key])} (line ${line + 1})`;
          const identity = JSON.stringify([...path(), key]);
          const fault = KNOWN_KEYS.has(key) ? keys.has(identity) && "the key is repeated" : unknownKey(key);
          if (!KNOWN_KEYS.has(key)) fields.push({ name, text: key });
          if (fault && !isBroken) faults.push(`${name}: ${fault}`);
          keys.add(identity);
        },
        onLiteralValue(value, _offset, _length, _line, _column, path) {
          if (typeof value === "string") fields.push({ name: fieldName(path()), text: value });
        },
        onComment(offset, length, line) {
          fields.push({ name: `the comment on line ${line + 1}`, text: json.slice(offset, offset + length) });
        },
        onError: (code, offset, _length, line, column) =>
          breaks(`line ${line + 1}, column ${column + 1}: it is not JSON (${syntaxFault(code, json[offset])})`),
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    breaks(error.message);
  }
  return { fields, faults };
}

function unknownKey(key: string): string {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");
  const meant = [...KNOWN_KEYS].find((known) => letters(known) === letters(key));
  return meant ? `write it as ${meant}` : "a checklist has no such key";
}

function syntaxFault(code: ParseErrorCode, found = ""): string {
  if (/['‘’“”]/.test(found)) return "JSON takes only straight double quotes";
  if (found === "`") return "take the Markdown fence away";
  if (found === "") return "it ends too soon";
  if (/\s/.test(found)) return "a space that is not the plain one";
  return printParseErrorCode(code)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
}

export function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code !== "unrecognized_keys") return `${fieldName(issue.path)}: ${issue.message}`;
  return issue.keys.map((key) => `${fieldName([...issue.path, key])}: the key does not belong here`).join("\n");
}

const CREDENTIAL = String.raw`\b(?:token|secret|password|passphrase|credential|(?:api|private|signing|ssh|access)[ _-]?key)s?\b`;
const SECRET_VARIABLE = String.raw`(?:[A-Z0-9]{1,30}_){0,6}(?:TOKEN|SECRET|PASSWORD|(?:API|ACCESS|PRIVATE|SECRET|SIGNING)_?KEY)\b`;
const HASH = String.raw`\b(?:hash|sha-?\d{1,3}|md5|digest|fingerprint|checksum)`;

/** What is no credential, and still gives one away or leads to it. Other text may say these things; a checklist may not. */
const POINTERS: Readonly<Record<string, readonly RegExp[]>> = {
  "key-file": [
    /\.(?:ssh|gnupg|password-store)[\\/](?!config\b|known_hosts\b)\w|\bid_(?:rsa|dsa|ecdsa|ed25519)\b(?!\.pub)/i,
    /[\w-]\.(?:pem|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab)\b|[\\/][\w.-]{1,100}\.key\b(?![.(]\w)/i,
    /[\\/][._](?:netrc|npmrc|pypirc|pgpass)\b|\.git-credentials\b|\/run\/secrets\/\w/i,
    /\.aws[\\/]credentials|\.kube[\\/]config|\.docker[\\/]config\.json|\bgh[\\/]hosts\.yml/i,
    /(?:credentials|service[_-]account)\.json\b|(?:~|\$HOME)[\\/]\S{0,200}(?:auth\.json|token|secret|credential|key\b)/i,
    new RegExp(String.raw`(?:\b(?:cat|source)|${CREDENTIAL} (?:is|are|lives?) in) \S{0,200}\.env\b(?!\.example)`, "i"),
  ],
  "keychain-item": [
    /\b(?:op|keychain|keyring|vault):\/\/\S|\barn:aws:secretsmanager:/i,
    /\b(?:keychain|keyring|1password|bitwarden|lastpass) (?:item|entry)(?::| named| called| ?["'`])/i,
    /\b(?:in|from) (?:the |my )?(?:keychain|keyring|1password|bitwarden|lastpass),? (?:under|as|item|entry)\b/i,
  ],
  "retrieval-command": [
    /\bgh auth (?:token\b|status .{0,80}(?:--show-token|-t\b))|\bgit credential(?:-\w+)? (?:fill|get)\b/i,
    /\bfind-(?:generic|internet)-password\b|\bsecret-tool (?:lookup|search)\b|\b(?:keyring|bw) get\b/i,
    /\bop (?:read|item get)\b|\b(?:go|l)?pass show\b|\bvault (?:kv get|read)\b|--export-secret-(?:sub)?keys?\b/i,
    /\b(?:print|get)-(?:access|identity|session)-token\b|\bget-(?:secret-value|login-password)\b/i,
    /\bsecrets versions access\b|\bkeyvault secret show\b|\bkubectl get secrets?\b|\bsops (?:-d|--decrypt)\b/i,
    new RegExp(String.raw`(?:\$\{?|\$env:|\bprintenv )${SECRET_VARIABLE}`),
  ],
  "credential-part": [
    /\b(?:gh[pousr]_|github_pat_|gl(?:pat|rt)-|sk-(?:ant-[a-z]+\d\d|proj)-|[sr]k_live_|xox[abp]-)(?![xX]{4})[A-Za-z0-9]{4}/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{4}/,
    new RegExp(
      String.raw`${CREDENTIAL}.{0,40}?(?:(?:start|begin|end)(?:s|ing)(?: with| in)?|last (?:4|four)(?: \w+)?:?) ["'…. ]{0,5}(?=\w{0,20}\d)\w{4}`,
      "i",
    ),
  ],
  "credential-hash": [
    /\bSHA256:[A-Za-z0-9+/]{43}(?![A-Za-z0-9+/])|\$(?:2[aby]\$\d\d|argon2\w{1,2})\$/,
    new RegExp(String.raw`(?:${CREDENTIAL}.{0,40}${HASH}|${HASH}.{0,40}${CREDENTIAL}).{0,20}\b[0-9a-f]{16}`, "i"),
  ],
};

/** The kinds of pointer to a credential that the text holds, as far as a pattern can tell. */
export function pointersIn(text: string): string[] {
  return Object.entries(POINTERS).flatMap(([kind, patterns]) =>
    patterns.some((pattern) => pattern.test(text)) ? [kind] : [],
  );
}

/** What the text says once its invisible characters, percent escapes, base64 or hex are undone. */
export function decodingsOf(text: string): string[] {
  const plain = withoutInvisibles(text.normalize("NFKC")).replace(/%([0-9a-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const decoded = (runs: RegExp, encoding: BufferEncoding, offsets: readonly number[]): string[] =>
    (plain.match(runs) ?? [])
      // A run may start with a word that is not part of it.
      .flatMap((run) => offsets.map((offset) => Buffer.from(run.slice(offset), encoding).toString("latin1")))
      .flatMap((bytes) => bytes.match(/[ -~\n]{16,}/g) ?? []);
  return [
    ...(plain === text ? [] : [plain]),
    ...decoded(/[\w+/-]{22,}/g, "base64", [0, 1, 2, 3]),
    ...decoded(/[0-9a-f]{32,}/gi, "hex", [0, 1]),
  ];
}
