import { refusal } from "../refusal.ts";

export const ISSUES_FOLDER = ".abcd/work/issues";
export const DEVELOPMENT_FOLDER = ".abcd/development";
export const INTENTS_FOLDER = `${DEVELOPMENT_FOLDER}/intents`;
export const SPECS_FOLDER = `${DEVELOPMENT_FOLDER}/specs`;

/** A record's folder is its state. */
export const FAMILIES = [
  { family: "iss", folder: ISSUES_FOLDER, unfinished: ["open"], finished: ["resolved", "wontfix"] },
  {
    family: "itd",
    folder: INTENTS_FOLDER,
    unfinished: ["drafts", "planned"],
    finished: ["shipped", "superseded", "disciplines"],
  },
  { family: "spc", folder: SPECS_FOLDER, unfinished: ["open"], finished: ["closed"] },
];

/** What a record's path says of it. */
export interface RecordLocation {
  readonly path: string;
  readonly family: string;
  /** As the file's name spells it. */
  readonly id: string;
  readonly slug: string;
  readonly state: string;
  readonly finished: boolean;
}

/** Every record file, by `idKey`. Two files can claim one id. */
export type Catalog<File extends RecordLocation = RecordLocation> = ReadonlyMap<string, readonly File[]>;

/** Undefined for a file that is no record, such as a README. */
export function locateRecord(path: string): RecordLocation | undefined {
  const [, folder, state = "", name = "", slug = ""] =
    /^(.+)\/([^/]+)\/([a-z]{3}-\d{1,16})(?:-([^/]*))?\.md$/i.exec(path) ?? [];
  const id = name.toLowerCase();
  const known = FAMILIES.find((each) => each.folder === folder && id.startsWith(each.family));
  if (!known) return undefined;
  const finished = known.finished.includes(state);
  if (!finished && !known.unfinished.includes(state)) return undefined;
  return { path, family: known.family, id, slug, state, finished };
}

/** The one spelling of a reference: `spc-9`, `SPC-009` and `spc-9-its-slug` all give `spc-9`. */
export function idKey(reference: string): string {
  return /^[a-z]+-[1-9]\d*$/.test(reference)
    ? reference
    : reference.toLowerCase().replace(/^([a-z]+-)0*(\d+)(?:-.*)?$/, "$1$2");
}

export function catalogOf<File extends { readonly path: string }>(
  files: readonly File[],
): Catalog<File & RecordLocation> {
  const catalog = new Map<string, (File & RecordLocation)[]>();
  for (const file of files) {
    const location = locateRecord(file.path);
    if (!location) continue;
    const key = idKey(location.id);
    // Spreading would give each record a shape of its own in V8, and slow all that reads a large ledger.
    catalog.set(key, [...(catalog.get(key) ?? []), Object.assign(location, file)]);
  }
  return catalog;
}

export function filesOf<File extends RecordLocation>(catalog: Catalog<File>, id: string): readonly File[] {
  return catalog.get(idKey(id)) ?? [];
}

/** One file for each id. Where two claim it the unfinished one stands, so that no work is taken for done. */
export function distinctRecords<File extends RecordLocation>(catalog: Catalog<File>): File[] {
  return Array.from(catalog.values(), (files) => files.find((file) => !file.finished) ?? (files[0] as File));
}

export function refuseDuplicate(catalog: Catalog, id: string): void {
  const files = filesOf(catalog, id);
  if (files.length > 1) throw refusal("duplicate-record", { id, paths: files.map((file) => file.path).join(" and ") });
}

export function findRecord<File extends RecordLocation>(catalog: Catalog<File>, id: string): File | undefined {
  refuseDuplicate(catalog, id);
  return filesOf(catalog, id)[0];
}

/** An item's id names its branch and its reservation, so only the file's own spelling will do. */
export function requireItem<File extends RecordLocation>(catalog: Catalog<File>, id: string): File {
  const file = findRecord(catalog, id);
  if (file?.id === id) return file;
  const near = likelyMeant(catalog, id);
  throw refusal("unknown-item", { id, hint: near ? ` Did you mean ${near}?` : "" });
}

/** The item that someone who typed an unknown id probably had in mind. */
export function likelyMeant(catalog: Catalog, id: string): string | undefined {
  const items = distinctRecords(catalog).filter((each) => each.family !== "spc");
  return (filesOf(catalog, id)[0] ?? items.find((each) => numberOf(each.id) === numberOf(id)) ?? nearest(items, id))
    ?.id;
}

export function isOpen(catalog: Catalog, id: string): boolean {
  return filesOf(catalog, id).some((file) => !file.finished);
}

export function oldestFirst(a: { readonly id: string }, b: { readonly id: string }): number {
  const [one, other] = [a.id.slice(a.id.indexOf("-") + 1), b.id.slice(b.id.indexOf("-") + 1)];
  return Number(one) - Number(other) || Number(numberOf(a.id) - numberOf(b.id));
}

/** Sixteen digits are more than a float holds. */
function numberOf(id: string): bigint {
  return BigInt(id.slice(id.indexOf("-") + 1));
}

/** An id of which `typed` is a long part, or else one that is a single slip of the finger away, whole or by its end. */
function nearest(items: readonly RecordLocation[], typed: string): RecordLocation | undefined {
  const digits = String(numberOf(typed));
  const end = typed.slice(typed.indexOf("-") + 1);
  return (
    items.find(({ id }) => digits.length >= 4 && id.includes(digits)) ??
    items.find(({ id }) => isOneSlipFrom(id, typed)) ??
    items.find(({ id }) => end.length >= 4 && isOneSlipFrom(id.slice(-end.length), end))
  );
}

function isOneSlipFrom(meant: string, typed: string): boolean {
  let same = 0;
  while (same < meant.length && meant[same] === typed[same]) same++;
  const [a, b] = [meant.slice(same), typed.slice(same)];
  return a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1) || a === `${b[1]}${b[0]}${b.slice(2)}`;
}

const ABBREVIATION = /^(?:(iss|itd)-)?(\d{4,16})$/;
const LONG_ID = /^(?:iss|itd)-\d{16}$/;
/** No repository has an issue with a longer number. */
const ISSUE_NUMBER = /^[1-9]\d{0,5}$/;

export function mayBeAbbreviated(typed: string): boolean {
  return ABBREVIATION.test(typed) && !LONG_ID.test(typed);
}

/** The 16-digit id that ends as `typed` does: `iss-4821`, or the digits alone. Otherwise `typed` itself. */
export function expandAbbreviation(catalog: Catalog, typed: string, hasForgeIssues: boolean): string {
  const [, family, digits] = ABBREVIATION.exec(typed) ?? [];
  if (!digits || filesOf(catalog, typed)[0]?.id === typed) return typed;
  const ids = distinctRecords(catalog)
    .map(({ id }) => id)
    .filter((id) => LONG_ID.test(id) && id.startsWith(family ?? "") && id.endsWith(digits));
  const meanings = hasForgeIssues && ISSUE_NUMBER.test(typed) ? [...ids, `gh-${typed}`] : ids;
  if (meanings.length > 1) throw refusal("ambiguous-item", { text: typed, items: meanings.join(" or ") });
  return ids[0] ?? typed;
}
