import { randomInt } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { filesOf, requireItem } from "../../domain/ledger/catalog.ts";
import { type Capture, type NewRecord, newIntent, newIssue, recordNumber } from "../../domain/ledger/compose.ts";
import { MAX_RECORD_BYTES } from "../../domain/ledger/record.ts";
import { refusal } from "../../domain/refusal.ts";
import { workingTree } from "../git/tree.ts";
import { openLedger } from "./ledger.ts";
import { writing } from "./writing.ts";

/** Writes a new open issue, or a draft intent, into the working tree. */
export async function captureRecord(root: string, kind: "issue" | "intent", capture: Capture): Promise<NewRecord> {
  const { catalog } = await openLedger(workingTree(root));
  for (const blocker of capture.blockedBy) requireItem(catalog, blocker);
  const record = (kind === "issue" ? newIssue : newIntent)(recordNumber(new Date(), randomInt(10_000)), capture);
  if (filesOf(catalog, record.id).length > 0) return captureRecord(root, kind, capture);
  if (Buffer.byteLength(record.text) > MAX_RECORD_BYTES)
    throw refusal("usage", { problem: "The text is too long: a record holds at most 1 MiB.", verb: "capture" });
  await writing(record.path, async () => {
    await mkdir(dirname(join(root, record.path)), { recursive: true });
    await writeFile(join(root, record.path), record.text, { flag: "wx" });
  });
  return record;
}
