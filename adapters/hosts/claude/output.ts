import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { limitIn } from "../../../domain/host-limit.ts";
import { type Refusal, refusal } from "../../../domain/refusal.ts";
import { oneLine, shellWord } from "../../../domain/text.ts";
import { jsonIn } from "../json.ts";
import { LOG_IN } from "./tool.ts";

/** A local run also prints a `session_id`, which is a UUID. */
export const HostedId = z.string().regex(/^(?:session|cse)_[\w-]+$/);

const Created = z.object({ ok: z.literal(true), session_id: HostedId, url: z.url().nullable().catch(null) });

const ESC = "\u001b";
const MOVES_RIGHT = new RegExp(`${ESC}\\[\\d*[GC]`, "g");
// Node's own pattern leaves a part of these: private modes, window commands, and saving the cursor.
const OTHER_CONTROLS = new RegExp(
  `${ESC}(?:\\[[<=>?][\\d;]*[a-z]|\\][^\u0007${ESC}]*(?:\u0007|${ESC}\\\\)|[78])|\u000f`,
  "g",
);

/** The lines that a terminal would show. The tool parts its words by moving the cursor, not by spaces. */
export function screenText(output: string): string {
  return stripVTControlCharacters(output.replace(MOVES_RIGHT, " ").replace(OTHER_CONTROLS, ""))
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .join("\n");
}

export function sessionInJson(stdout: string): Session | undefined {
  const [created] = stdout.split("\n").flatMap((line) => Created.safeParse(jsonIn(line)).data ?? []);
  return created && { id: created.session_id, link: created.url };
}

/** The tool may echo the brief, so a session that the brief names is not the new one. */
export function sessionOnScreen(screen: string, brief: string): Session | undefined {
  const links = [...screen.matchAll(/^View: +(https:\/\/claude\.ai\/code\/((?:session|cse)_[\w-]+))/gm)];
  return links.map(([, link = "", id = ""]) => ({ id, link })).find(({ id }) => !brief.includes(id));
}

const LONGEST_QUOTE = 1_000;

/** Failures that come before a session is made. The first match wins. */
const FAILURES = [
  [/Login expired|OAuth session expired|OAuth token (revoked|has expired)/, "host-login-expired", LOG_IN],
  [/Not logged in|Cloud sessions (need|require) a|Unable to get organization UUID/, "host-login-missing", LOG_IN],
  [/Cloud sessions aren.t available with/, "host-login-missing", LOG_IN],
  [/Cloud sessions are disabled by your organization/, "host-refused", "Ask an administrator to allow them."],
  [/Cloud sessions are unavailable while/, "host-refused", "Unset that variable."],
  [/expects a self-hosted environment id/, "host-environment-wrong-kind", "For an env_ id, use the routine route."],
  [/No cloud environment available/, "host-refused", "Make an environment at https://claude.ai/code."],
  [/no GitHub remote was detected/, "host-refused", "origin must be a GitHub repository."],
  [/a program can.t drive a cloud session/, "host-refused", "Send from your own terminal, or use the routine route."],
  [
    /--cloud (cannot be combined with|requires an interactive terminal)|Without an interactive terminal|unknown option '--/,
    "host-refused",
    "This version of claude cannot start a session this way. Run `claude update`, or use the routine route.",
  ],
  [/Unable to connect to Anthropic services/, "host-unreachable", ""],
  [/(Unable to create cloud session|Session creation failed).*\b401\b/, "host-login-expired", LOG_IN],
  // With no such status, the tool's general failures also cover an answer that was lost on its way back.
  [/(Unable to create cloud session|Session creation failed).*\b(40[034]|422|429)\b/, "host-refused", ""],
] as const;

const LACKS_THE_APP = /--ref .*cannot be honored|GitHub app (?:is not set up|must be installed)/i;
export const INSTALL_THE_APP = "Install the Claude GitHub App on the repository, at https://github.com/apps/claude";

export const MAY_HAVE_STARTED = /Created cloud session|may have (been created|started)|"ok": ?true/;
const ASKS_AT_START =
  /trust this folder|Do you trust the files|use this API key|Choose the text style|Select login method/i;
const ASKS = /enter to (confirm|continue|select)|\(y\/n\)/i;

/** What the tool said in its own words. A brief that it echoes may quote any of its messages. */
export function ownWords(screen: string, brief: string): string {
  const flat = (text: string): string => text.replace(/\s+/g, " ").trim();
  const echoed = brief
    .split("\n")
    .map(flat)
    .filter((line) => line.length >= "Not logged in".length);
  return echoed.reduce((words, line) => words.replace(line, "…"), flat(screen));
}

export function quoteTool(words: string): string {
  return `claude said: ${oneLine(words, LONGEST_QUOTE) || "nothing"}`;
}

export function isQuestion(words: string): boolean {
  return ASKS_AT_START.test(words) || ASKS.test(words);
}

/** The refusal that the tool's words stand for, where they prove that nothing started. */
export function refusalFor(connector: string, words: string, clone: string): Refusal | undefined {
  if (MAY_HAVE_STARTED.test(words)) return undefined;
  if (isQuestion(words)) {
    // Any other question comes up only on the way to a session.
    const flags = ASKS_AT_START.test(words) ? "" : " --cloud 'Reply OK, and change nothing.'";
    return refusal(
      "host-needs-consent",
      { connector, command: `cd ${shellWord(clone)} && claude${flags}` },
      quoteTool(words),
    );
  }
  if (LACKS_THE_APP.test(words))
    return refusal("host-lacks-repository", { connector, remedy: INSTALL_THE_APP }, quoteTool(words));
  const [, code, advice] = FAILURES.find(([pattern]) => pattern.test(words)) ?? [];
  const refused = code && refusal(code, { connector }, `${quoteTool(words)}\n${advice}`);
  return code === "host-refused" ? refused?.limitedUntil(limitIn(words, new Date())) : refused;
}
