import { appendFile, readFile, rename, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Decision } from "../../domain/guard/verdict.ts";
import { LOCAL_FOLDER } from "../../domain/paths.ts";

const MAX_BYTES = 64 * 1024;
const CODES_SHOWN = 5;
const ALLOWED = "allowed";

function logFiles(root: string): { current: string; older: string } {
  const current = join(root, LOCAL_FOLDER, "cloud", "guard.log");
  return { current, older: `${current}.1` };
}

/** A time, an event and a code: never the command. A failure to log changes nothing. */
export async function logDecision(root: string, event: "tool" | "stop", decision: Decision): Promise<void> {
  const { current, older } = logFiles(root);
  const code = decision.is === "allow" ? ALLOWED : decision.reason.code;
  try {
    await appendFile(current, `${new Date().toISOString()} ${event} ${code}\n`);
    if ((await stat(current)).size > MAX_BYTES) await rename(current, older);
  } catch {
    // The decision stands.
  }
}

/** The codes of the latest decisions here that were more than a plain "allowed", oldest first. */
export async function lastGuardCodes(root: string): Promise<string[]> {
  const { current, older } = logFiles(root);
  const texts = await Promise.all([older, current].map((file) => readFile(file, "utf8").catch(() => "")));
  const codes = texts.join("").match(/(?<=^\S+ \w+ )[a-z-]+$/gm) ?? [];
  return codes.filter((code) => code !== ALLOWED).slice(-CODES_SHOWN);
}
