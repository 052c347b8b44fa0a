import * as z from "zod";
import { standsForNoReport } from "./found-report.ts";
import { CommitId, ItemId, RequestId } from "./ids.ts";
import { isWithin } from "./path-folding.ts";
import { HandBackKind } from "./report.ts";
import { bookkeepingMessage } from "./skip-ci.ts";
import { utcSeconds } from "./text.ts";

const HOUR_MS = 60 * 60 * 1000;
export const DEFAULT_LEASE_MS = 2 * HOUR_MS;
export const LONGEST_LEASE_MS = 24 * HOUR_MS;
/** Allows for clocks that disagree. */
const GRACE_MS = 5 * 60 * 1000;
const RESERVATION_MAX_BYTES = 4096;

export interface Holder {
  readonly holder: string;
  readonly copy: string;
}

/** Keeps drains away from an item for as long as its record has this blob. */
export interface StandingHandBack {
  readonly kind: HandBackKind;
  readonly record: string;
}

/** The work of `report` was given up. With no report, that is whatever the item's session left. */
export interface Dropped {
  readonly is: "dropped";
  readonly report?: string;
  readonly at: string;
  readonly why?: string;
}

/** The work of `report` landed in a form that other machines could not recognise: as the commits after `base`, up to `commit`. */
interface LandedAs {
  readonly is: "landed";
  readonly report: string;
  readonly base: CommitId;
  readonly commit: CommitId;
}

export type WorkEnding = Dropped | LandedAs;

export const LONGEST_WHY = 500;

export interface Reservation extends Holder {
  readonly item: ItemId;
  readonly footprint: readonly string[];
  readonly claimedAt: Date;
  readonly expiresAt: Date;
  readonly isReleased: boolean;
  readonly handBack?: StandingHandBack;
  /** The hand-off that claimed it, whose session may be at work. */
  readonly attempt?: RequestId;
  /** What became of the item's last work. */
  readonly ending?: WorkEnding;
}

/** A reservation branch's last commit. `reservation` is undefined when its message cannot be read. */
export interface ReservationTip {
  readonly reservation: Reservation | undefined;
  readonly committedAt: Date;
}

export type ReservationState =
  | { readonly is: "free" }
  | { readonly is: "mine" | "my-other-copy" | "held"; readonly since: Date; readonly until: Date };

const one = <Value>(value: z.ZodType<Value>): z.ZodType<Value> => z.tuple([value]).transform(([only]) => only as Value);
const Time = one(z.iso.datetime({ offset: true }).transform((text) => new Date(text)));
const Trailers = z.object({
  "abcd-reservation": one(ItemId),
  "abcd-holder": one(z.string().min(1)),
  "abcd-copy": one(z.string()).default(""),
  "abcd-footprint": z.array(z.string()).default([]),
  "abcd-claimed-at": Time,
  "abcd-expires-at": Time,
  "abcd-released-at": Time.optional(),
  "abcd-handed-back": one(HandBackKind.catch("stuck")).optional(),
  "abcd-record": one(z.string()).optional(),
  "abcd-attempt": z.tuple([RequestId]).optional().catch(undefined),
  "abcd-report": one(z.string()).optional().catch(undefined),
  "abcd-dropped-at": one(z.iso.datetime()).optional().catch(undefined),
  "abcd-why": one(z.string()).optional().catch(undefined),
  "abcd-landed-after": z.tuple([CommitId]).optional().catch(undefined),
  "abcd-landed-as": z.tuple([CommitId]).optional().catch(undefined),
});

export function parseReservation(message: string, item: ItemId): Reservation | undefined {
  if (byteLength(message) > RESERVATION_MAX_BYTES) return undefined;
  const values = new Map<string, string[]>();
  const lastParagraph =
    message
      .trim()
      .split(/\n\s*\n/)
      .at(-1) ?? "";
  for (const [, key = "", value = ""] of lastParagraph.matchAll(/^([\w-]+):(.*)$/gm)) {
    values.set(key.toLowerCase(), [...(values.get(key.toLowerCase()) ?? []), value.trim()]);
  }
  const trailers = Trailers.safeParse(Object.fromEntries(values)).data;
  if (trailers?.["abcd-reservation"] !== item) return undefined;
  const { "abcd-handed-back": kind, "abcd-record": record, "abcd-attempt": attempt } = trailers;
  const ending = endingIn(trailers);
  return {
    item,
    holder: trailers["abcd-holder"],
    copy: trailers["abcd-copy"],
    footprint: trailers["abcd-footprint"],
    claimedAt: trailers["abcd-claimed-at"],
    expiresAt: trailers["abcd-expires-at"],
    isReleased: trailers["abcd-released-at"] !== undefined,
    ...(kind && record ? { handBack: { kind, record } } : {}),
    ...(attempt ? { attempt: attempt[0] } : {}),
    ...(ending ? { ending } : {}),
  };
}

function endingIn(trailers: z.infer<typeof Trailers>): WorkEnding | undefined {
  const { "abcd-report": report, "abcd-dropped-at": at, "abcd-why": why } = trailers;
  const [base, commit] = [trailers["abcd-landed-after"]?.[0], trailers["abcd-landed-as"]?.[0]];
  if (at) return { is: "dropped", report, at, why };
  return report && base && commit ? { is: "landed", report, base, commit } : undefined;
}

function endingLines(ending: WorkEnding): string[] {
  const fields =
    ending.is === "dropped"
      ? { "Dropped-At": ending.at, Why: ending.why }
      : { "Landed-After": ending.base, "Landed-As": ending.commit };
  return Object.entries({ Report: ending.report, ...fields }).flatMap(([key, value]) =>
    value ? [`Abcd-${key}: ${value}`] : [],
  );
}

/** An ending outlasts a claim only where a report on a branch tells its work from the next session's. */
export function endingToKeep(tip: ReservationTip | undefined): WorkEnding | undefined {
  const ending = tip?.reservation?.ending;
  const isOnBranch = ending?.report && !ending.report.startsWith("comment-") && !standsForNoReport(ending.report);
  return isOnBranch ? ending : undefined;
}

/** What became of the work whose report is `found`. Where its branch has gone, there is no newer work to confuse it with. */
export function endingOfWork(
  tip: ReservationTip | undefined,
  found: string | undefined,
  hasBranch: boolean,
): WorkEnding | undefined {
  const ending = tip?.reservation?.ending;
  return ending?.report === found || (!found && (!hasBranch || standsForNoReport(ending?.report))) ? ending : undefined;
}

export function renderReservation(reservation: Reservation): string {
  const { item, footprint, expiresAt, isReleased, handBack } = reservation;
  const lines = [
    `Abcd-Reservation: ${item}`,
    `Abcd-Holder: ${reservation.holder}`,
    `Abcd-Copy: ${reservation.copy}`,
    ...(reservation.attempt && !isReleased ? [`Abcd-Attempt: ${reservation.attempt}`] : []),
    ...footprint.map((path) => `Abcd-Footprint: ${path}`),
    `Abcd-Claimed-At: ${utcSeconds(reservation.claimedAt)}`,
    `Abcd-Expires-At: ${utcSeconds(expiresAt)}`,
    ...(isReleased ? [`Abcd-Released-At: ${utcSeconds(expiresAt)}`] : []),
    ...(handBack ? [`Abcd-Handed-Back: ${handBack.kind}`, `Abcd-Record: ${handBack.record}`] : []),
    ...(reservation.ending ? endingLines(reservation.ending) : []),
  ];
  const message = bookkeepingMessage(`abcd reservation${isReleased ? " released" : ""}: ${item}`, lines);
  const fits = byteLength(message) <= RESERVATION_MAX_BYTES || footprint.length === 0;
  return fits ? message : renderReservation({ ...reservation, footprint: footprint.slice(0, -1) });
}

export function isFutureDated({ reservation, committedAt }: ReservationTip, now: Date): boolean {
  return (reservation?.claimedAt ?? committedAt).getTime() > now.getTime() + GRACE_MS;
}

/** A claim made by a clock that is ahead keeps its length, and counts from a time at which it is known to have existed. */
export function backdated({ reservation, committedAt }: ReservationTip, seenAt: Date): ReservationTip {
  const claimedAt = committedAt < seenAt ? committedAt : seenAt;
  if (!reservation) return { reservation, committedAt: claimedAt };
  const leaseMs = reservation.expiresAt.getTime() - reservation.claimedAt.getTime();
  return {
    reservation: { ...reservation, claimedAt, expiresAt: new Date(claimedAt.getTime() + leaseMs) },
    committedAt,
  };
}

/** Who has the item at `now`. A record that is finished on the default branch is held by nobody. */
export function reservationStateOf(
  tip: ReservationTip | undefined,
  me: Holder | undefined,
  now: Date,
  isFinished = false,
): ReservationState {
  if (!tip || isFinished || tip.reservation?.isReleased) return { is: "free" };
  const { reservation, committedAt } = tip;
  const since = reservation?.claimedAt ?? committedAt;
  const expiryMs = reservation
    ? Math.min(reservation.expiresAt.getTime(), since.getTime() + LONGEST_LEASE_MS)
    : since.getTime() + DEFAULT_LEASE_MS;
  const is =
    !me || reservation?.holder !== me.holder ? "held" : reservation.copy === me.copy ? "mine" : "my-other-copy";
  const until = new Date(expiryMs + (reservation && is === "held" ? GRACE_MS : 0));
  return now < until ? { is, since, until } : { is: "free" };
}

export function footprintsOverlap(ours: readonly string[], theirs: readonly string[]): boolean {
  const clean = (path: string): string =>
    ["", ...path.split("/").filter((part) => part !== "" && part !== ".")].join("/");
  return ours.map(clean).some((a) => theirs.map(clean).some((b) => isWithin(a, b) || isWithin(b, a)));
}

function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}
