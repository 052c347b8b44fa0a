import * as z from "zod";
import { refusal } from "./refusal.ts";

/** A ledger issue, a ledger intent or an issue on the forge, whose id starts with `gh-` on every forge. Safe in a branch name, a path and a command line. */
export const ItemId = z
  .string()
  .regex(/^(?:iss|itd|gh)-\d{1,16}$/)
  .brand("ItemId");
export type ItemId = z.infer<typeof ItemId>;

/** Names one verb's request, recorded in the home. A `send`'s request id is also its attempt id. */
export const RequestId = z
  .string()
  .regex(/^[0-9a-f]{16}$/)
  .brand("RequestId");
export type RequestId = z.infer<typeof RequestId>;

export const CommitId = z
  .string()
  .regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/)
  .brand("CommitId");
export type CommitId = z.infer<typeof CommitId>;

// A pull request's URL is read too, so that it is refused as a pull request and not as a typing slip.
const ISSUE_URL =
  /^(?:https?:\/\/)?(?:[^/]*@)?([^/]+)((?:\/[^/?#]+){2,}?)(?:\/-)?\/(?:issues|work_items|(pulls?|merge_requests))\/(\d+)(?:[/?#].*)?$/;

/** The parts of an issue's URL, in lower case. On a forge under a sub-path, `repo` starts with that. */
export function parseIssueUrl(
  typed: string,
): { host: string; repo: string; digits: string; isPull: boolean } | undefined {
  const [, host, path, pull, digits] = ISSUE_URL.exec(typed.trim().toLowerCase()) ?? [];
  return host && path && digits ? { host, repo: path.slice(1), digits, isPull: pull !== undefined } : undefined;
}

/** Takes an id, or an issue as `123`, `#123` or its URL. The id does not keep the URL's repository. */
export function parseItemId(typed: string): ItemId {
  const text = parseIssueUrl(typed)?.digits ?? typed.trim().toLowerCase();
  // Without its leading zeros, an issue has one id, and so one branch and one reservation.
  const parsed = ItemId.safeParse(text.replace(/^(?:#|gh-)?0*(\d+)$/, "gh-$1"));
  if (!parsed.success) throw refusal("bad-item", { text: typed });
  return parsed.data;
}

/** Like `parseItemId`, where an issue on the forge will not do. `what` is the verb or option that takes it. */
export function parseRecordId(typed: string, what: string): ItemId {
  const id = parseItemId(typed);
  if (!isRecordId(id)) throw refusal("not-a-record", { id, what, number: id.slice("gh-".length) });
  return id;
}

export function isRecordId(id: ItemId): boolean {
  return /^(?:iss|itd)-/.test(id);
}

/** An item that `doctor --live-host` makes up. No ledger pads its numbers so. */
export function throwawayId(now: Date): ItemId {
  return ItemId.parse(`iss-000${now.getTime()}`);
}

export function isThrowaway(id: ItemId): boolean {
  return /^iss-000\d{13}$/.test(id);
}

/** Undefined for a ledger record. */
export function issueNumberOf(id: ItemId): string | undefined {
  return /^gh-(\d+)$/.exec(id)?.[1];
}
