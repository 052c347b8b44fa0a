import { type Catalog, FAMILIES, filesOf, locateRecord } from "./catalog.ts";

/** A file in the ledger's folders that looks like a record, and that is not read as one. */
export interface Stray {
  readonly path: string;
  /** The id that its name suggests. */
  readonly id: string | null;
  /** The cause and the fix. */
  readonly problem: string;
}

const NAMES_AN_ID = /^\s*(iss|itd|spc)[-_ ]*(\d+)(.*)$/is;
const TEXT_ENDING = /(?:\.(?:md|mdx|markdown|txt|ya?ml))+\s*$/i;
const OTHER_ENDING = /(?:\.[a-z]\w*|~)$/i;
const NEVER_A_RECORD = /^(?:[._#]|(?:readme|index|template|agents)\b)/i;
const MOST_DIGITS = 16;

const STATE_FOLDERS = FAMILIES.flatMap(({ folder, unfinished, finished }) =>
  [...unfinished, ...finished].map((state) => `${folder}/${state}`),
);

export function straysAmong(files: readonly { readonly path: string }[], catalog: Catalog): Stray[] {
  return files.flatMap(({ path }) => (locateRecord(path) ? [] : (strayAt(path, catalog) ?? [])));
}

export function describeStray({ path, problem }: Stray): string {
  return `${path} is not read. ${problem}`;
}

function strayAt(path: string, catalog: Catalog): Stray | undefined {
  if (STATE_FOLDERS.includes(path) || FAMILIES.some(({ folder }) => folder === path))
    return { path, id: null, problem: "It is a file or a link where records belong. Make it a folder." };
  const slash = path.lastIndexOf("/");
  const [folder, name] = [path.slice(0, slash), path.slice(slash + 1)];
  const isText = TEXT_ENDING.test(name);
  // A backup, an attachment or a README.
  if (NEVER_A_RECORD.test(name) || (!isText && OTHER_ENDING.test(name))) return undefined;

  const [, prefix = "", digits = "", rest = ""] = NAMES_AN_ID.exec(name.replace(TEXT_ENDING, "")) ?? [];
  const known = FAMILIES.find(({ family }) => family === prefix.toLowerCase());
  const isAmongRecords = STATE_FOLDERS.includes(folder);
  if (!known) {
    const problem = "Its name starts with no id. File it with `abcd capture`, or move it out of that folder.";
    return isText && isAmongRecords ? { path, id: null, problem } : undefined;
  }
  const id = `${known.family}-${digits}`;
  // Notes on a record, kept beside the ledger.
  if (!isAmongRecords && filesOf(catalog, id).length > 0) return undefined;
  if (digits.length > MOST_DIGITS)
    return { path, id, problem: `An id has at most ${MOST_DIGITS} digits. Give it a shorter one.` };
  if (!isAmongRecords || !folder.startsWith(`${known.folder}/`)) {
    const home = `${known.folder}/${known.unfinished[0]}/`;
    return { path, id, problem: `A record's folder is its state. Move it to ${home}, or another state's folder.` };
  }
  const slug = rest.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "<slug>";
  return { path, id, problem: `A record's name is its id, a hyphen, its slug and .md. Rename it to ${id}-${slug}.md` };
}
