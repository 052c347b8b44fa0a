import * as z from "zod";
import { CommitId, ItemId, RequestId } from "../ids.ts";

import { Session } from "./progress.ts";

const Common = z.object({
  version: z.literal(1),
  id: RequestId,
  /** The root of the working tree that asked. */
  checkout: z.string(),
  originKey: z.string(),
  /** Origin's URL without credentials, and the checkout's key: enough to release when the checkout is gone. */
  originUrl: z.string(),
  copyKey: z.string(),
  createdAt: z.string(),
});

const ForItem = Common.extend({ item: ItemId, allowToolingChanges: z.boolean() });

export const SendRequest = ForItem.extend({
  kind: z.literal("send"),
  connector: z.string().optional(),
  note: z.string().optional(),
  /** The pinned text of an outsider's issue that the person has read and confirmed. */
  confirmedText: z.string().optional(),
  /** Present for `retry`, which alone may go on from handed-back work. */
  retry: z
    .object({
      number: z.int(),
      from: CommitId.nullable(),
      /** Goes into the branch's history, for a session that starts afresh to read. */
      carried: CommitId.optional(),
      whatWentWrong: z.string(),
      stackedOn: z.array(ItemId).optional(),
    })
    .optional(),
  /** The drain that made this request. */
  drain: RequestId.optional(),
  /** The record as that drain judged it. */
  judgedRecord: z.string().optional(),
  /** What is left of that drain's budget, for a host that can enforce it. */
  maxUsd: z.number().optional(),
  /** The blockers whose work has passed, and the commit that holds it, from which the session starts. */
  stack: z.object({ on: z.array(ItemId), from: CommitId }).optional(),
});
export type SendRequest = z.infer<typeof SendRequest>;

/** Where its session starts, if not on the default branch. */
export function startOf({ retry, stack }: SendRequest): CommitId | undefined {
  return retry?.from ?? stack?.from;
}

export function stackedOn({ retry, stack }: Pick<SendRequest, "retry" | "stack">): readonly ItemId[] {
  return retry?.stackedOn ?? stack?.on ?? [];
}

export const CollectRequest = ForItem.extend({
  kind: z.literal("collect"),
  branch: z.string(),
  /** Consent covers this commit, and not whatever the branch holds later. */
  tip: CommitId,
  title: z.string().nullable(),
  session: Session.nullable(),
  startedAt: z.string().nullish(),
  /** The work needs no report, and may hold any merge. */
  salvage: z.boolean().optional(),
  /** Its commits are remade under the person's name. */
  adopt: z.boolean().optional(),
});
export type CollectRequest = z.infer<typeof CollectRequest>;

export type HandOffRequest = SendRequest | CollectRequest;

export const EvidenceRequest = Common.extend({
  kind: z.literal("evidence"),
  item: ItemId,
  /** Work that has passed, the commit that it is built on, and the one whose configuration named its gates. */
  commit: CommitId,
  base: CommitId,
  settingsAt: CommitId,
  /** The request in whose shell the gates ran. */
  after: RequestId.optional(),
});
export type EvidenceRequest = z.infer<typeof EvidenceRequest>;

export const DrainRequest = Common.extend({
  kind: z.literal("drain"),
  connector: z.string(),
  /** The most hand-offs that it may start, and the time after which it starts none. */
  max: z.int().nullable(),
  until: z.string().nullable(),
  /** In US dollars. */
  budget: z.number().optional(),
  stack: z.boolean().optional(),
  /** The schedule that began it. */
  schedule: RequestId.optional(),
});
export type DrainRequest = z.infer<typeof DrainRequest>;

/** A drain's flags. */
export const DrainSettings = DrainRequest.pick({ connector: true, max: true, budget: true, stack: true }).extend({
  parallel: z.int(),
  forMs: z.number().nullable(),
});
export type DrainSettings = z.infer<typeof DrainSettings>;

export const ScheduleRequest = Common.extend({
  kind: z.literal("schedule"),
  /** As the person typed it, and as a cron line. */
  when: z.string(),
  cron: z.string(),
  timeZone: z.string(),
  drain: DrainSettings,
});
export type ScheduleRequest = z.infer<typeof ScheduleRequest>;

/** The person's own words for a pull request. */
export const PullWording = z.object({ title: z.string().optional(), body: z.string().optional() });
export type PullWording = z.infer<typeof PullWording>;

export const ShipRequest = Common.extend({
  kind: z.literal("ship"),
  item: ItemId,
  /** Consent covers this commit, and not whatever the landing branch holds later. */
  head: CommitId,
  /** The branch on origin that it goes to. */
  branch: z.string(),
  /** The commit that the hand-off built, which signing or the person's own commits may have left behind. */
  landing: CommitId.nullable(),
  /** The agent's report on that work. */
  report: z.string().nullable(),
  /** The commit whose configuration named the gates that the receipt stands for. */
  gatesAt: CommitId,
  staysDraft: z.boolean(),
  /** False keeps the work on this computer until the local reviewers have let it through. */
  pushesEarly: z.boolean(),
  wording: PullWording.optional(),
});
export type ShipRequest = z.infer<typeof ShipRequest>;

export const Delivery = z.enum(["branch", "push", "pull-request"]);
export type Delivery = z.infer<typeof Delivery>;

export const LandRequest = Common.extend({
  kind: z.literal("land"),
  /** In order. Consent covers these commits, and not whatever the landing branches hold later. */
  items: z.array(
    z.object({
      item: ItemId,
      tip: CommitId,
      report: z.string(),
      title: z.string().nullable(),
      summary: z.string().nullable(),
    }),
  ),
  squash: z.boolean(),
  delivery: Delivery,
  signoff: z.boolean().optional(),
  /** The stack's name, in place of `land/<id>`. */
  branch: z.string().optional(),
  wording: PullWording.optional(),
});
export type LandRequest = z.infer<typeof LandRequest>;

/** What a verb asked for, with its consent flags. Kept in the home: it, and never Temporal, authorises an activity. */
export const Request = z.discriminatedUnion("kind", [
  SendRequest,
  CollectRequest,
  DrainRequest,
  ShipRequest,
  LandRequest,
  EvidenceRequest,
  ScheduleRequest,
]);
export type Request = z.infer<typeof Request>;

/** A request as its verb words it, before it is recorded. */
export type Draft<Kind extends Request> = Omit<Kind, keyof z.infer<typeof Common>>;
