import { currentCheckout } from "../app/checkout.ts";
import { readStats } from "../app/stats.ts";
import { misuse } from "../domain/refusal.ts";
import type { ConnectorStats } from "../domain/stats.ts";
import { formatDuration, indented, paragraphs, pluralise } from "../domain/text.ts";
import { describeTotal, dollars } from "../domain/usage.ts";
import { parseSince } from "../domain/when.ts";
import type { Outcome } from "./output.ts";
import { describeTime } from "./views/away.ts";
import { factLines } from "./views/hand-off.ts";

const MOST_REASONS = 5;

export async function run(options: { readonly since?: readonly string[] }): Promise<Outcome> {
  const since = options.since && parseSince(options.since.join(" "), new Date());
  if (options.since && !since)
    throw misuse(
      "stats",
      '--since takes a duration ("7d") or a time that has passed ("yesterday", "monday", "2020-01-31").',
    );
  const stats = await readStats(await currentCheckout(), since);
  const flakes = stats.flakes.map(({ gate, count }) => `${gate}: ${count}`).join("\n");
  return {
    json: stats,
    text: paragraphs([
      since && `Since ${describeTime(since)}.`,
      stats.otherMachines > 0 &&
        `With the hand-offs of ${pluralise(stats.otherMachines, "other machine")}, as of the last sync.`,
      ...stats.connectors.map(describeConnector),
      stats.connectors.length === 0 && "Nothing was sent from this machine.",
      flakes && `Flakes, by gate\n${indented(flakes)}`,
    ]),
  };
}

function describeConnector(stats: ConnectorStats): string {
  const { connector, sent, sessions, failures, medianSecondsToReport: seconds, usdPerLanded, usageLeavesOut } = stats;
  const facts = {
    Sent: `${pluralise(sent, "item")}, in ${pluralise(sessions, "session")}`,
    Passed: String(stats.passed),
    Landed: String(stats.landed),
    Dropped: String(stats.dropped),
    Failures: failures
      .slice(0, MOST_REASONS)
      .map(({ code, count }) => `${code} (${count})`)
      .join(", "),
    "Median time to a report": seconds === null ? null : formatDuration(Math.max(1, seconds) * 1000),
    Cost: describeTotal(stats),
    "Cost of a landed item":
      usdPerLanded === null ? null : `${usageLeavesOut ? "at least " : ""}${dollars(usdPerLanded)}`,
  };
  return `${connector}\n${indented(factLines(facts))}`;
}
