import { refusal } from "../../domain/refusal.ts";
import type { Embargo } from "../../domain/scan/embargo.ts";
import { describeFindings, distinct, type Finding, isHigh, withoutEchoes } from "../../domain/scan/finding.ts";
import { replaceMatches } from "../../domain/scan/match.ts";
import { readingsOfBytes, readingsOfText } from "../../domain/scan/readings.ts";
import { findHits, homesIn } from "./scanner.ts";

export const UNDECODABLE = "undecodable";
const MOST_MASKING_ROUNDS = 8;

/** Scans public text, under every rule. `file` only names it in the findings. */
export async function scanText(text: string, file: string, embargo?: Embargo): Promise<Finding[]> {
  return scanReadings(readingsOfText(text), file, embargo);
}

/** Bytes that are not text are searched too, and then get a finding of their own: they may hide anything. */
export async function scanBytes(bytes: Uint8Array, file: string, embargo?: Embargo): Promise<Finding[]> {
  const { texts, isText } = readingsOfBytes(bytes);
  const findings = await scanReadings(texts, file, embargo);
  if (isText) return findings;
  const fix = "It is not UTF-8 text, so only part of it could be checked. Save it as UTF-8, or check it yourself.";
  return [...findings, { level: "medium", rule: UNDECODABLE, file: await maskText(file, embargo), line: 1, fix }];
}

async function scanReadings(texts: readonly string[], name: string, embargo?: Embargo): Promise<Finding[]> {
  const readings = await Promise.all(texts.map((text) => findHits(text, "text", embargo)));
  const hits = distinct(readings.flatMap(withoutEchoes), ({ rule, line }) => `${rule} ${line}`);
  // A record's file name repeats its title.
  const file = hits.length > 0 ? await maskText(name, embargo) : name;
  return hits.map(({ level, rule, line, fix }) => ({ level, rule, file, line, fix })).sort((a, b) => a.line - b.line);
}

/** Refuses on any HIGH finding, and gives the MEDIUM ones. */
export async function requireClean(text: string, file: string, embargo?: Embargo): Promise<Finding[]> {
  const findings = await scanText(text, file, embargo);
  if (findings.some(isHigh)) throw refusal("scan-high", { findings: describeFindings(findings.filter(isHigh)) });
  return findings;
}

export function shortenHomes(text: string): string {
  return replaceMatches(text, homesIn(text), () => "~");
}

/** For text that must go out whatever it holds, such as a log. The result scans clean. */
export async function maskText(text: string, embargo?: Embargo): Promise<string> {
  let masked = text;
  // Taking something out can give its neighbour the boundary that a rule was waiting for.
  for (let round = 0; round < MOST_MASKING_ROUNDS; round++) {
    const shortened = shortenHomes(masked);
    const hits = await findHits(shortened, "text", embargo);
    const next = replaceMatches(shortened, hits, ({ rule }) => `[removed: ${rule}]`);
    const joined = next.replaceAll("\0", "");
    if (joined === masked) return masked;
    masked = joined;
  }
  return "[removed: unmaskable]";
}
