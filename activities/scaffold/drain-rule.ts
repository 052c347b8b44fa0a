import { randomInt } from "node:crypto";
import { baselineRecord, DECISIONS_FOLDER } from "../../domain/drain/rule.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { workingTree } from "../git/tree.ts";
import { readDrainRule } from "../ledger/drain-facts.ts";
import { createTheirs } from "./edits.ts";
import type { Written } from "./write.ts";

/** The rule that is there, sound or not. Beside a faulty one, a baseline would be a second. */
export async function existingDrainRule(root: string): Promise<Written | undefined> {
  try {
    return { path: (await readDrainRule(workingTree(root))).path, change: "kept" };
  } catch (error) {
    if (isRefusal(error, "no-drain-rule")) return undefined;
    if (!isRefusal(error, "drain-rule-invalid")) throw error;
    return { path: DECISIONS_FOLDER, change: "kept", advice: `${error.reason.message} ${error.reason.fix}` };
  }
}

export async function writeDrainRule(root: string): Promise<Written> {
  const { path, text } = baselineRecord(new Date(), randomInt(10_000));
  return createTheirs(root, path, text);
}
