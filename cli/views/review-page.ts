import { basename } from "node:path";
import type { ReviewQueue } from "../../app/review.ts";
import type { ReturnEntry } from "../../domain/away/situation.ts";
import { evidenceOfRow, isWorrying } from "../../domain/evidence/evidence.ts";
import { FIT_MEANING } from "../../domain/hand-off/words.ts";
import { commandFor } from "../../domain/land/progress.ts";
import type { ReviewEntry } from "../../domain/review-queue.ts";
import { commandsFor, consentFor } from "../../domain/review-queue.ts";
import { oneLine, pluralise, utcSeconds } from "../../domain/text.ts";
import { describeTotal } from "../../domain/usage.ts";
import { escaped, MOST_PAGE_LINES, renderDiff } from "./diff-html.ts";
import { describeGates } from "./review.ts";
import { PAGE_STYLE } from "./review-style.ts";

// Every text from outside passes `escaped`, and the page's policy would refuse a script or a request in any case.
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** A report's own headings, once escaped. */
const HEADING = /(?<=^|>)## (What it did|What failed|What it needs from the person|Still open on the checklist)\n\n/gm;

const GROUPS = { needsYou: "Needs you", readyToLand: "Ready to land", other: "Others" } as const;

/** One file that makes no request: an overview, then each item with its report, gates, diff and commands. */
export async function renderPage(queue: ReviewQueue, now: Date): Promise<string> {
  const { checkout, entries, others } = queue;
  const name = basename(checkout);
  const ready = entries.filter(({ group }) => group === "readyToLand");
  const articles: string[] = [];
  const budget = { lines: MOST_PAGE_LINES };
  for (const entry of entries)
    articles.push(article(entry, renderDiff(await queue.readPatch(entry.item), entry.item, budget)));

  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>Review: ${escaped(name)}</title>
<style>${PAGE_STYLE}</style>
</head>
<body>
<header id="top">
<h1>Review: ${escaped(name)}</h1>
<p class="quiet">${pluralise(entries.length, "item")}, as of ${utcSeconds(now)}. The commands work in ${escaped(checkout)}. A click selects one.</p>
</header>
<nav aria-label="Overview">
${Object.entries(GROUPS)
  .map(([group, title]) =>
    overview(title, [
      ...(group === "needsYou" ? others.map(otherLine) : []),
      ...entries.filter((entry) => entry.group === group).map(overviewLine),
    ]),
  )
  .join("")}
${ready.length > 0 ? commands([commandFor({ items: ready, squash: false, delivery: "push" })]) : ""}
${entries.length + others.length === 0 ? "<p>Nothing waits for you.</p>" : ""}
</nav>
<main>${articles.join("\n")}</main>
</body>
</html>
`;
}

function overview(title: string, lines: readonly string[]): string {
  return lines.length > 0 ? `<h2>${title}: ${lines.length}</h2><ul class="overview">${lines.join("")}</ul>` : "";
}

function overviewLine(entry: ReviewEntry): string {
  const { item, title, needs, why, group, conflictsWith } = entry;
  const account =
    needs && !entry.isAccepted
      ? `It asks: ${needs}`
      : group !== "readyToLand" || conflictsWith.length > 0
        ? why
        : isWorrying(entry.evidence)
          ? evidenceOfRow(entry)[0]
          : entry.report?.summary;
  return `<li>${badge(entry)} <a href="#${item}">${item}</a> ${escaped(oneLine(title ?? "", 120))}<div class="quiet">${escaped(oneLine(account ?? "", 300))}</div></li>`;
}

function otherLine({ subject, title, why, next }: ReturnEntry): string {
  return `<li>${escaped([subject, title].filter(Boolean).join(": "))}<div class="quiet">${escaped(`${why} ${next ?? ""}`)}</div></li>`;
}

function badge(entry: ReviewEntry): string {
  const { state, reason, needs, group } = entry;
  const label =
    consentFor(entry) === "approve"
      ? "approval"
      : state !== "passed"
        ? state
        : reason
          ? reason.code.replace("land-", "").replaceAll("-", " ")
          : group === "needsYou" && needs
            ? "question"
            : state;
  const tone =
    group === "readyToLand"
      ? "good"
      : label === "question" || label === "approval" || group === "other"
        ? "ask"
        : "bad";
  return `<span class="badge ${tone}">${escaped(label)}</span>`;
}

function commands(lines: readonly string[]): string {
  return `<ul class="commands">${lines.map((line) => `<li><code>${escaped(line)}</code></li>`).join("")}</ul>`;
}

function article(entry: ReviewEntry, diff: string): string {
  const { item, title, needs, fit, reason } = entry;
  const block = (name: string, text: string | null | undefined, kind = "prose"): string =>
    text ? `<h3>${name}</h3><pre class="${kind}">${escaped(text)}</pre>` : "";
  const facts = {
    State: entry.why,
    Gates: describeGates(entry.gates),
    Evidence: evidenceOfRow(entry).join(" "),
    Fit: fit && `${fit} (${FIT_MEANING[fit]})`,
    Cost: describeTotal(entry),
  };
  return `<article id="${item}">
<h2>${badge(entry)} ${item} ${escaped(title ?? "")}</h2>
${block("It asks", needs, "prose question")}
<dl>${Object.entries(facts)
    .map(([name, text]) => (text ? `<dt>${name}</dt><dd>${escaped(text)}</dd>` : ""))
    .join("")}</dl>
${block("Details", reason?.message.split("\n").slice(1).join("\n"), "log")}
${block("Item", entry.text)}
${block("Report", entry.reportText).replace(HEADING, "<strong>$1</strong>\n")}
${diff && `<h3>Changes</h3>${diff}`}
${commands(commandsFor(entry))}
<a class="quiet" href="#top">Back to the overview</a>
</article>`;
}
