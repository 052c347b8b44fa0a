import type { Checkout } from "../../adapters/git/checkout.ts";
import { readWorkRecord } from "../../adapters/landing/work-records.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { evidenceOfRow } from "../../domain/evidence/evidence.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Embargo } from "../../domain/scan/embargo.ts";

/** The evidence on the item's work, fit for a pull request, if it is of one of these commits. */
export async function publicEvidence(
  checkout: Checkout,
  item: ItemId,
  commits: readonly (CommitId | null)[],
  embargo: Embargo | undefined,
): Promise<string[]> {
  const { evidence } = await readWorkRecord(checkout, item);
  if (!evidence || !commits.includes(evidence.commit)) return [];
  const sentences = evidenceOfRow({ evidence: evidence.result ?? null, evidencePending: true });
  return Promise.all(sentences.map((sentence) => maskText(sentence, embargo)));
}
