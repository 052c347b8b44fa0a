import type { Reason } from "../refusal.ts";
import { reasonFor } from "../refusal.ts";
import { pluralise } from "../text.ts";
import type { Leftovers, Row } from "./row.ts";

const ENDED_WITHOUT_WORK = [
  "no-report",
  "session-ended",
  "session-stopped",
  "report-unreadable",
  "cancelled",
  "terminated",
];

export function mayHaveLeftovers({ state, reason, report }: Row): boolean {
  return report?.state !== "handed-back" && (state === "unknown" || ENDED_WITHOUT_WORK.includes(reason?.code ?? ""));
}

export function withLeftovers(row: Row, leftovers: Leftovers | undefined): Row {
  return leftovers ? { ...row, leftovers, reason: reasonWith(row, leftovers) } : row;
}

function reasonWith({ item, reason, startedAt }: Row, { commits, files, branch }: Leftovers): Reason {
  const parts = [commits > 0 && pluralise(commits, "commit"), files > 0 && pluralise(files, "uncommitted file")];
  const work = `${parts.filter(Boolean).join(" and ")} ${branch ? `on ${branch}` : "in its clone on this computer"}`;
  const [first, ...detail] = reason?.message.split("\n") ?? [];
  // A push shows that it did start, whatever the hand-off had seen by its end.
  const account = !first || (reason?.code === "no-report" && !startedAt) ? "The session sent no report." : first;
  const told = reasonFor("work-unreported", { item, account, work });
  const message = [told.message, ...detail].join("\n");
  return !reason || reason.code === "no-report" ? { ...told, message } : { ...reason, message, fix: told.fix };
}
