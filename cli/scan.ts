import { findEmbargoed, scanInput, updateEmbargo } from "../app/scan.ts";
import { describeFindings, exitCodeFor } from "../domain/scan/finding.ts";
import { readInput, SCANNED_MAX_MIB } from "./input.ts";
import type { Outcome } from "./output.ts";

export async function scan(file: string): Promise<Outcome> {
  const findings = await scanInput(await readInput(file, SCANNED_MAX_MIB), file);
  return { json: { findings }, text: describeFindings(findings) || "No findings.", exit: exitCodeFor(findings) };
}

export async function embargoCheck(options: { file: string[] }): Promise<Outcome> {
  const { findings, hasStore } = await findEmbargoed(options.file, (file) => readInput(file, SCANNED_MAX_MIB));
  const clean = hasStore ? "Nothing embargoed." : "This repository has no embargo store, so nothing is embargoed.";
  return { json: { findings }, text: describeFindings(findings) || clean, exit: exitCodeFor(findings) };
}

export async function embargoIntake(): Promise<Outcome> {
  const intake = await updateEmbargo();
  // Even the number of advisories is private, so the answer is the same for none as for many.
  return { json: intake, text: `The embargo store now has the advisories of ${intake.repo} that your login can see.` };
}
