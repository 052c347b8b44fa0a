import { makeContinueAsNewFunc } from "@temporalio/workflow";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { RequestId } from "../../domain/ids.ts";
import { type HandOffInput, handOffOptions } from "../contract.ts";
import { startEvidence } from "../evidence/evidence.ts";
import { withReservation } from "../reservation.ts";
import { awaitReport } from "./await-report.ts";
import { endingFor, type HandOffEnding, stopped, timedOut } from "./endings.ts";
import { exposeHandOffStatus, type HandOffStatus } from "./status.ts";
import { type At, adopt, check, collect, launch, nextAttempt, preflight, reserve, tellPerson } from "./steps.ts";

/** Hands one item to an agent, and ends with checked work or the reason why there is none. */
export async function handOff(input: HandOffInput): Promise<Progress> {
  const { request, from } = input;
  const status = exposeHandOffStatus(input);
  const story =
    from === "check"
      ? withReservation(request, status, (reserveItem) => send(request, status, reserveItem))
      : takeUp(request, status);
  const ending = await story.catch((error: unknown) => endingFor(error, request, status));
  const progress = status.update({ ...ending, deadline: null });

  const next =
    from === "check" && ending.reason?.code === "gate-failed" && (await nextAttempt(request).catch(() => null));
  if (next) return continueAs({ ...input, request: next });
  await tellPerson(progress);
  return progress;
}

async function send(
  request: RequestId,
  status: HandOffStatus,
  reserveItem: () => Promise<void>,
): Promise<HandOffEnding> {
  const checked = await check(request);
  status.update({ ...checked.facts, state: "launching" });
  const reserved = await reserve(checked.id, reserveItem);

  const { id: launched, session } = await launch(reserved.id);
  const deadline = new Date(Date.now() + checked.deadlineMs);
  status.update({ state: session ? "working" : "unconfirmed", session, deadline: deadline.toISOString() });
  if (!session) await tellPerson(status.current);

  const received = await awaitReport(launched, status, deadline, checked.startMs);
  if (!received) return timedOut(request, status, checked);
  const { id: reported, ...facts } = received;
  if (facts.report.state === "stopped") return { ...facts, ...stopped(status, facts.report) };
  status.update({ ...facts, state: "handed-back", deadline: null, reason: null });
  return checked.collect === "auto" ? checkWork(reported, status) : { state: "handed-back" };
}

/** `abcd collect`: any handed-back branch, whoever sent it. */
async function takeUp(request: RequestId, status: HandOffStatus): Promise<HandOffEnding> {
  const { id: reported, ...facts } = await adopt(request);
  status.update(facts);
  return checkWork(reported, status);
}

async function checkWork(reported: At<"reported">, status: HandOffStatus): Promise<HandOffEnding> {
  const { id: collected, notes = [], ...landing } = await collect(reported);
  status.update({ state: "preflight", landing, notes: [...status.current.notes, ...notes] });
  const { notes: more, evidence, ...passed } = await preflight(collected);
  if (evidence) await startEvidence(evidence);
  return { state: "passed", landing: { ...landing, ...passed }, notes: [...status.current.notes, ...more] };
}

/** A new run would otherwise be listed with the memo and attributes of the attempt before it. */
function continueAs(input: HandOffInput): Promise<never> {
  const { memo, typedSearchAttributes } = handOffOptions(input, new Date());
  return makeContinueAsNewFunc<typeof handOff>({ memo, typedSearchAttributes })(input);
}
