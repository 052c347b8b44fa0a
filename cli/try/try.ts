import { type Checkout, openCheckout } from "../../activities/git/checkout.ts";
import { removeFolder } from "../../activities/git/clone.ts";
import { diffstat } from "../../activities/git/history.ts";
import { thisComputer } from "../../activities/hosts/registry.ts";
import { deliver } from "../../activities/try/deliver.ts";
import { readTrial, type Trial } from "../../activities/try/trial.ts";
import { Exit } from "../../domain/exit.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { CommitId } from "../../domain/ids.ts";
import { isRefusal, Refusal, refusal } from "../../domain/refusal.ts";
import { run as collect } from "../collect.ts";
import { follow } from "../hand-offs/follow.ts";
import { openRun } from "../hand-offs/open-run.ts";
import { detailedRow, requireHandOffs } from "../hand-offs/rows.ts";
import { sendItem } from "../hand-offs/start.ts";
import { untilInterrupted } from "../interrupt.ts";
import { note, type Outcome, present } from "../output.ts";
import { draftFor } from "../send.ts";
import { type BeginOptions, beginTrial } from "./begin.ts";
import { stillRunning, trialOutcome } from "./view.ts";

interface Options extends BeginOptions {
  readonly resume?: string;
  readonly allowToolingChanges?: true;
  readonly json?: true;
}

export async function run(typed: string | undefined, options: Options): Promise<Outcome> {
  const { resume, allowToolingChanges } = options;
  const task = typed?.replace(/\r\n?/g, "\n").trim() ?? "";
  if ((task === "") === (resume === undefined))
    throw refusal("usage", { verb: "try", problem: "Give either a task, before any --gate, or --resume." });
  const trial =
    resume === undefined ? await untilInterrupted(() => beginTrial(task, options)) : await readTrial(resume);

  // From here on Ctrl-C stops the watching, never the hand-off.
  process.once("SIGINT", () => {
    present(stillRunning(trial), options.json === true);
    process.exit();
  });
  const checkout = await openCheckout(trial.root);
  const row = await handOff(checkout, trial, allowToolingChanges);
  const delivery = row.landing ? await deliver(trial, CommitId.parse(row.landing.commit)) : undefined;
  return trialOutcome(trial, row, delivery, delivery && (await diffstat(trial.root, trial.head, delivery.commit)));
}

/** Takes the trial from wherever it stands to its end. */
async function handOff(checkout: Checkout, trial: Trial, allowToolingChanges: true | undefined): Promise<Row> {
  const { item } = trial;
  const [known] = await requireHandOffs(checkout, item);
  if (!known?.run) await send(checkout, trial, allowToolingChanges);
  note(`This is trial ${trial.name}. Ctrl-C stops the watching, not the agent.`);
  const row = await detailedRow(item, await follow(checkout, item));
  if (!allowToolingChanges || row.reason?.code !== "tooling-changed") return row;
  process.chdir(trial.root);
  await collect(item, { allowToolingChanges });
  return detailedRow(item, await follow(checkout, item));
}

async function send(checkout: Checkout, { item, folder }: Trial, allowToolingChanges: true | undefined): Promise<void> {
  try {
    const draft = await draftFor(checkout, item, { connector: thisComputer.kind, allowToolingChanges });
    const { row, exit } = await sendItem(checkout, draft);
    if (exit !== Exit.done && row.reason)
      throw new Refusal({ ...row.reason, fix: row.reason.fix.replace("send again", "run `abcd try` again") });
  } catch (error) {
    // The copy holds no work yet, unless the hand-off is running.
    if (isRefusal(error) && !(await openRun(checkout, item))) await removeFolder(folder);
    throw error;
  }
}
