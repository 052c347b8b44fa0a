import { asRead } from "../../domain/post/defuse.ts";
import { type Consent, type Post, requireConfirmed, requireWellFormed, textsOf } from "../../domain/post/post.ts";
import type { Embargo } from "../../domain/scan/embargo.ts";
import type { Finding } from "../../domain/scan/finding.ts";
import { distinct } from "../../domain/scan/hits.ts";
import { loadEmbargoOffline } from "../embargo/store.ts";
import { openForge } from "../forge/client.ts";
import type { Checkout } from "../git/checkout.ts";
import { maskText, requireClean, scanText } from "../scan/text.ts";
import { type Posted, publish, requireKindOfTarget } from "./publish.ts";

export type { Post };

/** The one write path for public text. It sends the text that it scanned, and refuses a HIGH finding whoever asks. */
export async function post(checkout: Checkout, request: Post, consent: Consent): Promise<Posted> {
  requireWellFormed(request);
  const embargo = await loadEmbargoOffline(checkout);
  const findings = await mediumFindings(request, embargo);
  const forge = await openForge(checkout);
  if (consent === "unattended") return publish(forge, findings.length > 0 ? await masked(request, embargo) : request);
  requireConfirmed(request, forge, findings, consent.confirm);
  await requireKindOfTarget(forge, request);
  return publish(forge, request);
}

async function mediumFindings(request: Post, embargo: Embargo | undefined): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [field, text] of textsOf(request)) {
    for (const reading of new Set([text, asRead(text)]))
      findings.push(...(await requireClean(reading, field, embargo)));
  }
  return distinct(findings, ({ file, line, rule }) => `${file} ${line} ${rule}`);
}

async function masked(request: Post, embargo: Embargo | undefined): Promise<Post> {
  const result = { ...request };
  for (const [field, text] of textsOf(request)) {
    const lines = (await maskText(text, embargo)).split("\n");
    // A break that defused the text can keep a rule from matching. Taking the break out would rearm the line.
    for (const { line, rule } of await scanText(asRead(lines.join("\n")), field, embargo)) {
      lines[line - 1] = `[removed: ${rule}]`;
    }
    Object.assign(result, { [field]: lines.join("\n") });
  }
  return result;
}
