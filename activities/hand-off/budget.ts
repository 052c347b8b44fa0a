import { setTimeout as delay } from "node:timers/promises";
import { attemptFiles, readAttempt } from "../../adapters/home/attempts.ts";
import { drainFiles, readTurns, sendsOf } from "../../adapters/home/drains.ts";
import { readStoredReason } from "../../adapters/home/request-files.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { cancelSignal } from "../../adapters/system/scope.ts";
import { type Allowance, allowanceOf, type SessionCost } from "../../domain/drain/budget.ts";
import { hasSession, isPastDeadline } from "../../domain/hand-off/attempt.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { plannedSession } from "./session.ts";
import { readUsages } from "./usage.ts";

/** How long after its hand-off a session that still runs may take to name its whole cost. */
const DUE_FOR_MS = { late: 5 * 60_000, otherwise: 15_000 };

/** Whether a drain's budget lets it pay for another session. It is all read from the home, so no restart loses a sum. */
export async function readAllowance(id: RequestId | undefined): Promise<Allowance> {
  const drain = id && (await readRequest(id));
  if (drain?.kind !== "drain" || drain.budget === undefined) return { is: "go" };
  const requests = await sendsOf(await readTurns(drain.id));
  const usages = new Map((await readUsages(requests)).map(({ request, usage }) => [request.id, usage.usd]));
  const resumedAt = (await drainFiles.read(drain.id, "control"))?.resumedAt ?? "";
  const costs = await Promise.all(
    requests.map((request) => costOf(request, usages.get(request.id) ?? null, resumedAt)),
  );
  return allowanceOf(drain.budget, costs.flat());
}

async function costOf(request: SendRequest, usd: number | null, resumedAt: string): Promise<SessionCost[]> {
  const { id } = request;
  const [attempt, closed] = await Promise.all([readAttempt(id), attemptFiles.read(id, "closed")]);
  if (!hasSession(attempt)) return closed ? [] : [{ is: "running", usd }];
  if (!closed && !isPastDeadline(attempt, new Date())) return [{ is: "running", usd }];
  const usage = await attemptFiles.read(id, "usage");
  const isLimited = await wasLimited(id);
  // A report may come before its session's figure, whatever it says.
  if (closed && usage?.isFinal === false && (attempt.report || !isLimited)) {
    const isLate = (await plannedSession(request).catch(ifRefused()))?.driver.hasLateUsage;
    if (Date.now() < Date.parse(closed.at) + DUE_FOR_MS[isLate ? "late" : "otherwise"]) return [{ is: "due", usd }];
  }
  if (isLimited) return [{ is: "limited", usd: usd ?? (usage?.outputTokens === 0 ? 0 : null) }];
  return [{ is: "ended", usd, isSeen: request.createdAt < resumedAt }];
}

export const FIGURE_EVERY_MS = 5_000;

/** Waits until no session's figure is due any more. */
export async function awaitFigures(id: RequestId | undefined): Promise<void> {
  for (;;) {
    const allowance = await readAllowance(id);
    if (allowance.is !== "wait" || !allowance.isFigureDue) return;
    await delay(FIGURE_EVERY_MS, undefined, { signal: cancelSignal() });
  }
}

/** The home has the word of the host, or of the session, that a rate limit or a spent plan ended it. */
export async function wasLimited(id: RequestId): Promise<boolean> {
  const [ending, report] = await Promise.all([readStoredReason(id, "session-ended"), attemptFiles.read(id, "report")]);
  return ending?.retryAt !== undefined || report?.isLimited === true;
}
