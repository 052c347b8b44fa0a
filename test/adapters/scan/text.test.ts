import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { maskText, requireClean, scanBytes, scanText, shortenHomes } from "../../../adapters/scan/text.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { embargoOf } from "../../../domain/scan/embargo.ts";
import { describeFindings } from "../../../domain/scan/finding.ts";
import {
  ADVISORY,
  address,
  embargoState,
  footer,
  githubToken,
  homeOf,
  noise,
  privateKey,
  sessionLink,
} from "../../support/leaks.ts";

const embargo = embargoOf([{ path: "worktrees/abc/embargo", state: embargoState() }]);
const summary = (findings) => findings.map(({ level, rule }) => `${level} ${rule}`);
const withHome = (HOME, work) => inScope({ environment: { HOME } }, work);
const login = (password, host) => `postgres:${"//"}app:${password}@${host}/app`;
const UUID = "3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c";
const PASSWORD = `PASS${"WORD"}`;

const STOPPED = [
  ["high github-token", githubToken()],
  ["high github-token", `GITHUB_TOKEN=${githubToken()}`],
  ["high github-token", `{"log":"one\\n${githubToken()}"}`],
  ["high github-token", `\x1b[31m${githubToken()}\x1b[0m`],
  ["high github-token", `${githubToken()} // secretlint-disable-line`],
  ["high npm-token", `npm_${noise(36)}`],
  ["high slack-token", `xox${"b"}-1234567890-${noise(24)}`],
  ["high aws-key", `AK${"IA"}${noise(16).toUpperCase()}`],
  ["high aws-key", `aws_secret_access_key = ${noise(40)}`],
  ["high anthropic-key", `sk-ant-${"oat01"}-${noise(60)}`],
  ["high anthropic-key", `sk-ant-${"api03"}-${noise(93)}AA`],
  ["high anthropic-key", `sk-ant-${"oat01"}-${noise(60)}-example`],
  ["high openai-key", `sk-${"proj"}-${noise(100)}`],
  ["high google-key", `AI${"za"}${noise(35)}`],
  ["high gitlab-token", `gl${"pat"}-${noise(20)}`],
  ["high stripe-key", `sk_${"live"}_${noise(24)}`],
  ["high hugging-face-token", `hf_${noise(34)}`],
  ["high pypi-token", `pypi-${"AgE"}${noise(80)}`],
  ["high private-key", privateKey()],
  ["high private-key", privateKey("EC ", `MHc${noise(157)}`).replaceAll("\n", "\r\n")],
  ["high private-key", privateKey().replace("\n", "\nProc-Type: 4,ENCRYPTED\n\n")],
  ["high private-key", privateKey().split("\n").slice(0, 3).join("\n")],
  ["high private-key", JSON.stringify({ key: privateKey("") })],
  ["high url-password", login("w1nter!", "db.corp.net")],
  ["high session-link", sessionLink()],
  ["high session-link", `[log](${sessionLink(UUID)})`],
  ["high session-link", sessionLink("0123456789abcdef").replace("https://", "")],
  ["high session-link", sessionLink(UUID).replace("_", "s/")],
  ["high tool-footer", footer],
  ["high tool-footer", `🤖 _${footer.replace("with", "by")}_`],
  ["high home-path", `File "${homeOf("ada")}/app.py", line 3`],
  ["high home-path", `at file://${homeOf("ada")}/x.js:1`],
  ["high home-path", `TARGET ${homeOf("ada")}/out`],
  ["high home-path", `git diff HEAD ${homeOf("ada")}/x.js`],
  ["high home-path", `GET /Us${"ers"}/ada/x.js`],
  ["high home-path", `cc -I${homeOf("ada")}/include`],
  ["high home-path", `/Us${"ers"}/zoë`],
  ["high home-path", `C:\\Us${"ers"}\\nat\\x`],
  ["high embargo", ADVISORY.title],
  ["medium email", `Write to ${address("ada")}.`],
  ["medium phone-number", `+44 ${"20"} 7946 0958`],
  ["medium social-security-number", `078-${"05"}-1120`],
  ["medium card-number", `4539 1488 ${"0343"} 6467`],
  ["medium secret-like", `DB_${PASSWORD}=swordfish`],
  ["medium secret-like", `"apiKey": "${noise(32)}"`],
  ["medium secret-like", `Authorization: Bearer ${noise(40)}`],
  ["medium secret-like", `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`],
];

describe("public text", () => {
  test.each(STOPPED)("gives a %s (case %#), on its line", async (expected, text) => {
    const findings = await scanText(`First line.\r\n\n${text}\nLast line.`, "a.md", embargo);
    expect(summary(findings)).toEqual([expected]);
    expect(findings[0]).toEqual({ ...findings[0], file: "a.md", line: 3, fingerprint: undefined });
  });

  test.each([
    `gh${"p"}_${"x".repeat(36)}`,
    `AK${"IA"}IOSFODNN7EXAMPLE`,
    `sk-ant-${"oat01"}-your-token-goes-here-example`,
    `xox${"b"}-not-a-real-token`,
    "npm_package_config_some_long_option_name",
    "account_id = 123412341234",
    privateKey().replace(/\n.*\n/s, "\n...\n"),
    login("postgres", "localhost:5432"),
    login("hunter22", "db"),
    login("<password>", "db.corp.net"),
    login("$DB_PASS", "db.corp.net"),
    `${PASSWORD}=changeme API_TOKEN=$API_TOKEN SECRET=<your secret>`,
    "const token = process.env.TOKEN2; secret: Uint8Array; password: string; token: 'keyword'",
    'token = firstTokenOfTheLine; apiKey: "myServiceApiKeyName"; STENCIL_PASS: 0x0B96',
    "https://docs.example/session-management-in-2026 and https://docs.example/session/introduction",
    sessionLink("01XXXXXXXXXXXXXXXX"),
    `The docs are ${footer.toLowerCase()}, and a line starting \`${footer}\` is refused.`,
    `${homeOf("user")}/app, /Users/you/app, ${homeOf("<name>")}, ${homeOf("$USER")}, /Users/Shared`,
    `GET ${homeOf("feed")} and POST ${homeOf("settings")}/save give 500`,
    `https://site.example${homeOf("feed")}, src${homeOf("view")}, .${homeOf("view")}, ${homeOf("index.html")}`,
    "you@example.com git@github.com:o/r.git logo@2x.png zod@4.6.7 1+me@users.noreply.github.com",
    "2026-12-01 10:00:00 +0100, +1 555-0100, 4242 4242 4242 4242, 4539 1488 0343 6468",
  ])("lets through %j", async (text) => {
    expect(await scanText(text, "a.md", embargo)).toEqual([]);
  });

  test("a file name that is itself private is not repeated", async () => {
    const [finding] = await scanText(ADVISORY.title, "iss-9-overflow-in-the-cafe-s-exporter.md", embargo);
    expect(finding.file).toBe("iss-9-[removed: embargo].md");
  });

  test("a long list is cut, with what blocks at its top", async () => {
    const findings = await scanText(`${`${address("ada")}\n`.repeat(5000)}${githubToken()}`, "a\x1b[2J\n.md");
    const lines = describeFindings(findings).split("\n");
    expect(lines).toHaveLength(21);
    expect(lines[0]).toMatch(/^HIGH github-token at a\ufffd\[2J \.md:5001: Remove/);
    expect(lines[20]).toBe("…and 4981 more.");
  });
});

describe("bytes", () => {
  const text = `\ufeffone\r\n${githubToken()}\r\n${ADVISORY.title}`;
  const both = ["high github-token", "high embargo"];

  test.each([
    ["UTF-8 with a mark", Buffer.from(text), both],
    ["UTF-16LE", Buffer.from(text, "utf16le"), both],
    ["UTF-16BE", Buffer.from(text, "utf16le").swap16(), both],
    ["Latin-1", Buffer.from(text.slice(1), "latin1"), [...both, "medium undecodable"]],
    ["UTF-16 with no mark", Buffer.from(`a\n${githubToken()}`, "utf16le"), [both[0], "medium undecodable"]],
    ["a binary", Buffer.from(`a\0${githubToken()}\0b`), [both[0], "medium undecodable"]],
    ["UTF-8 behind a UTF-16 mark", Buffer.from(`\xff\xfe\n${githubToken()} `, "latin1"), [both[0]]],
    ["an archive", gzipSync(githubToken().repeat(9)), ["medium undecodable"]],
    ["an empty file", Buffer.alloc(0), []],
  ])("%s", async (_, bytes, expected) => {
    expect(summary(await scanBytes(bytes, "f", embargo))).toEqual(expected);
  });
});

describe("requireClean", () => {
  test("refuses a HIGH finding, and says where without saying what", async () => {
    const { reason } = await requireClean(`ok\n${githubToken()}`, "the brief").catch((error) => error);
    expect(reason).toMatchObject({
      code: "scan-high",
      message: expect.stringContaining("github-token at the brief:2"),
    });
    expect(JSON.stringify(reason)).not.toContain(githubToken().slice(4, 12));
  });

  test("returns the MEDIUM ones", async () => {
    expect(summary(await requireClean(address("ada"), "the brief"))).toEqual(["medium email"]);
  });
});

describe("shortenHomes", () => {
  test.each([
    ["/srv/ada", `at ${homeOf("bo")}/x.js and /srv/ada/y.js.`, "at ~/x.js and ~/y.js."],
    ["/srv/ada/", "cd /srv/ada.", "cd ~."],
    ["/srv/ada", "/srv/adam /old/srv/ada", "/srv/adam /old/srv/ada"],
    [homeOf("user"), `${homeOf("user")}/repo`, "~/repo"],
    ["/", "/etc/hosts", "/etc/hosts"],
    ["/srv/ada", `C:\\Us${"ers"}\\Ada L\\x /mnt/c/Us${"ers"}/ada/x`, "~\\x ~/x"],
  ])("with the home %s: %s", (home, text, expected) => {
    expect(withHome(home, () => shortenHomes(text))).toBe(expected);
  });
});

describe("maskText", () => {
  test("keeps what is around each match", async () => {
    const text = `${homeOf("ada")}/x: ${githubToken()} for ${address("ada")}\naws_secret_access_key=${noise(40)}\n${privateKey()}\nend`;
    expect(await maskText(text)).toBe(
      "~/x: [removed: github-token] for [removed: email]\naws_secret_access_key=[removed: aws-key]\n[removed: private-key]\nend",
    );
  });

  test("gives text that scans clean, however the leaks are joined", async () => {
    const piece = fc.constantFrom(...STOPPED.map(([, text]) => text), " ", "\n", "\0", "/", "=", "token: ");
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      const masked = await maskText(pieces.join(""), embargo);
      expect(masked).not.toBe("[removed: unmaskable]");
      expect(await scanText(masked, "f", embargo)).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
