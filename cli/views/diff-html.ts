import { html, parse } from "diff2html";
import type { DiffFile } from "diff2html/lib/types.js";
import type { ItemId } from "../../domain/ids.ts";
import { inert, pluralise } from "../../domain/text.ts";

const LOCK_FILE =
  /(?:^|\/)(?:[^/]*\.lockb?|[^/]*[.-]lock\.(?:json|ya?ml)|npm-shrinkwrap\.json|go(?:\.work)?\.sum|gradle\.lockfile|package\.resolved|[^/]*\.min\.(?:js|css))$/i;

/** Every item resolves its record, which takes a few lines. That comes last, and folded. */
const OWN_RECORD = /^diff --git a\/\.abcd\/work\/issues\/open\/\S+ b\/\.abcd\/work\/issues\/resolved\//;
const RESOLVING_LINES = 4;

/** A longer diff starts folded, and one that is longer still is left out, since a browser would choke on it. */
const FOLDED_LINES = 400;
const MOST_FILE_LINES = 5_000;
const MOST_FILE_CHARACTERS = 1_000_000;
const OPEN_ITEM_LINES = 1_500;
const MOST_FILES = 500;
export const MOST_PAGE_LINES = 50_000;

export function escaped(text: string): string {
  return inert(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Each file of a patch, as a part that folds. `budget` is what is left of the page's lines. */
export function renderDiff(patch: string | undefined, item: ItemId, budget: { lines: number }): string {
  if (!patch) return "";
  // The library would also break a line at these, and read the rest as a line of its own.
  const parts = inert(patch)
    .replace(/[\u2028\u2029]/g, "\ufffd")
    .split(/^(?=diff --git )/m)
    .sort((one, other) => Number(OWN_RECORD.test(one)) - Number(OWN_RECORD.test(other)));
  const elsewhere = `<code>abcd show ${item} --diff</code>`;
  let shownLines = 0;

  const files = parts.slice(0, MOST_FILES).map((part) => {
    const lines = part.split("\n").length;
    const isLeftOut = lines > Math.min(MOST_FILE_LINES, budget.lines) || part.length > MOST_FILE_CHARACTERS;
    const [file] = parse(isLeftOut ? part.slice(0, part.indexOf("\n@@") + 1 || undefined) : part);
    if (!file) return "";
    const isLock = LOCK_FILE.test(file.newName);
    const isOpen =
      !isLeftOut &&
      !isLock &&
      !(OWN_RECORD.test(part) && file.addedLines + file.deletedLines <= RESOLVING_LINES) &&
      lines <= FOLDED_LINES &&
      shownLines < OPEN_ITEM_LINES;
    if (!isLeftOut) budget.lines -= lines;
    if (isOpen) shownLines += lines;

    const size = isLeftOut
      ? pluralise(lines, "line")
      : `<span class="added">+${file.addedLines}</span> <span class="removed">−${file.deletedLines}</span>`;
    const mode = file.oldMode && file.newMode ? ` mode ${escaped(`${file.oldMode} → ${file.newMode}`)}` : "";
    const body = isLeftOut
      ? `<p>It is too large for this page. Read it with ${elsewhere}.</p>`
      : html([file], {
          drawFileList: false,
          matching: "lines",
          matchingMaxComparisons: 200,
          maxLineLengthHighlight: 500,
        });
    return `<details${isOpen ? " open" : ""}><summary>${escaped(nameOf(file))} <small>${size}${mode}${isLock ? " generated" : ""}</small></summary>${body}</details>`;
  });
  const rest = parts.length - MOST_FILES;
  return (
    files.join("") + (rest > 0 ? `<p>${pluralise(rest, "more file")} changed. Read them with ${elsewhere}.</p>` : "")
  );
}

function nameOf({ oldName, newName, isNew, isDeleted }: DiffFile): string {
  if (isNew || isDeleted) return isNew ? `${newName} (new)` : `${oldName} (deleted)`;
  return oldName === newName ? newName : `${oldName} → ${newName}`;
}
