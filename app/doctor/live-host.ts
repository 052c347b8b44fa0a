import { requireSetUp } from "../../activities/hand-off/sendable.ts";
import { plannedSession, sessionStatus } from "../../activities/hand-off/session.ts";
import { loadEmbargoOffline } from "../../adapters/embargo/store.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { git } from "../../adapters/git/git.ts";
import { tryDelete } from "../../adapters/git/own-commits.ts";
import { lastLaunches, readAttempt } from "../../adapters/home/attempts.ts";
import { filesLeftBy } from "../../adapters/home/leftovers.ts";
import { requestsFor } from "../../adapters/home/requests.ts";
import type { Connector } from "../../adapters/hosts/host.ts";
import { forgetTaken } from "../../adapters/origin/taken.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { removeFolder } from "../../adapters/system/files.ts";
import { cancelSignal } from "../../adapters/system/scope.ts";
import type { Diagnosis } from "../../domain/diagnosis.ts";
import type { Row, Run } from "../../domain/hand-off/row.ts";
import { type ItemId, throwawayId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { formatDuration, listSome } from "../../domain/text.ts";
import manifest from "../../package.json" with { type: "json" };
import { cancelItem } from "../cancel.ts";
import { currentCheckout } from "../checkout.ts";
import { collectItem } from "../collect.ts";
import { findRunAtWork, followHandOff } from "../follow.ts";
import { untilInterrupted } from "../interrupt.ts";
import { rowOfRun } from "../rows/hand-offs.ts";
import { draftFor, sendItem } from "../send.ts";
import { confirm, ui } from "../ui.ts";
import { type CheckResult, ok, runCheck } from "./check.ts";
import { diagnose } from "./doctor.ts";
import { checkLiveRun, checkTrackingIssue } from "./live-checks.ts";

export interface LiveHostReport {
  readonly checks: readonly Diagnosis[];
  /** Scanned, for a bug report. */
  readonly summary: string;
}

const LONGEST_WAIT_MS = 45 * 60_000;

/** Sends a throwaway item through the connector, checks what comes of it, and removes all that it left. */
export async function checkLiveHost(name: string, yes: boolean): Promise<LiveHostReport> {
  const checkout = await currentCheckout();
  const { project, connector } = await requireSetUp(checkout, name);
  const question = `This starts one session through ${name}, which costs about as much as sending a small item. Its work is thrown away. Go ahead?`;
  if (yes) ui.note(question.replace(" Go ahead?", ""));
  else if (!(await confirm(question))) throw refusal("live-run-unconfirmed", { connector: name });

  const others = project.connectors.flatMap((other) => (other === connector ? [] : [other.name]));
  const isOwn = (row: Diagnosis): boolean => !others.some((other) => ` ${row.name} `.includes(` ${other} `));
  const before = (await diagnose({ gates: true })).filter(
    (row) => isOwn(row) && (row.status === "fail" || row.name === "gates"),
  );
  const checks = [...before, ...(await runCheck("tracking issue", () => checkTrackingIssue(checkout, project.config)))];
  if (before.some(({ status }) => status === "fail"))
    ui.note("No session was started, since it could not have passed.");
  else checks.push(...(await sendAndCheck(checkout, connector)));

  const lines = [
    `abcd ${manifest.version}, Node ${process.version}, ${process.platform}; kind of connector: ${connector.kind}`,
    ...checks.map(({ status, name: what, detail }) => `${status}: ${what}: ${detail}`),
  ];
  return { checks, summary: await maskText(lines.join("\n"), await loadEmbargoOffline(checkout)) };
}

async function sendAndCheck(checkout: Checkout, connector: Connector): Promise<Diagnosis[]> {
  const item = throwawayId(new Date());
  ui.note(`Sending ${item}, and waiting up to ${formatDuration(LONGEST_WAIT_MS)}. Ctrl-C gives up, and cleans up.`);
  let row: Row | undefined;
  const checks = await runCheck("launch", async () => {
    row = await untilInterrupted(() => handOff(checkout, connector, item));
    const launched = (await lastLaunches(checkout, [item])).get(item);
    const tip = launched && (await readAttempt(launched.id)).report?.tip;
    return checkLiveRun(checkout, {
      row,
      tip,
      wipPrefix: connector.wipPrefix,
      isTakenFromHost: connector.driver.isTakenFromHost === true,
    });
  });
  return [...checks, ...(await runCheck("clean-up", () => cleanUp(checkout, item, row)))];
}

async function handOff(checkout: Checkout, { name }: Connector, item: ItemId): Promise<Row> {
  const { row } = await sendItem(checkout, await draftFor(checkout, item, { connector: name }));
  if (row.session?.link) ui.note(`The session is at ${row.session.link}`);
  const follow = async (): Promise<Row> => {
    // With a reason, an open hand-off waits for the person.
    const until = ({ progress }: Run): boolean => cancelSignal()?.aborted === true || progress.reason !== null;
    return rowOfRun(checkout, await followHandOff(checkout, item, { until, timeoutMs: LONGEST_WAIT_MS }));
  };
  const first = await follow();
  if (first.state !== "handed-back" || (await findRunAtWork(checkout, item))) return first;
  // The gates wait for the person's word here, and they have asked for this run.
  await collectItem({ checkout, item }, {});
  return { ...(await follow()), timeline: first.timeline };
}

async function cleanUp(checkout: Checkout, item: ItemId, row: Row | undefined): Promise<CheckResult> {
  const { root } = checkout;
  const cancelled = (await findRunAtWork(checkout, item)) && (await cancelItem(item));
  const launched = (await lastLaunches(checkout, [item])).get(item);
  const status = launched && (await sessionStatus(await plannedSession(launched, checkout)));
  const work = status?.work;
  const named = [row?.branch, work && "branch" in work && work.branch];

  const { branches, others, defaultBranch } = await fetchOrigin(checkout);
  const kept: string[] = [];
  for (const [name, tip] of [...branches, ...others])
    if (
      name !== defaultBranch &&
      (name.includes(`/${item}`) || named.includes(name)) &&
      (await tryDelete(root, name, tip)).exitCode !== 0
    )
      kept.push(name);
  const refs = await git(root, ["for-each-ref", "--format=delete %(refname)", `refs/**/${item}*`, `refs/**/${item}/*`]);
  if (refs) await git(root, ["update-ref", "--no-deref", "--stdin"], { input: `${refs}\n` });
  await forgetTaken(checkout, [item]);
  const clones = (await requestsFor([item], ["send", "collect"])).map(async (request) =>
    (await filesLeftBy(request)).filter((path) => path.includes(item)),
  );
  await Promise.all((await Promise.all(clones)).flat().map(removeFolder));

  const fate = (cancelled && "row" in cancelled ? cancelled.row : row)?.reason?.message;
  if (kept.length > 0) return { status: "warn", detail: `origin kept ${listSome(kept)}.`, fix: "Delete them there." };
  if (status?.state !== "ended" && fate?.includes("may still be running"))
    return { status: "warn", detail: "The session may still be running.", fix: "End it on the host." };
  return ok("Its branches and clones are gone.");
}
