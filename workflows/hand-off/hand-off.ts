import { makeContinueAsNewFunc } from "@temporalio/workflow";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { RequestId } from "../../domain/ids.ts";
import { HAND_BACK_SIGNAL, type HandOffInput, handOffOptions } from "../contract.ts";
import { awaitHinted } from "../hinted-wait.ts";
import { type Ending, endingFor, stopped, timedOut } from "./endings.ts";
import { releasing } from "./reservation.ts";
import { exposeStatus, type Status } from "./status.ts";
import { adopt, check, collect, launch, nextAttempt, preflight, readReport, tellPerson } from "./steps.ts";

const REPORT = { what: "the report", signal: HAND_BACK_SIGNAL };

/** Hands one item to an agent, and ends with checked work or the reason why there is none. */
export async function handOff(input: HandOffInput): Promise<Progress> {
  const { request, from } = input;
  const status = exposeStatus(input);
  const story =
    from === "check"
      ? releasing(request, status, (reserve) => send(request, status, reserve))
      : takeUp(request, status);
  const ending = await story.catch((error: unknown) => endingFor(error, request, status));
  const progress = status.update({ ...ending, deadline: null });

  const next =
    from === "check" && ending.reason?.code === "gate-failed" && (await nextAttempt(request).catch(() => null));
  if (next) return continueAs({ ...input, request: next });
  await tellPerson(progress);
  return progress;
}

async function send(request: RequestId, status: Status, reserve: () => Promise<void>): Promise<Ending> {
  const { facts, deadlineMs, collect: collecting } = await check(request);
  status.update({ ...facts, state: "launching" });
  await reserve();

  const session = await launch(request);
  const deadline = new Date(Date.now() + deadlineMs);
  status.update({ state: session ? "working" : "unconfirmed", session, deadline: deadline.toISOString() });
  if (!session) await tellPerson(status.current);

  const reported = await awaitHinted(REPORT, deadline, () => readReport(request));
  if (!reported) return timedOut(request, status, deadlineMs);
  if (reported.report.state === "stopped") return { ...reported, ...stopped(status, reported.report) };
  status.update({ ...reported, state: "handed-back", deadline: null });
  return collecting === "auto" ? checkWork(request, status) : { state: "handed-back" };
}

/** `abcd collect`: any handed-back branch, whoever sent it. */
async function takeUp(request: RequestId, status: Status): Promise<Ending> {
  status.update(await adopt(request));
  return checkWork(request, status);
}

async function checkWork(request: RequestId, status: Status): Promise<Ending> {
  const { notes = [], ...landing } = await collect(request);
  status.update({ state: "preflight", landing, notes: [...status.current.notes, ...notes] });
  const checked = await preflight(request);
  const { notes: more, ...passed } = typeof checked === "string" ? { receipt: checked, notes: [] } : checked;
  return { state: "passed", landing: { ...landing, ...passed }, notes: [...status.current.notes, ...more] };
}

/** A new run would otherwise be listed with the memo and attributes of the attempt before it. */
function continueAs(input: HandOffInput): Promise<never> {
  const { memo, typedSearchAttributes } = handOffOptions(input, new Date());
  return makeContinueAsNewFunc<typeof handOff>({ memo, typedSearchAttributes })(input);
}
