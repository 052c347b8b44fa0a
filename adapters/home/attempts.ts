import {
  ATTEMPT_FILES,
  type Attempt,
  type AttemptWith,
  attemptFrom,
  hasSession,
} from "../../domain/hand-off/attempt.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { resolveCommit } from "../git/history.ts";
import { stepFiles } from "./request-files.ts";
import { requestsFor } from "./requests.ts";

export const attemptFiles = stepFiles(ATTEMPT_FILES);

export async function readAttempt(id: RequestId): Promise<Attempt> {
  const { read } = attemptFiles;
  const [plan, reservation, launch, report, landing] = await Promise.all([
    read(id, "plan"),
    read(id, "reservation"),
    read(id, "launch"),
    read(id, "report"),
    read(id, "landing"),
  ]);
  return attemptFrom({ plan, reservation, launch, report, landing });
}

/** Refuses a step that is asked for before the one that leaves this file has run. */
export async function requireAttempt<Name extends Exclude<keyof Attempt, "stage">>(
  id: RequestId,
  file: Name,
): Promise<AttemptWith<Name>> {
  const attempt = await readAttempt(id);
  if (!attempt[file]) throw refusal("not-authorised", {});
  return attempt as AttemptWith<Name>;
}

/** The requests of one hand-off: its first, and each that followed a failed gate. */
export async function attemptsFrom(first: RequestId): Promise<RequestId[]> {
  const next = await attemptFiles.read(first, "next");
  return [first, ...(next ? await attemptsFrom(next.request) : [])];
}

/** For each item, this home's newest request that started a session, or may have. */
export async function lastLaunches(
  { root, originKey }: Checkout,
  items: readonly ItemId[],
): Promise<Map<ItemId, SendRequest>> {
  const launches = new Map<ItemId, SendRequest>();
  for (const request of (await requestsFor(items, ["send"])).toReversed()) {
    const attempt = !launches.has(request.item) && (await readAttempt(request.id));
    if (!attempt || !hasSession(attempt)) continue;
    // Its reservation tells a launch for this repository that was made under another of its URLs.
    if (request.originKey === originKey || (await resolveCommit(root, attempt.reservation.commit)))
      launches.set(request.item, request);
  }
  return launches;
}

/** This home's attempts at the item in this repository, oldest first. */
export async function attemptsAtItem({ originKey }: Checkout, item: ItemId): Promise<Attempt[]> {
  const requests = (await requestsFor([item], ["send", "collect"])).filter(
    (request) => request.originKey === originKey,
  );
  return Promise.all(requests.map(({ id }) => readAttempt(id)));
}

/** The person's consent to end the session. A cancellation through Temporal alone is none. */
export function recordCancel(id: RequestId): Promise<void> {
  return attemptFiles.write(id, "cancel", { askedAt: new Date().toISOString() });
}
