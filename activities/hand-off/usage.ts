import { setTimeout as delay } from "node:timers/promises";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { attemptFiles, readAttempt } from "../../adapters/home/attempts.ts";
import { requestsFor } from "../../adapters/home/requests.ts";
import { hasSession } from "../../domain/hand-off/attempt.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { newerUsage, type Total, totalOf, type Usage } from "../../domain/usage.ts";
import { plannedSession, sessionStatus } from "./session.ts";

/** An agent on this computer prints its usage as it exits, which is a moment after it has handed back. */
const EXIT_WAIT_MS = 10_000;
const EXIT_POLL_MS = 200;
/** A session that outlives its hand-off is asked after for this long. */
const ASKED_FOR_MS = 60 * 60_000;
const MOST_ASKED = 10;

/** Asks the host once more as a hand-off ends, and notes that it has. */
export async function closeSession(request: SendRequest): Promise<void> {
  const { id } = request;
  const attempt = await readAttempt(id);
  const planned = hasSession(attempt) && (await plannedSession(request).catch(ifRefused()));
  if (planned && !(await attemptFiles.read(id, "usage"))?.isFinal) {
    const end = performance.now() + (attempt.report && planned.driver.sessionFolder ? EXIT_WAIT_MS : 0);
    while ((await sessionStatus(planned)).state === "running" && performance.now() < end) await delay(EXIT_POLL_MS);
  }
  await attemptFiles.create(id, "closed", { at: new Date().toISOString() });
}

export interface SessionUsage {
  readonly request: SendRequest;
  readonly usage: Usage;
}

/** What each of these requests that started a session has used. One whose figure may still change is asked again. */
export async function readUsages(requests: readonly SendRequest[]): Promise<SessionUsage[]> {
  let asked = 0;
  async function usageOf(request: SendRequest): Promise<Usage> {
    const kept = await attemptFiles.read(request.id, "usage");
    const closed = kept && !kept.isFinal && (await attemptFiles.read(request.id, "closed"));
    if (!closed || ++asked > MOST_ASKED) return newerUsage(kept, null);
    const status = await plannedSession(request).then(sessionStatus, ifRefused());
    const usage = newerUsage(kept, status?.usage);
    if (Date.now() > Date.parse(closed.at) + ASKED_FOR_MS)
      await attemptFiles.write(request.id, "usage", { ...usage, isFinal: true });
    return usage;
  }
  const found = await Promise.all(
    requests.toReversed().map(async (request) => {
      const launch = await attemptFiles.read(request.id, "launch").catch(ifRefused());
      if (!launch || launch.refused) return [];
      return [{ request, usage: await usageOf(request).catch(() => newerUsage(undefined, null)) }];
    }),
  );
  return found.flat().reverse();
}

/** This home's sessions in this repository, oldest first. */
export async function readSessions(
  { originKey }: Pick<Checkout, "originKey">,
  items: readonly ItemId[] | "all",
): Promise<SessionUsage[]> {
  return readUsages((await requestsFor(items, ["send"])).filter((request) => request.originKey === originKey));
}

export function totalsByItem(sessions: readonly SessionUsage[]): (item: ItemId) => Total {
  const byItem = new Map<ItemId, Usage[]>();
  for (const { request, usage } of sessions) byItem.set(request.item, [...(byItem.get(request.item) ?? []), usage]);
  return (item) => totalOf(byItem.get(item) ?? []);
}
