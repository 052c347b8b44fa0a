import { homePath } from "../../activities/home/home.ts";
import { readText } from "../../activities/system/files.ts";
import { KEPT_LOG_FILES, LOG_FILE, LOG_FOLDER, LogLine } from "../../domain/log-line.ts";
import { parseCount } from "../input.ts";
import type { Outcome } from "../output.ts";

export async function logs(typedCount = "100"): Promise<Outcome> {
  const count = parseCount(typedCount, "--lines", "server");
  let lines: LogLine[] = [];
  for (let age = 0; age <= KEPT_LOG_FILES && lines.length < count; age++) {
    const text = (await readText(homePath(LOG_FOLDER, age === 0 ? LOG_FILE : `${LOG_FILE}.${age}`))) ?? "";
    lines = [...text.split("\n").flatMap(parseLine), ...lines].slice(-count);
  }
  const where = `The files are in ${homePath(LOG_FOLDER)}, with what the server and a crashed worker printed.`;
  return {
    json: lines,
    text: [...lines.map(describeLine), lines.length > 0 ? where : "The worker has logged nothing."].join("\n"),
  };
}

/** A crash or a full disk can leave half a line, which the next one then follows with no break. */
function parseLine(text: string): LogLine[] {
  try {
    return [LogLine.parse(JSON.parse(text.slice(text.lastIndexOf('{"time":'))))];
  } catch {
    return [];
  }
}

function describeLine({ time, level, message, error, ...fields }: LogLine): string {
  const named = Object.entries(fields).map(([name, value]) => `${name}=${value}`);
  return [time, level.padEnd(5), message, ...named, error].filter(Boolean).join("  ");
}
