import { refusal } from "../../domain/refusal.ts";

/** Runs a write to the ledger, and turns the file system's complaint into a refusal that names the record. */
export async function writing(path: string, write: () => Promise<void>): Promise<void> {
  await write().catch((error: Error) => {
    throw refusal("record-unwritable", { path, problem: error.message });
  });
}
