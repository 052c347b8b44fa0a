import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";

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

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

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
