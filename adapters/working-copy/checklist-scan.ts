import { parse } from "jsonc-parser";
import { CHECKLIST_MAX_BYTES, Checklist } from "../../domain/checklist/checklist.ts";
import { checklistFieldsOf, decodingsOf, describeIssue, pointersIn } from "../../domain/checklist/fields.ts";
import { readingsOfBytes } from "../../domain/scan/readings.ts";
import { scanText } from "../scan/text.ts";

/** Why a text is no checklist. Each fault names a field and a rule, and never a value. */
interface RejectedChecklist {
  readonly is: "finding" | "invalid";
  readonly faults: readonly string[];
  /** The first that a finding breaks. */
  readonly rule?: string;
}

export type CheckedChecklist = { readonly is: "good"; readonly checklist: Checklist } | RejectedChecklist;

const MOST_FAULTS = 10;
export const TOO_LARGE: RejectedChecklist = { is: "invalid", faults: [`it is over ${CHECKLIST_MAX_BYTES} bytes`] };

/** The rules that a field's text breaks. A checklist admits no finding, HIGH or MEDIUM. */
export async function rulesBrokenBy(text: string): Promise<string[]> {
  const scanned = async (reading: string): Promise<string[]> => (await scanText(reading, "")).map(({ rule }) => rule);
  const rules = await scanned(text);
  for (const decoding of decodingsOf(text)) {
    if (rules.length === 0) rules.push(...(await scanned(decoding)).map((rule) => `${rule}, encoded`));
  }
  return [...new Set(rules.length > 0 ? rules : pointersIn(text))];
}

/** The one check, for what is written and for what is read. `stamp` replaces the fields that a write sets itself. */
export async function checkChecklist(bytes: Uint8Array, stamp: Partial<Checklist> = {}): Promise<CheckedChecklist> {
  if (bytes.length > CHECKLIST_MAX_BYTES) return TOO_LARGE;
  const { texts, isText } = readingsOfBytes(bytes);
  const [json = ""] = texts;
  if (!isText) return { is: "invalid", faults: ["it is not UTF-8 text: save it as UTF-8"] };
  // The scan comes first, so that a token is called a token in whichever field it is.
  const { fields, faults } = checklistFieldsOf(json);
  const rulesByText = new Map<string, string[]>();
  const findings: string[] = [];
  for (const { name, text } of fields) {
    const rules = rulesByText.get(text) ?? (await rulesBrokenBy(text));
    rulesByText.set(text, rules);
    if (rules.length > 0) findings.push(`${name}: ${rules.join("; ")}`);
  }
  if (findings.length > 0) return { ...rejection("finding", findings), rule: [...rulesByText.values()].flat()[0] };
  if (faults.length > 0) return rejection("invalid", faults);
  const value: unknown = parse(json);
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  const parsed = Checklist.safeParse(isObject ? { schema: stamp.schema, ...value, ...withoutSchema(stamp) } : value);
  return parsed.success
    ? { is: "good", checklist: parsed.data }
    : rejection("invalid", parsed.error.issues.map(describeIssue));
}

/** A file may leave its schema out, but one that names another is not passed off as this one. */
function withoutSchema({ schema: _schema, ...rest }: Partial<Checklist>): Partial<Checklist> {
  return rest;
}

function rejection(is: RejectedChecklist["is"], faults: readonly string[]): RejectedChecklist {
  const more = faults.length - MOST_FAULTS;
  return { is, faults: [...faults.slice(0, MOST_FAULTS), ...(more > 0 ? [`…and ${more} more`] : [])] };
}
