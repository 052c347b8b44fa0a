import { loadEmbargo } from "../../adapters/embargo/store.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { readHolder } from "../../adapters/home/working-copies.ts";
import { agentProgram } from "../../adapters/hosts/agent-registry.ts";
import type { Connector } from "../../adapters/hosts/host.ts";
import { readPassedWork } from "../../adapters/landing/local-branch.ts";
import { readLanded } from "../../adapters/origin/landed.ts";
import { isTaken, readWorkBranches, type WorkBranch, wasHandedBackHere } from "../../adapters/origin/reports.ts";
import { readReservationTip, readStandingHandBack } from "../../adapters/origin/reservation-tips.ts";
import { requireAvailable } from "../../adapters/origin/reservations.ts";
import { readItemWork } from "../../adapters/origin/taken.ts";
import { chooseConnector, type Project, readPublishedProject } from "../../adapters/project/project.ts";
import { requireClean, scanText, shortenHomes } from "../../adapters/scan/text.ts";
import { trackerOf } from "../../adapters/trackers/registry.ts";
import type { WorkItem } from "../../adapters/trackers/tracker.ts";
import { parseWipBranch } from "../../domain/branches.ts";
import { type BriefFacts, PREVIEW, renderBrief } from "../../domain/brief.ts";
import { type Draft, type SendRequest, stackedOn } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import { idKey } from "../../domain/ledger/catalog.ts";
import { BUNDLE_PATH } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { endingOfWork, reservationStateOf } from "../../domain/reservation.ts";
import type { Embargo } from "../../domain/scan/embargo.ts";
import { describeFindings } from "../../domain/scan/finding.ts";
import { requireCollectable, requireSessionCanPush, warningsOn } from "./way-back.ts";

export interface Sendable {
  readonly origin: Origin;
  readonly project: Project;
  readonly connector: Connector;
  readonly item: WorkItem;
  readonly notes: string[];
  /** This checkout holds the item already. */
  readonly isReserved: boolean;
}

/** Every rule for sending an item. It starts nothing, and writes only remote-tracking refs. */
export async function requireSendable(checkout: Checkout, draft: Draft<SendRequest>): Promise<Sendable> {
  const { root } = checkout;
  const { origin, project, connector } = await requireSetUp(checkout, draft.connector, draft.item);
  const below = stackedOn(draft);
  const item = await trackerOf(draft.item).readSendable(checkout, origin, draft.item, draft.drain !== undefined, below);
  const { id } = item;
  const blockers = item.openBlockers.filter((blocker) => !below.map(idKey).includes(idKey(blocker)));
  if (blockers.length > 0) throw refusal("blocked", { item: id, blockers: blockers.join(", ") });
  if (item.byOutsider && draft.confirmedText !== item.record) throw refusal("outsider-issue", { item: id });
  const facts = previewFacts(item, project, connector, draft);
  const { warnings } = await checkedBrief(facts, item.text, await loadEmbargo(root, origin.base));

  if (!draft.retry) await requireNoWorkWaiting(checkout, origin, id, draft.drain !== undefined);
  const tip = await readReservationTip(root, origin, id);
  const standing = reservationStateOf(tip, await readHolder(root), new Date());
  requireAvailable(standing, id);
  const attempt = standing.is === "mine" ? tip?.reservation?.attempt : undefined;
  if (attempt && !(await readRequest(attempt))) throw refusal("sent-from-another-home", { item: id });
  const handBack = await readStandingHandBack(root, origin, id, item.record);
  const notes = [...item.notes, ...warnings, ...((await connector.driver.notes?.(checkout)) ?? [])];
  notes.push(...warningsOn(checkout, project.config, connector).map(({ detail, fix }) => `${detail} ${fix}`));
  if (handBack) notes.push(`${id} was handed back as ${handBack.kind}, and its record has not changed since.`);
  return { origin, project, connector, item, notes, isReserved: standing.is === "mine" };
}

/** The rules for sending that need no item. */
export async function requireSetUp(
  checkout: Checkout,
  connectorName: string | undefined,
  item?: ItemId,
): Promise<Pick<Sendable, "origin" | "project" | "connector">> {
  return requireSetUpOn(checkout, await fetchOrigin(checkout), connectorName, item);
}

export async function requireSetUpOn(
  checkout: Checkout,
  origin: Origin,
  connectorName: string | undefined,
  item?: ItemId,
): Promise<Pick<Sendable, "origin" | "project" | "connector">> {
  const project = await readPublishedProject(checkout.root, origin);
  const connector = chooseConnector(project, connectorName);
  if (!project.hasBundle) throw refusal("setup-unpushed", { file: BUNDLE_PATH, branch: origin.defaultBranch });
  await requireBundleKnows(checkout.root, origin, project, connector);
  await requireCollectable(checkout, project.config, item);
  await requireSessionCanPush(checkout, origin, project.config, connector, item);
  return { origin, project, connector };
}

const LARGEST_BUNDLE_BYTES = 32 * 1024 ** 2;

/** Release 0.1.0's bundle passes over a newer key in the configuration, but not over a newer value, nor in a connector.conf. */
async function requireBundleKnows(
  root: string,
  { base }: Origin,
  { config, connectors }: Project,
  chosen: Connector,
): Promise<void> {
  const key = connectors.find(({ newerKey }) => newerKey)?.newerKey;
  // Each setting, with words that only a bundle that knows it has.
  const needs = [
    ...(config.attribution === "adopt" ? [['"attribution": "adopt"', '"adopt"']] : []),
    ...(key ? [[`a connector with \`${key}=\``, "ABCD_MAX_USD"]] : []),
    ...(chosen.driver.isRemote ? [] : [[`a connector of the kind ${chosen.kind}`, `${chosen.kind}/abcd-wip/`]]),
  ];
  if (needs.length === 0) return;
  const [bundle] = await commitTree(root, base).read([{ path: BUNDLE_PATH, kind: "file" }], LARGEST_BUNDLE_BYTES);
  const [setting] = needs.find(([, words = ""]) => bundle?.includes(words) === false) ?? [];
  if (setting) throw refusal("bundle-too-old", { setting });
}

/**
 * Handed-back work that has not landed holds its item, for every sender. Once its own branch has gone from origin, a person may
 * send it again. A drain may not, since a sweeper may have deleted the branch.
 */
export async function requireNoWorkWaiting(
  checkout: Checkout,
  origin: Origin,
  item: ItemId,
  isDrain = false,
): Promise<void> {
  const { root } = checkout;
  const taken = (await readItemWork(checkout, origin, [item])).get(item);
  const isHereAlone = taken && isTaken(taken) && (isDrain || taken.consent?.salvage || !parseWipBranch(taken.name));
  for (const branch of isHereAlone ? [taken] : await readWorkBranches(root, origin, [item])) {
    // A session may push on after its work has been salvaged and has passed.
    if (!isTaken(branch) && (branch.found || !(await isSalvagedAndWaiting(checkout, origin, branch)))) continue;
    const ending = endingOfWork(await readReservationTip(root, origin, item), branch.found?.id, true);
    if (ending?.is === "dropped") continue;
    // An attempt that failed here waits for nobody, once the work that passed before it has landed.
    const passed = (await wasHandedBackHere(root, branch)) ? (await readPassedWork(root)).get(item) : undefined;
    const landed = await readLanded(
      root,
      origin,
      [branch],
      [...(passed ? [{ item, commit: passed }] : []), ...(ending ? [{ ...ending, item }] : [])],
    );
    if (!landed.has(item)) throw refusal("work-waiting", { item, branch: branch.name });
  }
}

async function isSalvagedAndWaiting({ root }: Checkout, origin: Origin, { item }: WorkBranch): Promise<boolean> {
  const commit = (await readPassedWork(root)).get(item);
  return commit !== undefined && !(await readLanded(root, origin, [], [{ item, commit }])).has(item);
}

/** A brief's facts before there is an attempt or a reservation. */
export function previewFacts(
  item: WorkItem,
  { config }: Project,
  connector: Connector,
  draft: Pick<SendRequest, "note" | "retry">,
): BriefFacts {
  return {
    item: item.id,
    title: item.title,
    source: item.source,
    connector: connector.name,
    branch: connector.wipPrefix + item.id,
    attempt: PREVIEW,
    reservation: PREVIEW,
    config,
    note: draft.note,
    whatWentWrong: draft.retry?.whatWentWrong,
    isTakenFromHost: connector.driver.isTakenFromHost,
  };
}

/** The brief, unless it or the item's record holds something that must not leave this machine. */
export async function checkedBrief(
  facts: BriefFacts,
  record: string,
  embargo: Embargo | undefined,
): Promise<{ brief: string; warnings: string[] }> {
  const brief = shortenHomes(renderBrief(facts, agentProgram.guide));
  const embargoed = (await scanText(record, facts.item, embargo)).filter(({ rule }) => rule === "embargo");
  if (embargoed.length > 0) throw refusal("embargoed", { item: facts.item }, describeFindings(embargoed));
  const medium = await requireClean(brief, "the brief", embargo);
  return {
    brief,
    warnings: medium.length > 0 ? [`The brief may hold personal data:\n${describeFindings(medium)}`] : [],
  };
}
