import { controlServer, installService, readWorkerLog, type ServerStatus, uninstallService } from "../app/server.ts";
import type { LogLine } from "../domain/log-line.ts";
import { misuse } from "../domain/refusal.ts";
import { columns } from "../domain/text.ts";
import { parseCount } from "./input.ts";
import type { Outcome } from "./output.ts";

type Action = "start" | "stop" | "status" | "logs" | "install" | "uninstall";

export async function run(action: Action, { lines }: { lines?: string }): Promise<Outcome> {
  if (action === "logs") return logs(lines);
  if (lines !== undefined) throw misuse("server", "--lines goes with `server logs`.");
  if (action === "install") return install();
  return action === "uninstall" ? uninstall() : statusOutcome(await controlServer(action));
}

function statusOutcome(json: ServerStatus): Outcome {
  const { address, serverPid, workerPid, embedded, home } = json;
  const lines = [
    ...columns([
      [
        "Temporal",
        !embedded
          ? `external, at ${address}`
          : serverPid
            ? `running at ${address}, process ${serverPid}`
            : "not running",
      ],
      ["Worker", workerPid ? `running, process ${workerPid}` : "not running"],
      ["Home", home],
    ]),
    workerPid
      ? "Next: `abcd ui` opens the Web UI, and `abcd server stop` stops both."
      : "Any command that needs the server and the worker starts them, and open hand-offs go on from where they were.",
  ];
  return { json, text: lines.join("\n") };
}

async function install(): Promise<Outcome> {
  const { file, startNow } = await installService();
  const lines = [
    `Wrote ${file}`,
    "From your next login, hand-offs go on with no command. The service has your PATH but none of your keys, so a",
    "step that needs one waits or fails until you run a command. Install it again if you move Node or abcd.",
    `Next: start it now with \`${startNow}\`.`,
  ];
  return { json: { file, installed: true, startNow }, text: lines.join("\n") };
}

async function uninstall(): Promise<Outcome> {
  const { file, wasThere } = await uninstallService();
  const text = wasThere
    ? `Removed ${file}\nNext: \`abcd server stop\` ends a worker that it started.`
    : "No service is installed for this home. Nothing is left to do.";
  return { json: { file, installed: false }, text };
}

async function logs(typedCount = "100"): Promise<Outcome> {
  const { lines, folder } = await readWorkerLog(parseCount(typedCount, "--lines", "server"));
  const where = `The files are in ${folder}, with what the server and a crashed worker printed.`;
  return {
    json: lines,
    text: [...lines.map(describeLine), lines.length > 0 ? where : "The worker has logged nothing."].join("\n"),
  };
}

function describeLine({ time, level, message, error, ...fields }: LogLine): string {
  const named = Object.entries(fields).map(([name, value]) => `${name}=${value}`);
  return [time, level.padEnd(5), message, ...named, error].filter(Boolean).join("  ");
}
