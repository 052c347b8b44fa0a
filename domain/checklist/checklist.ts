import * as z from "zod";
import { oneLine } from "../text.ts";
import { asRfc3339 } from "../when.ts";
import { CREDENTIAL_KINDS, CREDENTIAL_SCOPES, ENTRY_STATES } from "./vocabulary.ts";

export const CHECKLIST_SCHEMA = "abcd/checklist/v1";
export const CHECKLIST_MAX_BYTES = 1024 * 1024;
export const TITLE_MAX_CHARACTERS = 200;
const TEXT_MAX_CHARACTERS = 1000;

const SLUG = "[a-z0-9]+(?:-[a-z0-9]+)*";
const RECORD_OR_PULL = String.raw`(?:iss|itd|spc|adr|gh)-\d{1,16}|pr:\d{1,10}`;
const A_TIME = "expected an RFC 3339 time with its zone, such as 2030-01-31T07:30:00Z";

// No message here may quote a value: the value may be a credential.

const Text = z.string({ error: ({ input }) => (input === undefined ? "it is missing" : "expected text") }).trim();
const Word = Text.toLowerCase();

function line(maxCharacters: number): z.ZodString {
  return Text.min(1, "it is empty")
    .regex(/^[^\p{Cc}\u2028\u2029]*$/u, "expected one line, with no tab or other control character")
    .refine((text) => [...text].length <= maxCharacters, `expected at most ${maxCharacters} characters`);
}

function oneOf<const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> {
  return Word.pipe(z.enum(words, `expected one of ${words.join(", ")}`));
}

/** Programs write an absent value as null, and people as nothing. */
function optional<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> {
  return z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional()).optional();
}

const Time = Text.transform(asRfc3339).pipe(z.string(A_TIME));
const Expiry = Text.transform((text) => (/^none$/i.test(text) ? "none" : asRfc3339(text))).pipe(
  z.string(`${A_TIME}, or none`),
);

/** All that is ever said of a credential. */
export const Credential = z.strictObject({
  kind: oneOf(CREDENTIAL_KINDS),
  scope: z.array(oneOf(CREDENTIAL_SCOPES), "expected a list of scopes").min(1, "expected at least one scope"),
  expiry: Expiry,
});
export type Credential = z.infer<typeof Credential>;

export const ChecklistEntry = z.strictObject({
  id: Word.max(64).regex(new RegExp(`^${SLUG}$`), "expected letters, digits and dashes"),
  title: line(TITLE_MAX_CHARACTERS),
  state: oneOf(ENTRY_STATES),
  waits_on: optional(
    Word.max(100).regex(
      new RegExp(`^(?:${RECORD_OR_PULL}|(?:person|slot):${SLUG})$`),
      "expected a record id, pr:<number>, person:<slug> or slot:<slug>",
    ),
  ),
  next_look: optional(Time),
  promise: optional(z.strictObject({ trigger: line(TEXT_MAX_CHARACTERS), act: line(TEXT_MAX_CHARACTERS) })),
  owner_refs: optional(
    z.array(
      Text.max(255).regex(
        new RegExp(String.raw`^(?:${RECORD_OR_PULL}|branch:[^\s\p{C}~^:?*[\\]+)$`, "u"),
        "expected a record id, pr:<number> or branch:<name>",
      ),
    ),
  ),
  credential: optional(Credential),
});
/** One of a checklist's items. The name keeps it apart from a work item. */
export type ChecklistEntry = z.infer<typeof ChecklistEntry>;

const Entries = z.array(ChecklistEntry, "expected a list of items").superRefine((entries, context) => {
  const firstWith = new Map(entries.map(({ id }, index) => [id, index] as const).reverse());
  for (const [index, { id }] of entries.entries()) {
    if (firstWith.get(id) !== index)
      context.addIssue({ code: "custom", path: [index, "id"], message: `items[${firstWith.get(id)}] has the same id` });
  }
});

export const Checklist = z.strictObject(
  {
    schema: z.literal(CHECKLIST_SCHEMA),
    updated_at: Time,
    updated_by: Text.max(TITLE_MAX_CHARACTERS),
    items: Entries,
  },
  'expected an object such as { "items": [] }',
);
export type Checklist = z.infer<typeof Checklist>;

export const KNOWN_KEYS: ReadonlySet<string> = new Set([
  ...[Checklist, ChecklistEntry, Credential].flatMap(({ shape }) => Object.keys(shape)),
  "trigger",
  "act",
]);

export function isOpenEntry({ state }: ChecklistEntry): boolean {
  return state === "working" || state === "waiting";
}

/** An id made of the text's first words, which none of `entries` has. */
export function freshId(text: string, entries: readonly Pick<ChecklistEntry, "id">[]): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["item"];
  const stem = words.slice(0, 4).join("-").slice(0, 48).replace(/-$/, "");
  const taken = new Set(entries.map(({ id }) => id));
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}

const ROOM_FOR_THE_COUNT = 80;

export function describeCredential({ kind, scope, expiry }: Credential): string {
  return `${kind} (scope ${scope.join(", ")}; expiry ${expiry})`;
}

export function describeEntry(entry: ChecklistEntry): string {
  const { id, title, state, waits_on, next_look, promise, owner_refs = [], credential } = entry;
  const details = [
    waits_on && `waits on ${waits_on}`,
    next_look && `look again at ${next_look}`,
    promise && `when: ${promise.trigger}; then: ${promise.act}`,
    credential && `needs ${describeCredential(credential)}`,
    owner_refs.length > 0 && `for ${owner_refs.join(", ")}`,
  ].filter(Boolean);
  return oneLine([`[${state}] ${id}: ${title}`, ...details].join(" | "), Infinity);
}

/** A line an item, the open ones first. Those that do not fit are counted. */
export function describeEntries(entries: readonly ChecklistEntry[], maxCharacters = Infinity): string {
  const ordered = entries.toSorted((a, b) => Number(isOpenEntry(b)) - Number(isOpenEntry(a)));
  const lines: string[] = [];
  let room = maxCharacters - ROOM_FOR_THE_COUNT;
  for (const line of ordered.map(describeEntry)) {
    room -= line.length + 1;
    if (room < 0) break;
    lines.push(line);
  }
  const rest = ordered.slice(lines.length);
  const count = `…and ${rest.length} more, ${rest.filter(isOpenEntry).length} of them open.`;
  return [...lines, ...(rest.length > 0 ? [count] : [])].join("\n");
}
