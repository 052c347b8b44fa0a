import { rm } from "node:fs/promises";
import * as z from "zod";
import { DrainProgress } from "../../domain/drain/progress.ts";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import type { ScheduleRequest } from "../../domain/hand-off/request.ts";
import { RequestId } from "../../domain/ids.ts";
import { namesIn, readStored, writeStored } from "../system/files.ts";
import { homePath } from "./home.ts";
import { stepFiles } from "./request-files.ts";
import { readRequest } from "./requests.ts";

/** The last of a schedule's times that has been used, with the drain that it began, or why it began none. */
export const scheduleFiles = stepFiles({
  run: z.object({ due: z.string(), drain: RequestId.optional(), reason: StoredReason.optional() }),
  /** How the last of its drains that had anything to tell ended. */
  news: DrainProgress,
});

const Current = z.object({ request: RequestId });

function fileFor(originKey: string): string {
  return homePath("schedules", `${originKey}.json`);
}

/** The one schedule that may start drains of this origin. */
export async function readSchedule(originKey: string): Promise<ScheduleRequest | undefined> {
  const current = await readStored(fileFor(originKey), Current);
  const request = current && (await readRequest(current.request));
  return request?.kind === "schedule" ? request : undefined;
}

export function setSchedule({ id, originKey }: ScheduleRequest): Promise<void> {
  return writeStored(fileFor(originKey), { request: id });
}

export function removeSchedule(originKey: string): Promise<void> {
  return rm(fileFor(originKey), { force: true });
}

export async function hasSchedules(): Promise<boolean> {
  return (await namesIn(homePath("schedules"))).some((name) => name.endsWith(".json"));
}
