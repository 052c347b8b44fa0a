import { type BeginOptions, TRIAL_BRANCH } from "../app/try/begin.ts";
import { finishTrial, openTrial, type Trial, type TrialEnd } from "../app/try/try.ts";
import { Exit } from "../domain/exit.ts";
import { NOTHING_CHECKED } from "../domain/hand-off/notes.ts";
import type { Row } from "../domain/hand-off/row.ts";
import { describeReason, misuse, type Reason, reasonFor } from "../domain/refusal.ts";
import { indented, paragraphs, shellWord } from "../domain/text.ts";
import { type Outcome, present } from "./output.ts";
import { exitAtEnd } from "./views/hand-off.ts";

interface Options extends BeginOptions {
  readonly resume?: string;
  readonly allowToolingChanges?: true;
  readonly json?: true;
}

export async function run(typed: string | undefined, options: Options): Promise<Outcome> {
  const { resume, allowToolingChanges } = options;
  const task = typed?.replace(/\r\n?/g, "\n").trim() ?? "";
  if ((task === "") === (resume === undefined))
    throw misuse("try", "Give either a task, before any --gate, or --resume.");
  const trial = await openTrial(task, options);

  // From here on Ctrl-C stops the watching, never the hand-off.
  process.once("SIGINT", () => {
    present(stillRunning(trial), options.json === true);
    process.exit();
  });
  return trialOutcome(trial, await finishTrial(trial, allowToolingChanges));
}

function stillRunning({ name, root, item }: Trial): Outcome {
  const resume = `abcd try --resume ${name}`;
  return {
    json: { trial: name, checkout: root, item, resume },
    text: `\nStopped watching. The agent may still be working.\nNext: follow it again with \`${resume}\`, or end it with \`(cd ${shellWord(root)} && abcd cancel ${item})\`.`,
    exit: Exit.pending,
  };
}

function trialOutcome(trial: Trial, { row, result, diffstat = "" }: TrialEnd): Outcome {
  const isEmpty = row.state === "passed" && !result;
  const reason = isEmpty ? reasonFor("trial-changed-nothing", {}) : row.reason && forTrial(trial, row, row.reason);
  const fetch = result && `git fetch ${shellWord(trial.root)} ${result.branch}:${result.branch}`;
  const passed = row.notes.includes(NOTHING_CHECKED) ? NOTHING_CHECKED : "This work passed the gates.";
  const verdict = reason ? "This work has not passed the gates." : passed;
  const parts = [
    row.report && `The agent reports: ${row.report.summary}`,
    result && `${verdict}\n${diffstat}`,
    row.notes.flatMap((text) => (text === NOTHING_CHECKED ? [] : [`Note: ${text}`])).join("\n"),
    result?.mixed.map((path) => `${path} also holds lines of abcd's set-up. Take them out by hand.`).join("\n"),
    `Your repository is untouched. The scratch copy stays in ${trial.folder} until you delete it. \`abcd prune\` deletes it once you have fetched its work.`,
    reason && fetch && `To look at the work as it is:\n${indented(fetch)}`,
    reason
      ? describeReason(reason)
      : `Next: fetch the branch, and review it.\n  ${fetch}\n  git log -p HEAD..${result?.branch}`,
  ];
  const landing = result ? { branch: result.branch, commit: result.commit, fetch } : null;
  return {
    json: { ...row, reason, landing, trial: trial.name, checkout: trial.root },
    text: paragraphs(parts),
    exit: exitAtEnd({ state: isEmpty ? "refused" : row.state, reason }, false),
  };
}

/** A refusal's own advice names commands that only work inside the scratch checkout. */
function forTrial({ name, root }: Trial, { branch }: Row, reason: Reason): Reason {
  const resume = `abcd try --resume ${name}`;
  if (reason.code === "tooling-changed") {
    const diff = `git -C ${shellWord(root)} diff ${TRIAL_BRANCH}...origin/${branch}`;
    return {
      ...reason,
      fix: `Read the change with \`${diff}\`. To approve it, run \`${resume} --allow-tooling-changes\`.`,
    };
  }
  const where = `Run those commands in the scratch copy, after \`cd ${shellWord(root)}\`. Then run \`${resume}\` to see the result.`;
  return { ...reason, fix: `${reason.fix} ${where}` };
}
