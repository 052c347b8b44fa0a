import { PREVIEW } from "../../domain/brief.ts";
import { CommitId, parseItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { AttemptId } from "../../domain/report.ts";
import { resolveCommit } from "../git/history.ts";
import { commitTree } from "../git/tree.ts";
import type { Connector } from "../hosts/host.ts";
import { type Project, readProject } from "../project/project.ts";
import { readSessionState, type SessionState } from "./state.ts";

/** The values of the brief's first step, as typed. */
export interface BriefValues {
  readonly item?: string;
  readonly connector?: string;
  readonly attempt?: string;
  readonly reservation?: string;
}

export interface Place {
  readonly project: Project;
  readonly settingsAt: CommitId;
  /** The connector that recognises this as one of its sessions, if any does. */
  readonly connector: Connector | undefined;
  readonly begun: SessionState | undefined;
}

/** Asks the named connector, or else the one that `begin` kept, or else each, whether this is its session. */
export async function findPlace(root: string, name?: string): Promise<Place> {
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

export function sessionOf({ settingsAt, begun }: Place, connector: Connector, values: BriefValues): SessionState {
  const item = values.item === undefined ? begun?.item : parseItemId(values.item);
  if (!item) throw refusal("not-begun", {});
  if (values.attempt !== undefined && !AttemptId.safeParse(values.attempt).success) {
    throw refusal("usage", { verb: "begin", problem: "--attempt must be the id from the brief." });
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
