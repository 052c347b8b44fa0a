import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { diffstat } from "../../adapters/git/history.ts";
import { readTrial, type Trial } from "../../adapters/home/trials.ts";
import { localHost } from "../../adapters/hosts/registry.ts";
import { removeFolder } from "../../adapters/system/files.ts";
import { Exit } from "../../domain/exit.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { isRefusal, Refusal } from "../../domain/refusal.ts";
import { collectItem } from "../collect.ts";
import { findRunAtWork, followHandOff } from "../follow.ts";
import { untilInterrupted } from "../interrupt.ts";
import { requireHandOffs, rowOfRun } from "../rows/hand-offs.ts";
import { draftFor, sendItem } from "../send.ts";
import { ui } from "../ui.ts";
import { type BeginOptions, beginTrial } from "./begin.ts";
import { makeTrialBranch, type TrialResult } from "./result.ts";

export interface TrialEnd {
  readonly row: Row;
  readonly result: TrialResult | undefined;
  readonly diffstat: string | undefined;
}

/** Begins a trial of the task, or finds the one to resume. */
export function openTrial(task: string, options: BeginOptions & { resume?: string }): Promise<Trial> {
  return options.resume === undefined ? untilInterrupted(() => beginTrial(task, options)) : readTrial(options.resume);
}

export async function finishTrial(trial: Trial, allowToolingChanges: true | undefined): Promise<TrialEnd> {
  const row = await handOff(await openCheckout(trial.root), trial, allowToolingChanges);
  const result = row.landing ? await makeTrialBranch(trial, row.landing.commit) : undefined;
  return { row, result, diffstat: result && (await diffstat(trial.root, trial.head, result.commit)) };
}

export type { Trial } from "../../adapters/home/trials.ts";

/** Takes the trial from wherever it stands to its end. */
async function handOff(checkout: Checkout, trial: Trial, allowToolingChanges: true | undefined): Promise<Row> {
  const { item } = trial;
  const [known] = await requireHandOffs(checkout, item);
  if (!known?.run) await send(checkout, trial, allowToolingChanges);
  ui.note(`This is trial ${trial.name}. Ctrl-C stops the watching, not the agent.`);
  const row = await rowOfRun(checkout, await followHandOff(checkout, item));
  if (!allowToolingChanges || row.reason?.code !== "tooling-changed") return row;
  await collectItem({ checkout, item }, { allowToolingChanges });
  return rowOfRun(checkout, await followHandOff(checkout, item));
}

async function send(checkout: Checkout, { item, folder }: Trial, allowToolingChanges: true | undefined): Promise<void> {
  try {
    const draft = await draftFor(checkout, item, { connector: localHost.kind, allowToolingChanges });
    const { row, exit } = await sendItem(checkout, draft);
    if (exit !== Exit.done && row.reason)
      throw new Refusal({ ...row.reason, fix: row.reason.fix.replace("send again", "run `abcd try` again") });
  } catch (error) {
    // The copy holds no work yet, unless the hand-off is running.
    if (isRefusal(error) && !(await findRunAtWork(checkout, item))) await removeFolder(folder);
    throw error;
  }
}
