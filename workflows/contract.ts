import { defineSearchAttributeKey, type SearchAttributePair } from "@temporalio/common";
import type { DrainProgress } from "../domain/drain/progress.ts";
import type { Progress } from "../domain/hand-off/progress.ts";
import type { ItemId, RequestId } from "../domain/ids.ts";
import type { LandProgress } from "../domain/land/progress.ts";
import type { ShipProgress } from "../domain/ship/progress.ts";

// What clients, workers and workflows agree on. Running workflows and committed bundles depend on every name here.

export const HAND_OFF = "handOff";
export const HAND_BACK_SIGNAL = "handBack";
export const STATUS_QUERY = "status";
export const DRAIN = "drain";
export const SCHEDULED_DRAIN = "scheduledDrain";
export const SHIP = "ship";
export const LAND = "land";
export const EVIDENCE = "evidence";
export const PUSHED_SIGNAL = "pushed";
export const PROGRESS_MEMO = "progress";
/** The type of the Temporal failure that carries a `Reason`. */
export const REFUSAL_FAILURE = "Refusal";

export const ATTRIBUTES = {
  item: defineSearchAttributeKey("AbcdItem", "KEYWORD"),
  state: defineSearchAttributeKey("AbcdState", "KEYWORD"),
  origin: defineSearchAttributeKey("AbcdOrigin", "KEYWORD"),
  home: defineSearchAttributeKey("AbcdHome", "KEYWORD"),
  deadline: defineSearchAttributeKey("AbcdDeadline", "DATETIME"),
};

export interface WorkflowScope {
  readonly home: string;
  readonly origin: string;
}

/** Names only. The request's record, in the home, says what may be done. */
export interface HandOffInput extends WorkflowScope {
  readonly request: RequestId;
  readonly item: ItemId;
  readonly from: "check" | "collect";
}

export interface DrainInput extends WorkflowScope {
  readonly request: RequestId;
  readonly parallel: number;
  readonly until: string | null;
  /** Where the run before this one had got to. */
  readonly carried?: DrainProgress;
}

export interface ShipInput extends WorkflowScope {
  readonly request: RequestId;
  readonly item: ItemId;
}

export interface LandInput extends WorkflowScope {
  readonly request: RequestId;
}

export interface ScheduleInput extends WorkflowScope {
  readonly request: RequestId;
}

/** Temporal adds the time to it for each run's id. */
export function scheduleId({ home, origin }: WorkflowScope): string {
  return `scheduled-drain@${origin}.${home}`;
}

export function landId({ home, origin }: WorkflowScope): string {
  return `land@${origin}.${home}`;
}

export function evidenceId(home: string, request: RequestId): string {
  return `evidence-${request}.${home}`;
}

export function shipId({ home, origin }: WorkflowScope, item: ItemId): string {
  return `ship-${item}@${origin}.${home}`;
}

export function drainId({ home, origin }: WorkflowScope): string {
  return `drain@${origin}.${home}`;
}

export function handOffId({ home, origin }: WorkflowScope, item: ItemId): string {
  return `${item}@${origin}.${home}`;
}

export function taskQueue(home: string): string {
  return `abcd-${home}`;
}

/** Served with one slot. */
export function preflightQueue(mainQueue: string): string {
  return `${mainQueue}-preflight`;
}

/** Served with one slot too, so that evidence never holds the gates' slot. */
export function evidenceQueue(mainQueue: string): string {
  return `${mainQueue}-evidence`;
}

export function firstProgress({ request, item, from }: HandOffInput, now: Date): Progress {
  const state = from === "check" ? "checking" : "handed-back";
  const at = now.toISOString();
  const unknown = {
    title: null,
    reason: null,
    connector: null,
    attempt: null,
    branch: null,
    session: null,
    report: null,
  };
  return {
    request,
    item,
    state,
    ...unknown,
    reportId: null,
    landing: null,
    deadline: null,
    notes: [],
    timeline: [{ state, at }],
    updatedAt: at,
  };
}

export function firstDrainProgress(request: RequestId): DrainProgress {
  return {
    request,
    state: "running",
    reason: null,
    turns: 0,
    resumes: 0,
    failuresInARow: 0,
    isExhausted: false,
    running: [],
  };
}

export function firstShipProgress({ request, item }: ShipInput): ShipProgress {
  return { request, item, state: "checking", reason: null, pull: null, reviews: [], notes: [] };
}

export function firstLandProgress({ request }: LandInput): LandProgress {
  return { request, state: "stacking", round: 1, reason: null, pull: null, notes: [] };
}

export interface StartOptions<Input> {
  readonly workflowId: string;
  readonly taskQueue: string;
  readonly args: [Input];
  readonly memo: Record<string, unknown>;
  readonly typedSearchAttributes: SearchAttributePair[];
  readonly staticSummary: string;
}

/** How a hand-off is started, by a verb or by a drain. It can be listed before any worker has seen it. */
export function handOffOptions(input: HandOffInput, now: Date): StartOptions<HandOffInput> {
  return {
    ...listedAs(input, firstProgress(input, now)),
    workflowId: handOffId(input, input.item),
    staticSummary: `${input.from === "check" ? "Hand off" : "Collect"} ${input.item}`,
  };
}

/** How a drain is started, by a verb or by a schedule. */
export function drainOptions(input: DrainInput): StartOptions<DrainInput> {
  return {
    workflowId: drainId(input),
    taskQueue: taskQueue(input.home),
    args: [input],
    memo: { [PROGRESS_MEMO]: firstDrainProgress(input.request) },
    typedSearchAttributes: [
      { key: ATTRIBUTES.origin, value: input.origin },
      { key: ATTRIBUTES.home, value: input.home },
    ],
    staticSummary: `Drain the backlog, ${input.parallel} at a time`,
  };
}

export function evidenceOptions(home: string, request: RequestId): Omit<StartOptions<RequestId>, "memo"> {
  return {
    workflowId: evidenceId(home, request),
    taskQueue: taskQueue(home),
    args: [request],
    typedSearchAttributes: [{ key: ATTRIBUTES.home, value: home }],
    staticSummary: "Try the tests of work that has passed",
  };
}

export function shipOptions(input: ShipInput): StartOptions<ShipInput> {
  return {
    ...listedAs(input, firstShipProgress(input)),
    workflowId: shipId(input, input.item),
    staticSummary: `Ship ${input.item}`,
  };
}

function listedAs<Input extends HandOffInput | ShipInput>(
  input: Input,
  progress: Progress | ShipProgress,
): Omit<StartOptions<Input>, "workflowId" | "staticSummary"> {
  return {
    taskQueue: taskQueue(input.home),
    args: [input],
    memo: { [PROGRESS_MEMO]: progress },
    typedSearchAttributes: [
      { key: ATTRIBUTES.item, value: input.item },
      { key: ATTRIBUTES.state, value: progress.state },
      { key: ATTRIBUTES.origin, value: input.origin },
      { key: ATTRIBUTES.home, value: input.home },
    ],
  };
}
