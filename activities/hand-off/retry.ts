import type { Landing } from "../../domain/hand-off/progress.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, RequestId } from "../../domain/ids.ts";
import type { Reason } from "../../domain/refusal.ts";
import type { Report } from "../../domain/report.ts";
import { loadEmbargo } from "../embargo/store.ts";
import { openCheckout } from "../git/checkout.ts";
import { mergeConflicts, resolveCommit } from "../git/history.ts";
import { homePath } from "../home/home.ts";
import { readKeptReason, recordRequest } from "../home/requests.ts";
import { readProjectAt } from "../project/project.ts";
import { maskText } from "../scan/text.ts";
import { createOnce } from "../system/files.ts";
import { requireStep, stepPath } from "./step-files.ts";

export interface EarlierAttempt {
  readonly number: number;
  /** With its detail. */
  readonly reason: Reason | null;
  readonly report: Report | undefined;
  readonly tip: CommitId | undefined;
  readonly landing: (Pick<Landing, "commit"> & Partial<Pick<Landing, "worktree">>) | null;
  /** What was said of its pull request, a line each. */
  readonly feedback?: readonly string[];
}

const REPORT_EXCERPT_CHARACTERS = 4000;
const MOST_CONFLICTS = 50;

/** Where the next attempt starts, and what its brief says of this one. */
export async function retryAfter(
  root: string,
  base: CommitId,
  earlier: EarlierAttempt,
): Promise<NonNullable<SendRequest["retry"]>> {
  const { reason, report, tip, landing, feedback = [] } = earlier;
  const built = landing && (await resolveCommit(root, landing.commit));
  const conflicts = built ? await mergeConflicts(root, base, built) : [];
  const from = built && conflicts.length === 0 ? built : null;
  const conflicted = conflicts.slice(0, MOST_CONFLICTS).map((path) => `conflict in ${path}`);
  const account = [
    from
      ? "Your branch starts with the earlier attempt's work. Mend it with new commits."
      : "Your branch starts again from the default branch.",
    !from &&
      tip &&
      `The earlier work is in the history of commit ${tip}. Reuse what is good in it, but do not merge it.`,
    reason && `What went wrong: ${reason.message.replace(/ Its log is .*/, "")}`,
    conflicts.length > 0 && `The earlier work conflicts with today's default branch.\n${conflicted.join("\n")}`,
    feedback.length > 0 && `From its reviews and checks:\n${feedback.map((line) => `- ${line}`).join("\n")}`,
    report && `Its report:\n${report.body.slice(0, REPORT_EXCERPT_CHARACTERS)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
  const ownPaths: [string | undefined, string][] = [
    [landing?.worktree, "."],
    [homePath(), "<abcd's home>"],
    [root, "."],
  ];
  const withoutPaths = ownPaths.reduce((text, [path, name]) => (path ? text.replaceAll(path, name) : text), account);
  return {
    number: earlier.number + 1,
    from,
    whatWentWrong: await maskText(withoutPaths, await loadEmbargo(root, base)),
  };
}

/** Records the next attempt, if `maxAttempts` allows one and this one failed a gate that passes on the base. */
export async function nextAttempt(request: SendRequest): Promise<RequestId | null> {
  const { id, item, note, confirmedText, allowToolingChanges, drain } = request;
  const [plan, reason] = await Promise.all([requireStep(id, "plan"), readKeptReason(id, "gate-failed")]);
  const { config } = await readProjectAt(request.checkout, plan.base);
  const number = request.retry?.number ?? 1;
  if (!reason || number >= config.maxAttempts) return null;
  const checkout = await openCheckout(request.checkout);
  const earlier = { number, reason, report: undefined, tip: undefined, landing: await requireStep(id, "landing") };
  const retry = await retryAfter(checkout.root, plan.base, earlier);
  const next = await recordRequest<SendRequest>(checkout, {
    kind: "send",
    item,
    connector: plan.connector,
    note,
    confirmedText,
    allowToolingChanges,
    drain,
    retry,
  });
  // However often this runs, one attempt has one successor.
  await createOnce(stepPath(id, "next"), JSON.stringify({ request: next.id }));
  return (await requireStep(id, "next")).request;
}
