import { recordDrain } from "../../activities/drain/survey.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { drainFiles } from "../../adapters/home/drains.ts";
import type { Connector } from "../../adapters/hosts/host.ts";
import { chooseConnector, type Project, readPublishedProject } from "../../adapters/project/project.ts";
import type { DrainPlan } from "../../adapters/trackers/drain-plan.ts";
import type { Stall } from "../../domain/away/stall.ts";
import type { DrainSignal } from "../../domain/drain/progress.ts";
import type { DrainSettings } from "../../domain/hand-off/request.ts";
import { refusal } from "../../domain/refusal.ts";
import { sweepUntil } from "../away.ts";
import { readDrain } from "../rows/runs.ts";
import { onTemporal, pollTemporal } from "../temporal.ts";
import { ui } from "../ui.ts";
import { announcedPlan } from "./forecast.ts";

/** A drain's flags as they were typed, where the connector may be left out. */
export type DrainFlags = Omit<DrainSettings, "connector"> & { readonly connector: string | undefined };

/** `warn` is told what will stall meanwhile, before the drain starts. */
export async function startNewDrain(
  checkout: Checkout,
  flags: DrainFlags,
  warn: (horizon: Date, stalls: Stall[]) => void,
): Promise<void> {
  const { origin, plan, project, connector, settings } = await checkDrain(checkout, flags);
  // With no --for, nobody knows how long it will run. One session's time to report is the least that must be covered.
  const horizon = new Date(Date.now() + (flags.forMs ?? project.config.deadlines.report));
  warn(horizon, await sweepUntil(checkout, project, horizon, [connector]));
  const request = await recordDrain(checkout, origin, plan, settings);
  const isStarted = await onTemporal(checkout, (temporal) => temporal.startDrain(request, flags.parallel), [
    request.id,
  ]);
  if (!isStarted) throw refusal("drain-running", {});
}

interface CheckedDrain {
  readonly origin: Origin;
  readonly plan: DrainPlan;
  readonly project: Project;
  readonly connector: Connector;
  readonly settings: DrainSettings;
}

/** Refuses a drain that could not start. */
export async function checkDrain(checkout: Checkout, flags: DrainFlags): Promise<CheckedDrain> {
  const origin = await fetchOrigin(checkout);
  const plan = await announcedPlan(checkout, origin, flags.stack);
  const project = await readPublishedProject(checkout.root, origin);
  const connector = chooseConnector(project, flags.connector);
  if (flags.budget !== undefined && !connector.driver.status)
    ui.note(
      `The connector ${connector.name} has no way to report a cost, so the drain will pause after one session. --max limits it too.`,
    );
  if (flags.stack && project.config.collect === "manual")
    ui.note('With "collect": "manual" nothing passes by itself, so --stack takes no blocked issue.');
  return { origin, plan, project, connector, settings: { ...flags, connector: connector.name } };
}

/** Records the person's word, signals it, and returns once the drain has taken it in. */
export async function controlDrain(checkout: Checkout, word: DrainSignal): Promise<void> {
  const before = await readDrain(checkout);
  if (!before?.isOpen) throw refusal("no-drain", { which: "running drain" });
  const { request, state, waiting } = before.progress;
  const isResumed = word === "resume" && state === "paused";
  const resumedAt = isResumed ? new Date().toISOString() : (await drainFiles.read(request, "control"))?.resumedAt;
  await drainFiles.write(request, "control", { word, resumedAt });
  // A resumed drain gets this shell's environment, so that a renewed key takes effect.
  await onTemporal(checkout, (temporal) => temporal.signalDrain(word), word === "resume" ? [request] : []);
  if (state === (word === "resume" && !waiting ? "running" : word === "pause" ? "paused" : undefined)) return;
  await pollTemporal(checkout, [], async (temporal) => {
    const now = await temporal.readOwnDrain();
    return (
      !now?.isOpen ||
      (word !== "stop" && (now.progress.state !== state || now.progress.resumes > before.progress.resumes)) ||
      undefined
    );
  });
}
