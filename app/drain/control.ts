import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { drainFiles } from "../../adapters/home/drains.ts";
import { recordRequest } from "../../adapters/home/requests.ts";
import { chooseConnector, readPublishedProject } from "../../adapters/project/project.ts";
import type { Stall } from "../../domain/away/stall.ts";
import { reservationBranch } from "../../domain/branches.ts";
import type { DrainSignal } from "../../domain/drain/progress.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import { refusal } from "../../domain/refusal.ts";
import { readOwnDrain, signalDrain, startDrain } from "../../workers/client/drains.ts";
import { sweepUntil } from "../away.ts";
import { readDrain } from "../rows/runs.ts";
import { onTemporal, pollTemporal } from "../temporal.ts";
import { announcedPlan } from "./forecast.ts";

interface DrainSettings {
  readonly parallel: number;
  readonly max: number | null;
  readonly until: string | null;
  readonly connector: string | undefined;
}

/** `warn` is told what will stall meanwhile, before the drain starts. */
export async function startNewDrain(
  checkout: Checkout,
  options: DrainSettings,
  warn: (horizon: Date, stalls: Stall[]) => void,
): Promise<void> {
  const { parallel, max, until } = options;
  const origin = await fetchOrigin(checkout);
  const { rule, dispositions, strays } = await announcedPlan(checkout, origin);
  const project = await readPublishedProject(checkout.root, origin);
  const chosen = chooseConnector(project, options.connector);
  const connector = chosen.name;
  // With no --for, nobody knows how long it will run. One session's time to report is the least that must be covered.
  const horizon = new Date(until ?? Date.now() + project.config.deadlines.report);
  warn(horizon, await sweepUntil(checkout, project, horizon, [chosen]));
  const request = await recordRequest<DrainRequest>(checkout, { kind: "drain", connector, max, until });
  const tips = dispositions.flatMap(({ id }) => {
    const tip = origin.branches.get(reservationBranch(id));
    return tip ? [[id, tip] as const] : [];
  });
  await drainFiles.write(request.id, "survey", {
    loosened: rule.loosened,
    dispositions,
    reservations: Object.fromEntries(tips),
    strays: [...strays],
  });
  const isStarted = await onTemporal(checkout, (temporal) => startDrain(temporal, request, parallel), [request.id]);
  if (!isStarted) throw refusal("drain-running", {});
}

/** Records the person's word, signals it, and returns once the drain has taken it in. */
export async function controlDrain(checkout: Checkout, word: DrainSignal): Promise<void> {
  const before = await readDrain(checkout);
  if (!before?.isOpen) throw refusal("no-drain", { which: "running drain" });
  const { request, state } = before.progress;
  await drainFiles.write(request, "control", { word });
  // A resumed drain gets this shell's environment, so that a renewed key takes effect.
  await onTemporal(checkout, (temporal) => signalDrain(temporal, word), word === "resume" ? [request] : []);
  if (state === (word === "resume" ? "running" : word === "pause" ? "paused" : undefined)) return;
  await pollTemporal(checkout, [], async (temporal) => {
    const now = await readOwnDrain(temporal);
    return (
      !now?.isOpen ||
      (word !== "stop" && (now.progress.state !== state || now.progress.resumes > before.progress.resumes)) ||
      undefined
    );
  });
}
