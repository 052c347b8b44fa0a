import { readCommitTexts } from "../../adapters/git/commits.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { attemptFiles, requireAttempt } from "../../adapters/home/attempts.ts";
import { signOfLifeBranch } from "../../domain/branches.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";
import { readPushedWork } from "./leftovers.ts";

/** When the session first gave a sign of life, if that has been noted. */
async function readStart(id: RequestId): Promise<string | undefined> {
  return (await attemptFiles.read(id, "start"))?.at;
}

/** The first sign stands. The session's clock may be wrong, so its time is kept between the launch and now. */
export async function noteStart(id: RequestId, at = new Date().toISOString()): Promise<string | undefined> {
  const launchedMs = Date.parse((await requireAttempt(id, "launch")).launch.startedAt);
  await attemptFiles.create(id, "start", {
    at: new Date(Math.max(launchedMs, Math.min(Date.parse(at), Date.now()))).toISOString(),
  });
  return readStart(id);
}

/** Looks in a fetched origin for what `begin` leaves, or else for a push of work. */
export async function findStart(
  root: string,
  origin: Origin,
  request: SendRequest,
  name: string,
): Promise<string | undefined> {
  const { id, item } = request;
  const known = await readStart(id);
  if (known) return known;
  const [sign, tip] = [signOfLifeBranch(name, id), name].map((branch) => origin.branches.get(branch));
  const [first] = sign
    ? await readCommitTexts(root, [sign])
    : (await readPushedWork(root, origin.base, [{ item, branch: tip && { name, tip }, launched: request }])).flat();
  return first && noteStart(id, first.committedAt);
}
