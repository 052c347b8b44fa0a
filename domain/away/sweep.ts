import type { ChecklistEntry } from "../checklist/checklist.ts";
import type { ScheduleFacts } from "../drain/schedule.ts";
import { isLaunching } from "../hand-off/states.ts";
import { SEE_SYNC_STATUS } from "../sync.ts";
import {
  type DrainFacts,
  describeHandOffState,
  describePause,
  groupOf,
  type HandOffFacts,
  howToSettle,
  type Situation,
  waitsOnPerson,
} from "./situation.ts";
import { isDueBy, loginStalls, type Stall, shortReason, stall, unknownStall } from "./stall.ts";

interface Absence {
  readonly now: Date;
  readonly until: Date;
  /** The connectors whose sessions run on this computer. */
  readonly localConnectors: readonly string[];
  /** Whether handed-back work is checked without being asked for. */
  readonly collectsItself: boolean;
  /** The fix for whatever needs this computer. */
  readonly keepAwake: string;
}

/** What of the work under way will stall before `until`, and what cannot be told. */
export function sweep(
  { handOffs, drain, schedule, syncProblem, entries, unread }: Situation,
  absence: Absence,
): Stall[] {
  return [
    ...(drain ? drainStalls(drain, absence) : []),
    ...(schedule ? scheduleStalls(schedule, absence) : []),
    ...(syncProblem ? [stall("sync", "notes", syncProblem, SEE_SYNC_STATUS)] : []),
    ...handOffs.flatMap((handOff) => [...handOffStalls(handOff, absence), ...needsAwake(handOff, absence)]),
    ...entries.flatMap((entry) => [...entryWaits(entry, handOffs), ...entryTimes(entry, absence)]),
    ...unread.map(({ source, reason }) => {
      const { why, fix } = shortReason(reason, "abcd doctor");
      return unknownStall("source", source, `It could not be read. ${why}`, fix);
    }),
  ];
}

function drainStalls({ reason, hasMoreToTake, until: end }: DrainFacts, { until, keepAwake }: Absence): Stall[] {
  const subject = "the drain";
  if (reason) return [stall("drain", subject, describePause(reason).why, describePause(reason).fix)];
  if (!hasMoreToTake) return [];
  const longer = "To take more, run `abcd drain stop`, and start another drain with a longer --for.";
  return [
    stall("awake", subject, "It launches issues only while this computer is awake.", keepAwake),
    ...(isDueBy(end, until) ? [stall("deadline", subject, `It takes no issue after ${end}.`, longer)] : []),
  ];
}

function scheduleStalls({ next: [first], problem }: ScheduleFacts, { until, keepAwake }: Absence): Stall[] {
  const subject = "the schedule";
  const fault = problem && shortReason(problem, "abcd drain status");
  return [
    ...(fault ? [stall("drain", subject, fault.why, fault.fix)] : []),
    ...(isDueBy(first, until)
      ? [stall("awake", subject, `It starts a drain at ${first}, if this computer is awake.`, keepAwake)]
      : []),
  ];
}

function handOffStalls(handOff: HandOffFacts, { until }: Absence): Stall[] {
  const { row, reservation, wasHeldBack } = handOff;
  // A ship renews its reservation, as a hand-off does.
  const runsOn = handOff.ship ? "this-computer" : handOff.runsOn;
  const { item, deadline } = row;
  const group = groupOf(handOff);
  const { why, fix } = describeHandOffState(handOff);
  if (wasHeldBack && reservation && !reservation.isMine) return [held(item, item, reservation.until)];
  if (group !== "working") return group ? [stall("person", item, why, fix)] : [];
  const stalls: Stall[] = [];
  if (row.state === "unconfirmed") stalls.push(unknownStall("waiting", item, why, fix));
  if (isDueBy(deadline, until)) {
    const late = `A later report is not lost: run \`abcd collect ${item}\` when you are back.`;
    stalls.push(stall("deadline", item, `It times out at ${deadline}, unless its report has come.`, late));
  }
  if (!runsOn && reservation?.isMine && isDueBy(reservation.until, until)) {
    const renew = `Renew it with \`abcd reserve ${item} --for 24h\`, or run \`abcd release ${item}\`.`;
    stalls.push(stall("deadline", item, `Your reservation lapses at ${reservation.until}.`, renew));
  }
  // Nothing here says how far its holder has got.
  if (!runsOn && reservation && !reservation.isMine)
    stalls.push({ ...held(item, item, reservation.until), status: "unknown" });
  return stalls;
}

function held(subject: string, item: string, until: string): Stall {
  const why = `Someone else, or another checkout, holds ${item} until ${until}, and may renew it.`;
  return stall(
    "reservation",
    subject,
    why,
    `If you need it, ask them to finish it or to run \`abcd release ${item}\`.`,
  );
}

function needsAwake(handOff: HandOffFacts, { localConnectors, collectsItself, keepAwake }: Absence): Stall[] {
  const { row, runsOn, ship } = handOff;
  const awake = (why: string): Stall[] => [stall("awake", row.item, why, keepAwake)];
  if (ship && groupOf(handOff) === "working") return awake("`abcd ship` is waiting for its reviews on this computer.");
  if (runsOn !== "this-computer") return [];
  if (isLaunching(row.state)) return awake("Its session has not been launched yet.");
  if (row.state === "handed-back" || row.state === "preflight") return awake("Its gates run on this computer.");
  if (localConnectors.includes(row.connector ?? "")) return awake("Its session runs on this computer.");
  const later = collectsItself ? "its work is checked, and its reservation renewed," : "its reservation is renewed";
  return awake(`Its session goes on without this computer, but ${later} only while this computer is awake.`);
}

function entryWaits(entry: ChecklistEntry, handOffs: readonly HandOffFacts[]): Stall[] {
  const { id, state, waits_on: awaited } = entry;
  const subject = `checklist item ${id}`;
  if (waitsOnPerson(entry)) return [stall("person", subject, `It waits on ${awaited}.`, howToSettle(entry))];
  const needed = handOffs.filter(({ row }) => row.item === awaited || entry.owner_refs?.includes(row.item));
  for (const { row, reservation } of needed)
    if (reservation && !reservation.isMine) return [held(subject, row.item, reservation.until)];
  if (!awaited && state !== "waiting") return [];
  const handOff = handOffs.find(({ row }) => row.item === awaited);
  if (handOff?.row.state === "landed") return [];
  if (handOff && groupOf(handOff)) {
    const why = `It waits on ${awaited}, which only you can land.`;
    return [stall("person", subject, why, `Run \`abcd show ${awaited}\`, and act on it before you go if you can.`)];
  }
  return awaited
    ? [unknownStall("waiting", subject, `It waits on ${awaited}, which abcd does not follow.`, howToSettle(entry))]
    : [
        unknownStall(
          "waiting",
          subject,
          "It does not say what it waits on.",
          `Run \`abcd checklist set ${id} --waits-on <what>\`.`,
        ),
      ];
}

function entryTimes({ id, next_look, credential }: ChecklistEntry, { now, until }: Absence): Stall[] {
  const subject = `checklist item ${id}`;
  const fix = `Renew it, then run \`abcd checklist set ${id} --credential-expiry <time>\`.`;
  const later = `Look now, or put it off with \`abcd checklist set ${id} --next-look <time>\`.`;
  return [
    ...(credential ? loginStalls(subject, { ...credential, fix }, now, until) : []),
    ...(isDueBy(next_look, until)
      ? [stall("deadline", subject, `You planned to look at it again at ${next_look}.`, later)]
      : []),
  ];
}
