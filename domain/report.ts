import { parse } from "yaml";
import * as z from "zod";
import { readCanonicalFields } from "./frontmatter.ts";
import { HAND_BACK_KINDS } from "./hand-back-kinds.ts";
import { CommitId, ItemId } from "./ids.ts";
import { reasons } from "./reasons/table.ts";
import { oneLine, utcSeconds } from "./text.ts";

export const REPORT_MAX_BYTES = 65_536;
const LAST_FRONTMATTER_LINE = 10;
const SUMMARY_MAX_CHARACTERS = 200;
const UNFIT_MACHINE = ["session-as-root", "author-not-person", "gate-tool-missing"] as const;

export const HandBackKind = z.enum(HAND_BACK_KINDS);
export type HandBackKind = z.infer<typeof HandBackKind>;

export const ReportState = z.enum(["handed-back", "stopped"]);
export const ReportChannel = z.enum(["branch", "issue-comment"]);
export const AttemptId = z.string().regex(/^[\w.-]{1,64}$/);

const Frontmatter = z.object({
  item: ItemId,
  state: ReportState,
  channel: ReportChannel,
  finished_at: z
    .string()
    .transform(isoTime)
    .pipe(z.iso.datetime({ offset: true })),
  attempt: z.union([z.literal(""), AttemptId]).optional(),
  // A newer session may know more kinds.
  kind: HandBackKind.optional().catch(undefined),
  base: CommitId.optional().catch(undefined),
  blame: z.literal("host").optional().catch(undefined),
  retry_at: z.string().optional().catch(undefined),
});

export interface ReportHead {
  readonly item: ItemId;
  readonly state: z.infer<typeof ReportState>;
  readonly channel: z.infer<typeof ReportChannel>;
  readonly finishedAt: string;
  readonly attempt?: string;
  readonly kind?: HandBackKind;
  /** The commit of the default branch that the work is built on. */
  readonly base?: CommitId;
  /** The session's machine or its model let it down, so the report says nothing of the item. It then has no kind. */
  readonly blame?: "host";
  /** Where that was a rate limit or a spent plan: when it ends, or null if the host does not say. */
  readonly retryAt?: string | null;
}

export interface Report extends ReportHead {
  readonly summary: string;
  readonly body: string;
}

export interface ReportSections {
  readonly did: string;
  readonly failed: string;
  readonly needs: string;
  readonly stillOpen?: string;
  readonly whyPushFailed?: string;
}

export function renderReport(head: ReportHead, sections: ReportSections): string {
  const { item, state, channel, finishedAt, attempt, kind, base, blame, retryAt } = head;
  const fields = Object.entries({
    item,
    state,
    channel,
    finished_at: finishedAt,
    attempt,
    kind,
    base,
    blame,
    retry_at: retryAt === null ? "unknown" : retryAt,
  });
  const section = (title: string, text: string): string => `## ${title}\n\n${text.trim() || "Nothing."}`;
  const parts = [
    ["---", ...fields.flatMap(([key, value]) => (value ? [`${key}: ${value}`] : [])), "---"].join("\n"),
    `# Cloud session report: ${item}`,
    section("What it did", sections.did),
    section("What failed", sections.failed),
    section("What it needs from the person", sections.needs),
    ...(sections.stillOpen ? [section("Still open on the checklist", sections.stillOpen)] : []),
    ...(sections.whyPushFailed ? [section("Why the push failed", sections.whyPushFailed)] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}

/** The report, or what is wrong with it. The problem never quotes the text. */
export function parseReport(text: string): Report | { problem: string } {
  if (new TextEncoder().encode(text).length > REPORT_MAX_BYTES)
    return { problem: `it is over ${REPORT_MAX_BYTES} bytes` };
  const lines = text.split(/\r\n?|\n/);
  const end = lines.slice(0, LAST_FRONTMATTER_LINE).findIndex((line, index) => index > 0 && line.trim() === "---");
  if (lines[0]?.trim() !== "---" || end === -1) {
    return { problem: `it has no frontmatter that closes by line ${LAST_FRONTMATTER_LINE}` };
  }
  const header = `${lines.slice(0, end).join("\n")}\n`;
  const plain = readCanonicalFields(header);
  const fields = Frontmatter.safeParse(
    plain
      ? Object.fromEntries([...plain].map(([key, { value }]) => [key, value ?? "null"]))
      : strings(lines.slice(1, end).join("\n")),
  );
  if (!fields.success) {
    const keys = fields.error.issues.flatMap((issue) => issue.path.slice(0, 1));
    return {
      problem: keys.length > 0 ? `its frontmatter has no valid ${keys.join(", ")}` : "its frontmatter is not YAML",
    };
  }
  const { finished_at: finishedAt, attempt, retry_at: retryAt, ...head } = fields.data;
  const body = lines.slice(end + 1);
  const summary = body.find((line) => line.trim() !== "" && !/^ {0,3}#{1,6}(\s|$)/.test(line)) ?? "";
  const isHostFault = head.state === "stopped" && (head.blame === "host" || (!head.base && quotesUnfitMachine(text)));
  return {
    ...head,
    kind: isHostFault ? undefined : head.kind,
    blame: isHostFault ? "host" : undefined,
    ...(isHostFault && retryAt && { retryAt: z.iso.datetime().safeParse(retryAt).data ?? null }),
    finishedAt,
    attempt: attempt || undefined,
    summary: oneLine(summary, SUMMARY_MAX_CHARACTERS),
    body: body.join("\n").trim(),
  };
}

/** A bundle of release 0.1.0 writes neither a base nor a blame, but its brief has the agent quote what `begin` said. */
function quotesUnfitMachine(text: string): boolean {
  return UNFIT_MACHINE.some((code) => text.includes(code) || text.includes(reasons[code].cause.replace(/[.,:].*/, "")));
}

/** The failsafe schema keeps every value a string: an attempt id may look like a number. */
function strings(yaml: string): unknown {
  try {
    return parse(yaml, { schema: "failsafe", logLevel: "error" });
  } catch {
    return undefined;
  }
}

const NUMERIC =
  /^(\d{4}-\d\d-\d\d)(?:T| +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? *(?:Z|UTC|GMT)?(?:([+-]\d\d):?(\d\d)?)?(?: UTC)?$/i;
const IN_WORDS = /^(?=.*\b[a-z]{3} )(?=.* \d{4}\b)(?=.* \d\d:\d\d)(?=.* (?:UTC|GMT|[+-]\d{4})\b)[\w ,:+-]{1,50}$/i;

/** A time as `date`, git or a programming language prints it, in ISO 8601. With no zone it is UTC, as in YAML. Any other text is left as it is. */
function isoTime(text: string): string {
  const [, day, hour = "", minute, second = "00", fraction, zoneHours, zoneMinutes = "00"] =
    NUMERIC.exec(text.trim()) ?? [];
  const zone = zoneHours ? `${zoneHours}:${zoneMinutes}` : "Z";
  if (day) return `${day}T${hour.padStart(2, "0")}:${minute}:${second}${fraction ? `.${fraction}` : ""}${zone}`;
  return IN_WORDS.test(text) && Date.parse(text) ? utcSeconds(new Date(text)) : text;
}
