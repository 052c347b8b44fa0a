import { TRIAL_BRANCH } from "../../activities/try/copy.ts";
import type { Delivery } from "../../activities/try/deliver.ts";
import type { Trial } from "../../activities/try/trial.ts";
import { Exit } from "../../domain/exit.ts";
import { NOTHING_CHECKED } from "../../domain/hand-off/notes.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { type Reason, reasonFor } from "../../domain/refusal.ts";
import { indented, shellWord } from "../../domain/text.ts";
import { describeReason, type Outcome } from "../output.ts";
import { exitAtEnd } from "../views/hand-off.ts";

export function stillRunning({ name, root, item }: Trial): Outcome {
  const resume = `abcd try --resume ${name}`;
  return {
    json: { trial: name, checkout: root, item, resume },
    text: `\nStopped watching. The agent may still be working.\nNext: follow it again with \`${resume}\`, or end it with \`(cd ${shellWord(root)} && abcd cancel ${item})\`.`,
    exit: Exit.pending,
  };
}

export function trialOutcome(trial: Trial, row: Row, delivery: Delivery | undefined, diffstat = ""): Outcome {
  const isEmpty = row.state === "passed" && !delivery;
  const reason = isEmpty ? reasonFor("trial-changed-nothing", {}) : row.reason && forTrial(trial, row, row.reason);
  const fetch = delivery && `git fetch ${shellWord(trial.root)} ${delivery.branch}:${delivery.branch}`;
  const passed = row.notes.includes(NOTHING_CHECKED) ? NOTHING_CHECKED : "This work passed the gates.";
  const verdict = reason ? "This work has not passed the gates." : passed;
  const parts = [
    row.report && `The agent reports: ${row.report.summary}`,
    delivery && `${verdict}\n${diffstat}`,
    row.notes.flatMap((text) => (text === NOTHING_CHECKED ? [] : [`Note: ${text}`])).join("\n"),
    delivery?.mixed.map((path) => `${path} also holds lines of abcd's set-up. Take them out by hand.`).join("\n"),
    `Your repository is untouched. The scratch copy stays in ${trial.folder} until you delete it. \`abcd prune\` does so once you have fetched its work.`,
    reason && fetch && `To look at the work as it is:\n${indented(fetch)}`,
    reason
      ? describeReason(reason)
      : `Next: fetch the branch, and review it.\n  ${fetch}\n  git log -p HEAD..${delivery?.branch}`,
  ];
  const landing = delivery ? { branch: delivery.branch, commit: delivery.commit, fetch } : null;
  return {
    json: { ...row, reason, landing, trial: trial.name, checkout: trial.root },
    text: parts.filter(Boolean).join("\n\n"),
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
  const where = `Run such commands after \`cd ${shellWord(root)}\`, then \`${resume}\` for the result.`;
  return { ...reason, fix: `${reason.fix} ${where}` };
}
