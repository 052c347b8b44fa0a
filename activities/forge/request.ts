import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Answer, complaintIn, rateLimitWaitMs } from "../../domain/forge/answer.ts";
import { type Refusal, refusal } from "../../domain/refusal.ts";
import { utcSeconds } from "../../domain/text.ts";
import { cancelSignal } from "../system/scope.ts";
import { barePath, type Call, callApi, loginKey, noUsableAnswer, requestLine } from "./gh.ts";

const SHORT_WAIT_MS = 10_000;
const MOST_TRIES = 3;
const MOST_LOGINS = 100;

/** When each rate-limited login may call again. GitHub bans one that keeps calling. */
const silentUntilMs = new LRUCache<string, number>({ max: MOST_LOGINS });

/**
 * Gives a 2xx or 304 answer, or refuses. It repeats a call only after a rate limit, which proves that nothing happened.
 */
export async function request(call: Call): Promise<Answer> {
  const login = loginKey(call.host);
  let detail: string | undefined;
  for (let tries = 0; ; tries++) {
    const untilMs = silentUntilMs.get(login) ?? 0;
    const waitMs = untilMs - Date.now();
    if (waitMs > SHORT_WAIT_MS || tries === MOST_TRIES) {
      const until = utcSeconds(new Date(Math.ceil(untilMs / 1000) * 1000));
      throw refusal("forge-rate-limited", { host: call.host, until }, detail);
    }
    if (waitMs > 0) await sleep(waitMs, undefined, { signal: cancelSignal() });
    // Another call may have met a longer limit during the wait.
    if ((silentUntilMs.get(login) ?? 0) > untilMs) continue;

    const answer = await callApi(call);
    if (answer.status < 300 || answer.status === 304) return answer;
    const askedMs = rateLimitWaitMs(answer, Date.now());
    if (askedMs === undefined) throw failure(call, answer);
    silentUntilMs.set(login, Math.max(Date.now() + askedMs, silentUntilMs.get(login) ?? 0));
    detail = complaintIn(answer);
  }
}

function failure(call: Call, answer: Answer): Refusal {
  const { host } = call;
  const { status } = answer;
  const words = complaintIn(answer);
  if (status === 401) return refusal("forge-login", { host }, words);
  if (status === 404 || status === 410) return refusal("forge-not-found", { host, path: barePath(call) }, words);
  if (status === 408 || status >= 500) return noUsableAnswer(call, `HTTP ${status} ${words}`);
  return refusal("forge-refused", { host, request: requestLine(call), status }, words);
}
