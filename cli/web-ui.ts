import open from "open";
import { startWebUi } from "../app/server.ts";
import { note, type Outcome } from "./output.ts";

export async function run(typed: string | undefined, { json }: { json?: true }): Promise<Outcome> {
  const url = await startWebUi(typed);
  if (!json && process.stdout.isTTY) await open(url).catch(() => note("No browser could be opened."));
  return { json: { url }, text: `The Temporal Web UI is at ${url}\nIt stays on until \`abcd server stop\`.` };
}
