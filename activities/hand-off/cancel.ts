import { recordCancel } from "../../adapters/home/attempts.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import { release } from "./reserve.ts";
import { endSession } from "./session.ts";

/** The steps with which a hand-off ends on a cancellation, for one whose workflow is gone. Says what became of the session. */
export async function cancelWithoutWorkflow(request: SendRequest): Promise<string> {
  await recordCancel(request.id);
  const session = await endSession(request);
  await release(request);
  return session;
}
