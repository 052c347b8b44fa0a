import * as z from "zod";
import { refusal } from "../refusal.ts";
import { idKey, type RecordLocation } from "./catalog.ts";
import type { LedgerRecord } from "./record.ts";
import { keyName, recordUnreadable } from "./yaml-fields.ts";

/** Blank where the key is absent or null. */
export const Text = z
  .string("must be text; put it in double quotes")
  .nullish()
  .transform((text) => text?.trim() ?? "");

/** One of `values`, in any case. */
export function oneOf<const Values extends readonly string[]>(values: Values): z.ZodType<Values[number]> {
  const problem = `must be ${values.length === 1 ? "" : "one of "}${values.join(", ")}`;
  return z.string(problem).trim().toLowerCase().pipe(z.enum(values, problem));
}

/** A list; or nothing, one entry or several with commas, as people type a short one. */
export function listOf<Entry>(entry: z.ZodType<Entry>): z.ZodType<Entry[]> {
  const entries = (value: unknown): unknown => (typeof value === "string" ? value.match(/[^,\s]+/g) : value) ?? [];
  return z.preprocess(entries, z.array(entry, "must be a list"));
}

const NO_ID = "must hold record ids, such as iss-42";
export const Ids = listOf(
  z
    .string(NO_ID)
    .trim()
    .regex(/^[a-z]{2,3}-\d{1,16}(?:-[\w-]*)?$/i, NO_ID)
    .transform(idKey),
);

/** Refuses with every fault at once, each by its key and line. */
export function checkFields<Value>({ path, fields }: LedgerRecord, schema: z.ZodType<Value>): Value {
  const values: Record<string, unknown> = Object.create(null);
  for (const [key, { value }] of fields) values[key] = value;
  const result = schema.safeParse(values);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path: [key], message }) => {
    const line = fields.get(String(key))?.line;
    return line ? `line ${line}: \`${String(key)}\` ${message}` : `line 1: ${keyName(String(key))} is missing`;
  });
  throw refusal("record-unreadable", { path, problem: [...new Set(faults)].join("; ") });
}

/** A copied record that still has the other's id would be taken for it by one reader and not by the next. */
export function checkId({ path, fields }: LedgerRecord, { id }: RecordLocation): void {
  const field = fields.get("id");
  if (!field) throw recordUnreadable(path, 1, `${keyName("id")} is missing`);
  if (idKey(String(field.value).trim()) !== idKey(id))
    throw recordUnreadable(path, field.line, `\`id\` must be ${id}, as in the file's name`);
}
