import { DefaultLogger, type LogEntry, type Logger } from "@temporalio/worker";
import { createStream, type RotatingFileStream } from "rotating-file-stream";
import { homePath } from "../../adapters/home/home.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { KEPT_LOG_FILES, LOG_FILE, LOG_FOLDER, LogLine } from "../../domain/log-line.ts";

interface WorkerLog {
  readonly logger: Logger;
  close(): Promise<void>;
}

/** Temporal remarks on each kind of task that a worker does not serve. */
const IS_BY_DESIGN = /^No (workflows|Nexus services) registered/;

/** The worker's log: a line of JSON for each event, in files that rotate. A log that cannot be written stops no work. */
export function openWorkerLog(): WorkerLog {
  let stream: RotatingFileStream | undefined;
  let written = Promise.resolve();

  async function write(entry: LogEntry): Promise<void> {
    const line = `${JSON.stringify(await lineOf(entry))}\n`;
    const options = { path: homePath(LOG_FOLDER), size: "5M", rotate: KEPT_LOG_FILES, mode: 0o600 } as const;
    // A stream that has met a full disk stays broken, so the next line opens another.
    stream ??= createStream(LOG_FILE, options).on("error", () => {
      stream = undefined;
    });
    stream.write(line);
  }

  return {
    logger: new DefaultLogger("INFO", (entry) => {
      if (IS_BY_DESIGN.test(entry.message)) return;
      written = written.then(() => write(entry)).catch(() => {});
    }),
    async close() {
      await written;
      await new Promise((resolve) => (stream ? stream.end(resolve) : resolve(undefined)));
    },
  };
}

/** The schema drops every field that it does not name: Temporal adds task tokens and whole errors. */
async function lineOf({ level, message, timestampNanos, meta = {} }: LogEntry): Promise<LogLine> {
  const { error } = meta;
  return LogLine.parse({
    ...meta,
    time: new Date(Number(timestampNanos / 1_000_000n)).toISOString(),
    level: level.toLowerCase(),
    message: await maskText(message),
    error: error && (await maskText(String(level === "ERROR" ? (error.stack ?? error) : (error.message ?? error)))),
  });
}
