import { repositoryRoot } from "../../activities/git/checkout.ts";
import { installScreen } from "../../activities/guard/tool-call.ts";
import { dropRoot } from "../../activities/machine/drop-root.ts";
import { begin } from "../../activities/session/begin.ts";
import type { BriefValues } from "../../activities/session/place.ts";
import { HOW_TO_LEAVE_ROOT } from "../../domain/machine.ts";
import { note, type Outcome } from "../output.ts";

/** screen.ts, bundled. The build puts it here. */
declare const SCREEN_CODE: string;

export async function run(values: BriefValues): Promise<Outcome> {
  const root = await repositoryRoot(process.cwd());
  const user = await dropRoot(root);
  const { session, notes } = await begin(root, values).finally(() => installScreen(root, SCREEN_CODE));
  for (const text of notes) note(text);
  const { item, connector, branch, attempt = null } = session;
  return {
    json: { item, connector, branch, attempt, user: user?.name ?? null },
    text: `You are on ${branch}, working on ${item}.\n${user ? `${HOW_TO_LEAVE_ROOT}\n` : ""}Next: do the work as the brief says, then hand back.`,
  };
}
