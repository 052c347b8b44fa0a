import { isDeepStrictEqual } from "node:util";
import { type Found, findNewer } from "../../activities/checklist/find.ts";
import { type Reading, readChecklist, rewriteChecklist } from "../../activities/checklist/store.ts";
import type { Checklist } from "../../domain/checklist/checklist.ts";
import { carriedOn } from "../../domain/checklist/same-task.ts";
import { Exit } from "../../domain/exit.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { indented, shellWord } from "../../domain/text.ts";
import { note, type Outcome, print } from "../output.ts";
import { confirm } from "../prompt.ts";
import { enterWorkingCopy } from "./place.ts";
import { describeChecklist, describeFault } from "./view.ts";

interface Options {
  readonly yes?: true;
  readonly json?: true;
}

export async function run({ yes, json: asJson }: Options): Promise<Outcome> {
  // A folder that only holds repositories is a fine place to ask from.
  const root = await enterWorkingCopy().catch((error: unknown) => {
    if (!isRefusal(error, "no-repository")) throw error;
  });
  const own: Reading = root ? await readChecklist(root) : { checklist: undefined };
  const { newer: found, notes } = await findNewer(process.cwd(), root || undefined, own.checklist);
  const newer = isDeepStrictEqual(found?.checklist.items, own.checklist?.items) ? undefined : found;
  if (own.fault && !own.checklist && !newer) throw own.fault;
  for (const text of notes) note(text);
  if (own.fault) note(`abcd: ${describeFault(own)}`);

  const proposed = newer ? "newer" : own.fault ? "last-good" : own.checklist ? "own" : null;
  const json = { own: own.checklist ?? null, newer: newer ?? null, proposed, isRestored: false, notes };
  const offer = describeOffer(own.checklist, newer);
  if (!root && newer) return { json, text: `${offer}\n\nNext: carry on there, with \`cd ${shellWord(newer.root)}\`.` };
  if (!root || proposed === null)
    return {
      json,
      text: "No checklist was found.\nNext: start one in a repository, with `abcd checklist add <title>`.",
    };
  if (proposed === "own") return { json, text: `${offer}\n\nNo newer one for this task was found. Carry on from it.` };

  const proposal = newer
    ? `copy the newer one ${own.fault ? "over the damaged file" : "here"}, keeping the open items that only this working copy has`
    : "put the last good copy back, in place of the damaged file";
  if (!asJson) print(`${offer}\n\nProposed: ${proposal}.`);
  if (!(yes ?? (asJson ? false : await confirm("Do that?"))))
    return { json, text: "Nothing was changed.\nNext: `abcd checklist restore --yes` does it.", exit: Exit.confirm };
  const restored = await rewriteChecklist(root, ({ checklist = own.checklist }) =>
    newer ? carriedOn(newer.checklist.items, checklist?.items ?? []) : (checklist?.items ?? []),
  );
  return { json: { ...json, own: restored, isRestored: true }, text: `\nRestored: ${describeChecklist(restored)}` };
}

function describeOffer(own: Checklist | undefined, newer: Found | undefined): string {
  const why = newer?.shares
    ? `it shares ${newer.shares}`
    : "the newest found, and nothing here says which task is yours";
  return [
    own ? `This working copy's:\n${indented(describeChecklist(own))}` : "There is no checklist here to carry on from.",
    newer && `Newer, in ${newer.root} (${why}):\n${indented(describeChecklist(newer.checklist))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
