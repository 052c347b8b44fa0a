import { reasonFor } from "../../domain/refusal.ts";
import { formatDuration } from "../../domain/text.ts";
import { HAND_BACK_SIGNAL } from "../contract.ts";
import { listenFor } from "../wait-for-signal.ts";
import type { HandOffStatus } from "./status.ts";
import { type At, type Received, readReport, tellPerson } from "./steps.ts";

/** Waits for a sign of life, telling the person if none comes in time, and then for the report. Null at the deadline. */
export async function awaitReport(
  launched: At<"launched">,
  status: HandOffStatus,
  deadline: Date,
  startMs = Number.POSITIVE_INFINITY,
): Promise<Received | null> {
  const wait = listenFor(HAND_BACK_SIGNAL);
  let heldUpBy: string | undefined;
  async function look(): ReturnType<typeof readReport> {
    const heard = await readReport(launched);
    if (heard?.report) return heard;
    const { startedAt, session, holdUp } = heard ?? {};
    if (session && !status.current.session) status.update({ state: "working", session });
    if (startedAt && !status.current.startedAt) status.update({ state: "working", startedAt, reason: null });
    if (holdUp?.code !== heldUpBy) {
      heldUpBy = holdUp?.code;
      status.update({ reason: holdUp ?? null });
      if (holdUp) await tellPerson(status.current);
    }
    return startedAt || holdUp ? heard : null;
  }

  if (Date.now() + startMs < deadline.getTime()) {
    const heard = await wait("a sign of life", new Date(Date.now() + startMs), look);
    if (heard?.report) return heard;
    if (!heard) await tellPerson(status.update({ reason: notStarted(status, startMs) }));
  }
  return wait("the report", deadline, () => look().then((heard) => (heard?.report ? heard : null)));
}

function notStarted({ current: { item } }: HandOffStatus, startMs: number): ReturnType<typeof reasonFor> {
  return reasonFor("never-started", {
    deadline: formatDuration(startMs),
    session: "abcd goes on waiting, and launches nothing.",
    next: `If nothing runs there, run \`abcd cancel ${item}\`, then \`abcd retry ${item}\`.`,
  });
}
