import * as z from "zod";
import { refusal } from "./refusal.ts";

/** A ledger issue, a ledger intent or a GitHub issue. Safe in a branch name, a path and a command line. */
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

export function parseItemId(typed: string): ItemId {
  const parsed = ItemId.safeParse(typed.trim().toLowerCase());
  if (!parsed.success) throw refusal("bad-item", { text: typed });
  return parsed.data;
}
