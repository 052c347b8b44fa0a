import { readLastCommits } from "../adapters/git/commits.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { resolveCommit } from "../adapters/git/history.ts";
import { commitTree } from "../adapters/git/tree.ts";
import type { Connector } from "../adapters/hosts/host.ts";
import { readReservationTip } from "../adapters/origin/reservation-tips.ts";
import { type Project, readProject } from "../adapters/project/project.ts";
import { readSessionState, type SessionState } from "../adapters/working-copy/session-state.ts";
import { reservationBranch } from "../domain/branches.ts";
import { PREVIEW } from "../domain/brief.ts";
import { CommitId, parseItemId } from "../domain/ids.ts";
import { misuse, refusal } from "../domain/refusal.ts";
import { AttemptId } from "../domain/report.ts";
import { parseReservation, reservationStateOf } from "../domain/reservation.ts";

/** The values of the brief's first step, as typed. */
export interface BriefValues {
  readonly item?: string;
  readonly connector?: string;
  readonly attempt?: string;
  readonly reservation?: string;
}

export interface SessionSetUp {
  readonly project: Project;
  readonly settingsAt: CommitId;
  /** The connector that recognises this as one of its sessions, if any does. */
  readonly connector: Connector | undefined;
  readonly begun: SessionState | undefined;
}

/** Asks the named connector, or else the one that `begin` kept, or else each, whether this is its session. */
export async function detectSession(root: string, name?: string): Promise<SessionSetUp> {
  const begun = await readSessionState(root);
  const settingsAt = begun?.settingsAt ?? (await resolveCommit(root, "HEAD"));
  if (!settingsAt) throw refusal("not-initialised", {});
  const project = await readProject(commitTree(root, settingsAt), "ignore");
  const wanted = name ?? begun?.connector;
  const recognising: Connector[] = [];
  for (const connector of project.connectors) {
    if ((wanted ?? connector.name) === connector.name && (await connector.driver.isRemote(root)))
      recognising.push(connector);
  }
  return { project, settingsAt, connector: recognising.length === 1 ? recognising[0] : undefined, begun };
}

export function sessionOf(
  { settingsAt, begun }: SessionSetUp,
  connector: Connector,
  values: BriefValues,
): SessionState {
  const item = values.item === undefined ? begun?.item : parseItemId(values.item);
  if (!item) throw refusal("not-begun", {});
  if (values.attempt !== undefined && !AttemptId.safeParse(values.attempt).success) {
    throw misuse("begin", "--attempt must be the id from the brief.");
  }
  // A previewed brief has neither an attempt nor a reservation.
  const attempt = values.attempt === PREVIEW ? undefined : values.attempt;
  const kept = begun?.item === item && (attempt ?? begun.attempt) === begun.attempt ? begun : undefined;
  return {
    ...kept,
    item,
    connector: connector.name,
    branch: connector.wipPrefix + item,
    attempt: attempt ?? kept?.attempt,
    reservation: CommitId.safeParse(values.reservation).data ?? kept?.reservation,
    settingsAt,
  };
}

interface ReservationStatus {
  /** A different holder has a live reservation. A lapsed or released one stops nothing. */
  readonly isLost: boolean;
  /** The item was claimed anew since this session's reservation, so its branch is a later attempt's. */
  readonly isSuperseded: boolean;
}

const LOOK_BACK_COMMITS = 200;

/** What has become of the reservation under which this session was sent. */
export async function readReservationStatus(
  root: string,
  origin: Origin,
  { item, reservation }: SessionState,
): Promise<ReservationStatus> {
  const tip = origin.branches.get(reservationBranch(item));
  if (!tip || !reservation) return { isLost: false, isSuperseded: false };
  const commits = await readLastCommits(root, tip, LOOK_BACK_COMMITS);
  const index = commits.findIndex(({ id }) => id === reservation);
  const [sender, ...later] =
    index === -1 ? [] : commits.slice(index).map(({ message }) => parseReservation(message, item));
  const isLost = reservationStateOf(await readReservationTip(root, origin, item), sender, new Date()).is === "held";
  const isClaimedAnew = later.some(
    (act, at) => !act?.isReleased && (act?.holder !== sender?.holder || later[at - 1]?.isReleased),
  );
  return { isLost, isSuperseded: isLost || isClaimedAnew };
}
