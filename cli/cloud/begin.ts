import { repositoryRoot } from "../../activities/git/checkout.ts";
import { begin } from "../../activities/session/begin.ts";
import type { BriefValues } from "../../activities/session/place.ts";
import { note, type Outcome } from "../output.ts";

export async function run(values: BriefValues): Promise<Outcome> {
  const { session, notes } = await begin(await repositoryRoot(process.cwd()), values);
  for (const text of notes) note(text);
  const { item, connector, branch, attempt = null } = session;
  return {
    json: { item, connector, branch, attempt },
    text: `You are on ${branch}, working on ${item}.\nNext: do the work as the brief says, then hand back.`,
  };
}
