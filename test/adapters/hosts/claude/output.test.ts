import { expect, test } from "vitest";
import {
  ownWords,
  refusalFor,
  screenText,
  sessionInJson,
  sessionOnScreen,
} from "../../../../adapters/hosts/claude/output.ts";

const codeFor = (output, brief = "") =>
  refusalFor("claude", ownWords(screenText(output), brief), "/clone")?.reason.code;
/** As the real program draws a text: cursor moves for spaces, and its own line breaks. */
const drawn = (text) =>
  `\x1b7\x1b[r\x1b8\x1b[?25h\x1b[95m${text.replace(" ", "\x1b[39m\r\r\n").replaceAll(" ", "\x1b[8G")}\r\r\n\x1b[>4m\x1b[<u`;

test.each([
  ["Not logged in", "host-login-missing"],
  ["Error: Cloud sessions need a claude.ai sign-in.", "host-login-missing"],
  [
    '{"ok":false,"error":"Cloud sessions require a claude.ai login. Run /login to authenticate."}',
    "host-login-missing",
  ],
  ["Unable to get organization UUID", "host-login-missing"],
  ["Error: Cloud sessions aren't available with Amazon Bedrock.", "host-login-missing"],
  ["Login expired", "host-login-expired"],
  ["OAuth session expired and could not be refreshed", "host-login-expired"],
  ["OAuth token revoked", "host-login-expired"],
  ["Unable to create cloud session: OAuth token has expired", "host-login-expired"],
  ["Cloud sessions are disabled by your organization's policy", "host-refused"],
  ["Cloud sessions are unavailable while CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC is set", "host-refused"],
  ['--environment expects a self-hosted environment id (ccpool_...), got "env_1"', "host-environment-wrong-kind"],
  ["No cloud environment available", "host-refused"],
  ["It requires a git source, but no GitHub remote was detected", "host-refused"],
  ["--cloud cannot be combined with --print", "host-refused"],
  ["--cloud requires an interactive terminal", "host-refused"],
  ["a program can't drive a cloud session if another Claude Code session started it", "host-refused"],
  ["error: unknown option '--environment'", "host-refused"],
  ["Unable to connect to Anthropic services", "host-unreachable"],
  ["Session creation failed (status 404)", "host-refused"],
  ["Trust this folder?", "host-needs-consent"],
  ["Do you want to use this API key?", "host-needs-consent"],
  ["Upload it? enter to confirm", "host-needs-consent"],
  ["Unable to create cloud session", undefined],
  ["Session creation failed (status 502)", undefined],
  ["No such environment: ccpool_1", undefined],
  ["A session may have been created: look for it. Login expired", undefined],
  ["Created cloud session: abcd. Attach? enter to confirm", undefined],
  ["", undefined],
])("%s gives %s", (message, code) => {
  expect(codeFor(message)).toBe(code);
  expect(codeFor(drawn(message))).toBe(code);
});

test("a drawn text is shown as words alone", () => {
  expect(screenText(`${drawn("Trust this folder?")}\x1b]7501;?\x07\x1b[?u\x1b[c\x1b(B\x0f`)).toBe(
    "Trust\nthis folder?",
  );
});

test("an echoed brief is neither a failure nor a session", () => {
  const brief = "The page says Not logged in.\nView: https://claude.ai/code/session_old\n";
  expect(codeFor(brief, brief)).toBeUndefined();
  expect(codeFor(`${brief}Login expired`, brief)).toBe("host-login-expired");
  expect(sessionOnScreen(brief, brief)).toBeUndefined();
  expect(sessionOnScreen(`${brief}View: https://claude.ai/code/session_new?m=0`, brief)?.id).toBe("session_new");
});

test.each([
  ['A notice.\n{"ok":true,"session_id":"session_1","more":1}', { id: "session_1", link: null }],
  ['{"ok":false,"session_id":"session_1"}', undefined],
  ['{"ok":true}', undefined],
  ['{"ok":true,"session_id":"86cc29b6-56e0-4855-af4e-30e58b6d89d6"}', undefined],
])("only a hosted session counts: %j", (stdout, session) => {
  expect(sessionInJson(stdout)).toEqual(session);
});
