import { installService, uninstallService } from "../../workers/service.ts";
import type { Outcome } from "../output.ts";

export async function install(): Promise<Outcome> {
  const { file, startNow } = await installService();
  const lines = [
    `Wrote ${file}`,
    "From your next login, hand-offs go on with no verb. The service has your PATH but none of your keys, so a",
    "step that needs one waits or fails until you run a verb. Install it again if you move Node or abcd.",
    `Next: start it now with \`${startNow}\`.`,
  ];
  return { json: { file, installed: true, startNow }, text: lines.join("\n") };
}

export async function uninstall(): Promise<Outcome> {
  const { file, wasThere } = await uninstallService();
  const text = wasThere
    ? `Removed ${file}\nNext: \`abcd server stop\` ends a worker that it started.`
    : "No service is installed for this home. Nothing is left to do.";
  return { json: { file, installed: false }, text };
}
