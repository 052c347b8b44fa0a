import { openForge } from "../../adapters/forges/registry.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import { THROWAWAY_FILE } from "../../adapters/trackers/throwaway.ts";
import type { Config } from "../../domain/config.ts";
import type { Diagnosis } from "../../domain/diagnosis.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import type { CommitId } from "../../domain/ids.ts";
import { describeTotal } from "../../domain/usage.ts";
import { type CheckResult, dependsOn, ok } from "./check.ts";

// The lines of docs/hosts/first-live-run.md that a program can check.

export interface LiveRun {
  readonly row: Row;
  /** The work as it came back. */
  readonly tip: CommitId | undefined;
  readonly wipPrefix: string;
  /** The agent runs none of abcd's steps. */
  readonly isTakenFromHost: boolean;
}

export async function checkTrackingIssue(checkout: Checkout, { trackingIssue }: Config): Promise<CheckResult> {
  if (!trackingIssue)
    return {
      status: "not configured",
      detail: "A session that cannot push has nowhere to report.",
      fix: 'Open an issue, and set "trackingIssue" to its number.',
    };
  const issue = await (await openForge(checkout)).findIssue(trackingIssue);
  return issue?.isOpen
    ? ok("It is open.")
    : { status: "warn", detail: "It is closed, or missing.", fix: "Open it again." };
}

export async function checkLiveRun({ root }: Checkout, run: LiveRun): Promise<Diagnosis[]> {
  const { row, tip } = run;
  const { state, reason, session, startedAt, report, branch, timeline } = row;
  const failed: CheckResult = {
    status: "fail",
    detail: reason?.message ?? `It was still ${state} when abcd gave up waiting.`,
    fix: "Mend that, and run this again.",
  };
  const isLaunched = timeline.some((entry) => entry.state === "working" || entry.state === "unconfirmed");
  const [user] = tip ? await commitTree(root, tip).read([{ path: THROWAWAY_FILE, kind: "file" }], 1024) : [];

  const steps: Record<string, CheckResult> = {
    launch: !isLaunched
      ? failed
      : session
        ? ok(`The host named the session${session.link ? ", with a link" : ""}.`)
        : warn("The host named no session.", "Look for it on the host."),
    start: startedAt || report ? ok("The session gave a sign of life.") : failed,
    report:
      report?.state === "handed-back"
        ? ok("It handed back.")
        : { ...failed, detail: [failed.detail, report?.summary, row.needs].filter(Boolean).join("\n") },
    push: branch?.startsWith(run.wipPrefix)
      ? ok(`origin took the work below ${run.wipPrefix}.`)
      : warn(
          "The work came back on a branch that the host named.",
          "That works, but such a session gives no sign of life until it reports.",
        ),
    user: checkUser(user?.trim(), run),
    authorship:
      reason?.code === "attribution"
        ? failed
        : row.landing
          ? ok("The commits keep the attribution rule.")
          : dependsOn("result"),
    result: state === "passed" ? ok("The work passed the gates here.") : failed,
  };
  const rows: Diagnosis[] = [];
  for (const [name, result] of Object.entries(steps)) {
    const broken = rows.find((each) => each.status === "fail" && each.name !== "user");
    rows.push({ name, ...(broken ? dependsOn(broken.name) : result) });
  }
  const cost = row.usage
    ? ok(describeTotal(row) ?? "")
    : warn(
        "The host did not report what the session used.",
        "`drain --budget` needs a cost. docs/cost.md says which hosts give one.",
      );
  return [...rows, { name: "usage", ...(isLaunched ? cost : dependsOn("launch")) }];
}

function checkUser(id: string | undefined, { isTakenFromHost }: LiveRun): CheckResult {
  if (!/^\d+$/.test(id ?? ""))
    return warn(`The agent did not write its user's id in ${THROWAWAY_FILE}.`, "Read the session's log.");
  if (Number(id) > 0) return ok("The session runs its checks as an ordinary user.");
  const detail = "The session runs its checks as root.";
  return isTakenFromHost
    ? warn(detail, "That is the host's choice.")
    : { status: "fail", detail, fix: "Read the session's log, to see why the agent did not use `as-user`." };
}

function warn(detail: string, fix: string): CheckResult {
  return { status: "warn", detail, fix };
}
