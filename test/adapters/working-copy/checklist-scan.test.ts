import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { checkChecklist, rulesBrokenBy } from "../../../adapters/working-copy/checklist-scan.ts";
import { checklistText, entry, FULL_ENTRY } from "../../support/checklist.ts";
import { address, githubToken, noise } from "../../support/leaks.ts";

const TOKEN = githubToken();
const TEXT = checklistText([FULL_ENTRY]);
const check = (text) => checkChecklist(Buffer.from(text));

test.each([
  [`use ${Buffer.from(`me:${TOKEN}`).toString("base64")}`, "github-token, encoded"],
  [`see key-${Buffer.from(TOKEN).toString("base64url")}`, "github-token, encoded"],
  [Buffer.from(TOKEN).toString("hex"), "github-token, encoded"],
  [TOKEN.replace("_", "%5F"), "github-token, encoded"],
  [TOKEN.replace("p", "p\u200b"), "github-token, encoded"],
  [`use ${TOKEN.slice(0, 12)}…`, "credential-part"],
  ["the token ending in 4f9a", "credential-part"],
  [`the token's sha256 is ${createHash("sha256").update(TOKEN).digest("hex")}`, "credential-hash"],
  [`the one with SHA256:${noise(43)}`, "credential-hash"],
  ["sign with ~/.ssh/deploy", "key-file"],
  ["the app's is certs/app.private-key.pem", "key-file"],
  [String.raw`see .aws\credentials`, "key-file"],
  ["read ~/.config/tool/token", "key-file"],
  ["the password is in deploy/.env", "key-file"],
  ["op://Work/Registry/credential", "keychain-item"],
  ['keychain item "release"', "keychain-item"],
  ["it is in the keychain under release", "keychain-item"],
  ["run gh auth token first", "retrieval-command"],
  ["security find-generic-password -s release -w", "retrieval-command"],
  ["pass show work/registry", "retrieval-command"],
  ["publish with $NPM_TOKEN", "retrieval-command"],
  [`write to ${address("dana")}`, "email"],
])("text %# is refused by its rule", async (text, rule) => expect(await rulesBrokenBy(text)).toEqual([rule]));

test.each([
  "Make the tokenizer accept a trailing comma",
  `Revert the token refresh in ${createHash("sha1").update("a commit").digest("hex")}`,
  "Add .env to .gitignore, and support .pem files",
  "Read config.key before src/cache.key.ts",
  "Tests pass on Windows",
  "Store tokens in the keychain",
  "Reject a token that starts with whitespace",
  "Rename GITHUB_TOKEN in the workflow",
  "Document ~/.ssh/config",
  "Split packages/server/src/authentication/providers/index.ts",
])("%s is ordinary work", async (text) => expect(await rulesBrokenBy(text)).toEqual([]));

test.each(
  Object.entries({
    "CRLF and a byte-order mark": `\ufeff${TEXT.replaceAll("\n", "\r\n")}`,
    "UTF-16": Buffer.from(`\ufeff${TEXT}`, "utf16le"),
    "comments and trailing commas": TEXT.replace('"releases"', '"releases", // for the tag'),
    "capitals and spaces": TEXT.replace('"waiting"', '" Waiting "').replace('"none"', '"None"'),
    "a time spelt loosely": TEXT.replace("T07:30:00Z", " 07:30 UTC").replace("00:00:00Z", "00:00:00+0000"),
  }),
)("a file with %s reads the same", async (_, saved) => {
  expect((await check(saved)).checklist.items).toEqual([FULL_ENTRY]);
});

test.each([
  ["", "line 1, column 1: it is not JSON (it ends too soon)"],
  [`\`\`\`json\n${TEXT}\`\`\``, "take the Markdown fence away"],
  [TEXT.replace('"tag it"', "“tag it”"), "line 14, column 16: it is not JSON (JSON takes only straight double quotes)"],
  [Buffer.from(TEXT, "latin1"), "save it as UTF-8"],
  ["[".repeat(100_000), "nested too deeply"],
  [" ".repeat(2 ** 20 + 1), "it is over"],
  ["[]", "the top level: expected an object"],
  [TEXT.replace("/v1", "/v2"), "schema: "],
  [TEXT.replace('"state"', '"title": "Again", "state"'), "items[0].title (line 9): the key is repeated"],
  [TEXT.replace("waits_on", "waitsOn"), "items[0].<unknown key> (line 10): write it as waits_on"],
  [checklistText([entry("A", { act: "x" })]), "items[0].act: the key does not belong here"],
  [TEXT.replace("07:30:00Z", "07:30:00"), "items[0].next_look: expected an RFC 3339 time with its zone"],
  [TEXT.replace("forge-token", "my laptop's"), "items[0].credential.kind: expected one of"],
  [TEXT.replace('"releases"', ""), "items[0].credential.scope: expected at least one"],
  [checklistText([entry("Two\nlines")]), "items[0].title: expected one line"],
  [checklistText([entry("é".repeat(201))]), "items[0].title: expected at most 200"],
  [checklistText([entry("A"), entry("B")]), "items[1].id: items[0] has the same id"],
])("bad file %# is refused with its cause", async (text, fault) => {
  expect(await check(text)).toEqual({ is: "invalid", faults: [expect.stringContaining(fault)] });
});

test("an unknown key or a broken value that could be a password is not repeated", async () => {
  const password = noise(14);
  for (const text of [checklistText([entry("A", { [password]: 1 })]), TEXT.replace('"tag it"', password)]) {
    const checked = await check(text);
    expect(checked.is).toBe("invalid");
    expect(checked.faults.join()).not.toContain(password.slice(0, 4));
  }
});
