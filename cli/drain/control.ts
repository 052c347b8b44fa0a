import { writeControl, writeSurvey } from "../../activities/drain/records.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { fetchOrigin } from "../../activities/git/fetch.ts";
import { recordRequest } from "../../activities/home/requests.ts";
import { chooseConnector, readPublishedProject } from "../../activities/project/project.ts";
import { reservationBranch } from "../../domain/branches.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import { refusal } from "../../domain/refusal.ts";
import { ownDrain, signalDrain, startDrain } from "../../workers/drains.ts";
import { withTemporal } from "../../workers/temporal.ts";
import type { DrainSignal } from "../../workflows/contract.ts";
import { sweepUntil } from "../away/sweep.ts";
import { describeSweep, describeTime } from "../away/view.ts";
import { pollTemporal } from "../hand-offs/poll.ts";
import { parseCount, parseDuration } from "../input.ts";
import { note } from "../output.ts";
import type { DrainOptions } from "./drain.ts";
import { announcedPlan } from "./dry-run.ts";
import { readDrain } from "./state.ts";

const MOST_PARALLEL = 100;

export async function startNewDrain(checkout: Checkout, options: DrainOptions): Promise<void> {
  const parallel = parseCount(options.parallel ?? "1", "--parallel", "drain", MOST_PARALLEL);
  const max = options.max === undefined ? null : parseCount(options.max, "--max", "drain");
  const until =
    options.for === undefined ? null : new Date(Date.now() + parseDuration(options.for, "drain")).toISOString();
  const origin = await fetchOrigin(checkout);
  const { rule, dispositions, backlog } = await announcedPlan(checkout, origin);
  const project = await readPublishedProject(checkout.root, origin);
  const chosen = chooseConnector(project, options.connector);
  const connector = chosen.name;
  // With no --for, nobody knows how long it will run. One session's time to report is the least that must be covered.
  const horizon = new Date(until ?? Date.now() + project.config.deadlines.report);
  const stalls = await sweepUntil(checkout, project, horizon, [chosen]);
  note(`Looking ahead to ${describeTime(horizon)}.\n\n${describeSweep(stalls)}\n`);

  const request = await recordRequest<DrainRequest>(checkout, { kind: "drain", connector, max, until });
  const tips = dispositions.flatMap(({ id }) => {
    const tip = origin.branches.get(reservationBranch(id));
    return tip ? [[id, tip] as const] : [];
  });
  await writeSurvey(request.id, {
    loosened: rule.loosened,
    dispositions,
    reservations: Object.fromEntries(tips),
    strays: backlog.ledger.strays(),
  });
  const isStarted = await withTemporal(checkout, { requests: [request.id], say: note }, (temporal) =>
    startDrain(temporal, request, parallel),
  );
  if (!isStarted) throw refusal("drain-running", {});
}

/** Records the person's word, signals it, and returns once the drain has taken it in. */
export async function controlDrain(checkout: Checkout, word: DrainSignal): Promise<void> {
  const before = await readDrain(checkout);
  if (!before?.isOpen) throw refusal("no-drain", { which: "running drain" });
  const { request, state } = before.progress;
  await writeControl(request, word);
  // A resumed drain gets this shell's environment, so that a renewed key takes effect.
  await withTemporal(checkout, { requests: word === "resume" ? [request] : [], say: note }, (temporal) =>
    signalDrain(temporal, word),
  );
  if (state === (word === "resume" ? "running" : word === "pause" ? "paused" : undefined)) return;
  await pollTemporal(checkout, [], async (temporal) => {
    const now = await ownDrain(temporal);
    return (
      !now?.isOpen ||
      (word !== "stop" && (now.progress.state !== state || now.progress.resumes > before.progress.resumes)) ||
      undefined
    );
  });
}
