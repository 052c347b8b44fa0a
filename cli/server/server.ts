import { refusal } from "../../domain/refusal.ts";
import type { Outcome } from "../output.ts";
import { logs } from "./logs.ts";
import { install, uninstall } from "./service.ts";
import { start, status, stop } from "./status.ts";

const ACTIONS = { start, stop, status, install, uninstall };

export async function run(action: keyof typeof ACTIONS | "logs", { lines }: { lines?: string }): Promise<Outcome> {
  if (action === "logs") return logs(lines);
  if (lines !== undefined) throw refusal("usage", { verb: "server", problem: "--lines goes with `server logs`." });
  return ACTIONS[action]();
}
