import { loadEmbargoOffline } from "../../activities/embargo/store.ts";
import { openCheckout } from "../../activities/git/checkout.ts";
import { scanBytes, UNDECODABLE } from "../../activities/scan/text.ts";
import { describeFindings, exitCodeFor, type Finding } from "../../domain/scan/finding.ts";
import { readInput, SCANNED_MAX_MIB } from "../input.ts";
import type { Outcome } from "../output.ts";

export async function run(options: { file: string[] }): Promise<Outcome> {
  const embargo = await loadEmbargoOffline(await openCheckout(process.cwd()));
  let findings: Finding[] = [];
  for (const file of new Set(options.file)) {
    const bytes = await readInput(file, SCANNED_MAX_MIB);
    const found = embargo ? await scanBytes(bytes, file, embargo) : [];
    findings = findings.concat(found.filter(({ rule }) => rule === "embargo" || rule === UNDECODABLE));
  }
  const clean = embargo ? "Nothing embargoed." : "This repository has no embargo store, so nothing is embargoed.";
  return { json: { findings }, text: describeFindings(findings) || clean, exit: exitCodeFor(findings) };
}
