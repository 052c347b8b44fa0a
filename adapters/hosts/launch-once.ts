import { setTimeout as delay } from "node:timers/promises";
import type { Session } from "../../domain/hand-off/progress.ts";
import { asRefusal, isRefusal } from "../../domain/refusal.ts";
import { journal } from "../home/request-files.ts";
import type { SessionContext } from "./host.ts";

/** A session may be listed only some seconds after it has been made. */
const PAUSES_MS = [0, 1_000, 3_000, 6_000];

/** A session's title on its host, by which it can be found again. */
export function sessionTitle({ item, attempt }: { readonly item: string; readonly attempt: string }): string {
  return `abcd ${item} ${attempt}`;
}

/** Asks for a session once. If the answer names none, and is no plain refusal, it looks for the session and never asks again. */
export async function launchOnce(
  { attempt }: SessionContext,
  create: () => Promise<Session | undefined>,
  find?: () => Promise<Session | undefined>,
): Promise<Session | undefined> {
  let session = await create().catch(async (error: unknown): Promise<undefined> => {
    if (isRefusal(error) && error.reason.code !== "forge-unreachable") throw error;
    await journal(attempt, `The host's answer named no session. ${asRefusal(error).detail ?? ""}`);
  });
  try {
    for (const pauseMs of find ? PAUSES_MS : []) session ??= await delay(pauseMs).then(find);
  } catch {
    // The session may be running by now, so this is no refusal.
  }
  return session;
}
