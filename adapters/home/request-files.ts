import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import type { RequestId } from "../../domain/ids.ts";
import { type Reason, type Refusal, refusal, withDetail } from "../../domain/refusal.ts";
import { createOnce, namesIn, readStored, readText, writeStored } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { homePath } from "./home.ts";

/** A file in the folder that holds all that this machine knows of one request. Only adapters/home/ calls this. */
export function requestPath(id: RequestId, ...parts: string[]): string {
  return homePath("requests", id, ...parts);
}

/** The files and folders in which other code has programs work for a request. */
const WORK_FILES = {
  brief: "brief.md",
  launchOutput: "launch.out",
  launchLog: "launch.log",
  sessionLog: "session.log",
  sessionProcess: "session-process.json",
  gateLogs: "gates",
  notify: "notify",
  judge: "judge",
  reviewers: "reviewers",
  standIn: "stand-in",
};

export function workPath(id: RequestId, what: keyof typeof WORK_FILES, ...inside: string[]): string {
  return requestPath(id, WORK_FILES[what], ...inside);
}

/** True only the first time, when no gate has run in the request's clone yet. */
export function markGatesStarted(id: RequestId): Promise<boolean> {
  return createOnce(requestPath(id, "gates-started"), "");
}

/** Whether this is the one workflow run that first presented the request. */
export async function bindToRun(id: RequestId, runId: string): Promise<boolean> {
  const file = requestPath(id, "run");
  if ((await readText(file)) === undefined) await createOnce(file, runId);
  return (await readText(file)) === runId;
}

export async function readJournal(id: RequestId): Promise<string> {
  return (await readText(journalPath(id))) ?? "";
}

/** What a request's steps say as they go. `wait` and `collect` follow it, and `show` prints it. */
export function journalPath(id: RequestId): string {
  return requestPath(id, "journal.txt");
}

export async function journal(id: RequestId, text: string): Promise<void> {
  await appendFile(journalPath(id), `${text}\n`, { mode: 0o600 });
}

const StoredRefusal = z.object({ reason: StoredReason, detail: z.string().optional() });

function refusalPath(id: RequestId, code: string): string {
  return requestPath(id, `refusal-${code.replace(/[^a-z-]/g, "")}.json`);
}

/** A refusal's detail may quote a log or a host, so it is kept here and never in Temporal. */
export async function storeRefusal(
  id: RequestId,
  { reason, detail }: Pick<Refusal, "reason" | "detail">,
): Promise<void> {
  await writeStored(refusalPath(id, reason.code), { reason, detail });
}

/** The request's refusal with this code, with its detail. */
export async function readStoredReason(id: RequestId, code: string): Promise<Reason | undefined> {
  const kept = await readStored(refusalPath(id, code), StoredRefusal);
  return kept && withDetail(kept.reason, kept.detail);
}

/** The logs that a request's launch, session and gates have left, in that order. */
export async function logsOf(id: RequestId): Promise<string[]> {
  const inFolder = async (folder: string): Promise<string[]> =>
    (await namesIn(folder))
      .filter((name) => name.endsWith(".log"))
      .sort((one, other) => one.localeCompare(other, "en", { numeric: true }))
      .map((name) => join(folder, name));
  return [...(await inFolder(requestPath(id))), ...(await inFolder(requestPath(id, "gates")))];
}

type Schemas = Readonly<Record<string, z.ZodType>>;

interface StepFiles<Table extends Schemas> {
  read<Name extends keyof Table & string>(id: RequestId, step: Name): Promise<z.infer<Table[Name]> | undefined>;
  /** Refuses a step that is asked for before the one it follows has run. */
  require<Name extends keyof Table & string>(id: RequestId, step: Name): Promise<z.infer<Table[Name]>>;
  write<Name extends keyof Table & string>(id: RequestId, step: Name, file: z.infer<Table[Name]>): Promise<void>;
  /** Of any number of racers, exactly one gets true. */
  create<Name extends keyof Table & string>(id: RequestId, step: Name, file: z.infer<Table[Name]>): Promise<boolean>;
  withLock<Result>(id: RequestId, step: keyof Table & string, work: () => Promise<Result>): Promise<Result>;
}

/**
 * What each step leaves in the request's folder for the later ones. They read it from there, never from their arguments,
 * because anyone who can reach Temporal can choose an activity's arguments.
 */
export function stepFiles<Table extends Schemas>(table: Table): StepFiles<Table> {
  const path = (id: RequestId, step: string): string => requestPath(id, `${step}.json`);
  const steps: StepFiles<Table> = {
    read: (id, step) => readStored(path(id, step), table[step] as z.ZodType<z.infer<Table[typeof step]>>),
    async require(id, step) {
      const file = await steps.read(id, step);
      if (!file) throw refusal("not-authorised", {});
      return file;
    },
    write: (id, step, file) => writeStored(path(id, step), file),
    create: (id, step, file) => createOnce(path(id, step), JSON.stringify(file)),
    withLock: (id, step, work) => withLock(path(id, step), work),
  };
  return steps;
}
