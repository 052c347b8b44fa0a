import type { Client } from "@temporalio/client";
import type { TemporalCall } from "../control-socket.ts";
import { readOwnDrain, signalDrain, startDrain } from "./drains.ts";
import {
  cancelHandOff,
  everyRun,
  findExecution,
  hintHandBack,
  newestRuns,
  readOwnRun,
  readStalls,
  startEvidence,
  startHandOff,
} from "./hand-offs.ts";
import { cancelLand, hintLandPushed, readOwnLand, startLand } from "./lands.ts";
import { deleteSchedule, isScheduleActive, putSchedule } from "./schedules.ts";
import { cancelShip, hintPushed, readOwnShip, startShip } from "./ships.ts";
import type { Temporal } from "./workflows.ts";

/** All that a verb may ask of Temporal. Each takes and gives plain JSON, and is safe to repeat. */
export const CALLS = {
  ...{
    startHandOff,
    readOwnRun,
    newestRuns,
    everyRun,
    hintHandBack,
    cancelHandOff,
    findExecution,
    startEvidence,
    readStalls,
  },
  ...{ startDrain, readOwnDrain, signalDrain, putSchedule, deleteSchedule, isScheduleActive },
  ...{ startLand, readOwnLand, hintLandPushed, cancelLand },
  ...{ startShip, readOwnShip, hintPushed, cancelShip },
};

export function makeCall(client: Client, { name, scope, args }: TemporalCall): Promise<unknown> {
  const call = CALLS[name as keyof typeof CALLS] as (temporal: Temporal, ...args: unknown[]) => Promise<unknown>;
  return call({ client, scope }, ...args);
}
