import { readLastCommits } from "../adapters/git/commits.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { resolveCommit } from "../adapters/git/history.ts";
import { commitTree } from "../adapters/git/tree.ts";
import { readCopyKey } from "../adapters/home/working-copies.ts";
import { agentProgram } from "../adapters/hosts/agent-registry.ts";
import type { Connector } from "../adapters/hosts/host.ts";
import { readReservationTip } from "../adapters/origin/reservation-tips.ts";
import { type Project, readProject } from "../adapters/project/project.ts";
import type { SessionState } from "../adapters/working-copy/session-state.ts";
import { reservationBranch } from "../domain/branches.ts";
import { type BriefValues, PREVIEW } from "../domain/brief.ts";
import { CommitId, parseItemId } from "../domain/ids.ts";
import { misuse, refusal } from "../domain/refusal.ts";
import { AttemptId } from "../domain/report.ts";
import { parseReservation, reservationStateOf } from "../domain/reservation.ts";
import { currentSession } from "./state.ts";

export interface SessionSetUp {
  readonly project: Project;
  readonly settingsAt: CommitId;
  /** The connector that recognises this as one of its sessions, if any does. */
  readonly connector: Connector | undefined;
  readonly begun: SessionState | undefined;
}

/** Asks the named connector, or else the one that `begin` kept, or else each, whether this is its session. */
export async function detectSession(root: string, values: BriefValues = {}): Promise<SessionSetUp> {
  const kept = await currentSession(root);
  const begun = kept && isSameAttempt(kept, values) ? kept : undefined;
  const settingsAt = begun?.settingsAt ?? (await resolveCommit(root, "HEAD"));
  if (!settingsAt) throw refusal("not-initialised", {});
  const project = await readProject(commitTree(root, settingsAt), "ignore");
  const wanted = values.connector ?? begun?.connector;
  const recognising: Connector[] = [];
  for (const connector of project.connectors) {
    if ((wanted ?? connector.name) !== connector.name) continue;
    // Where the host gives no sign, the brief's word is taken, but never in a checkout that has sent anything.
    const isRemote = (await connector.driver.isRemote?.(root)) ?? (wanted !== undefined && !(await readCopyKey(root)));
    if (isRemote) recognising.push(connector);
  }
  return { project, settingsAt, connector: recognising.length === 1 ? recognising[0] : undefined, begun };
}

/** A previewed brief has neither an attempt nor a reservation. */
function attemptIn({ attempt }: BriefValues): string | undefined {
  return attempt === PREVIEW ? undefined : attempt;
}

function isSameAttempt({ item, attempt }: SessionState, values: BriefValues): boolean {
  return parseItemId(values.item ?? item) === item && (attemptIn(values) ?? attempt) === attempt;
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
  return {
    ...begun,
    item,
    connector: connector.name,
    branch: connector.wipPrefix + item,
    attempt: attemptIn(values) ?? begun?.attempt,
    hostSession: agentProgram.hostSession() ?? begun?.hostSession,
    reservation: CommitId.safeParse(values.reservation).data ?? begun?.reservation,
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
