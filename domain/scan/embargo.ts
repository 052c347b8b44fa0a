import { type EmbargoState, isPublished } from "./embargo-state.ts";
import type { Match } from "./match.ts";

/** What a repository's stores forbid, as folded words. Private: never print or store one. */
export type Embargo = { readonly phrases: readonly (readonly string[])[]; readonly publishedIds: readonly string[] };

interface Store {
  /** The part of its path below abcd's home, which every spelling of the whole path holds. */
  readonly path: string;
  readonly state: EmbargoState;
}

const SHORTEST_TITLE = 12;
const ID_WORDS = 4;
const ANY_ID = /^ghsa( [a-z0-9]{4}){3}$/;
const ID_IN_GITHUBS_ALPHABET = /^ghsa( [2-9cfghjmpqrvwx]{4}){3}$/;
const PLACEHOLDER_ID = /^ghsa( (?:xxxx|yyyy|zzzz|nnnn|0000)){3}$/;

export function embargoOf(stores: readonly Store[]): Embargo {
  const advisories = stores.flatMap(({ state }) => state.advisories ?? []);
  const pending = stores.flatMap(({ state }) => state.pending ?? []);
  const unpublished = advisories.filter((advisory) => !isPublished(advisory));
  const ids = [...pending, ...unpublished].flatMap((entry) => [entry.ghsa_id, entry.cve_id ?? ""]);
  const titles = [...pending, ...unpublished.filter(({ verdict }) => verdict !== "public-track")]
    .map(({ title }) => title.trim())
    .filter((title) => [...title].length >= SHORTEST_TITLE);
  return {
    phrases: [...ids, ...titles, ...stores.map(({ path }) => path)].map(folded).filter((words) => words.length > 0),
    publishedIds: advisories.filter(isPublished).map(({ ghsa_id }) => folded(ghsa_id).join(" ")),
  };
}

function folded(text: string): string[] {
  return Array.from(wordsOf(text), (word) => word.folded);
}

export function embargoMatches(text: string, { phrases, publishedIds }: Embargo): Match[] {
  const longest = Math.max(ID_WORDS, ...phrases.map((phrase) => phrase.length));
  const lastWords = new Set(phrases.map((phrase) => phrase.at(-1)));
  const matches: Match[] = [];
  let recent: Word[] = [];
  for (const word of wordsOf(text)) {
    if (recent.length > longest * 8) recent = recent.slice(-longest);
    recent.push(word);
    const lastOf = (count: number): Pick<Match, "start" | "end"> => ({
      start: recent.at(-count)?.start ?? 0,
      end: word.end,
    });
    for (const phrase of lastWords.has(word.folded) ? phrases : []) {
      const isHere = phrase.every((expected, index) => recent.at(index - phrase.length)?.folded === expected);
      if (isHere) matches.push({ kind: "embargo", ...lastOf(phrase.length) });
    }
    if (recent.at(-ID_WORDS)?.folded !== "ghsa") continue;
    const { start, end } = lastOf(ID_WORDS);
    // It shows under the same name as a stored entry, so that a finding does not confirm a guess.
    if (isUnpublishedId(text.slice(start, end), publishedIds))
      matches.push({ kind: "unpublished-advisory", rule: "embargo", start, end });
  }
  return matches;
}

function isUnpublishedId(written: string, publishedIds: readonly string[]): boolean {
  const id = folded(written).join(" ");
  // With spaces for dashes, only the alphabet tells an id from "GHSA with some text".
  const isId = (/\s/.test(written) ? ID_IN_GITHUBS_ALPHABET : ANY_ID).test(id);
  return isId && !PLACEHOLDER_ID.test(id) && !publishedIds.includes(id);
}

interface Word {
  readonly folded: string;
  readonly start: number;
  readonly end: number;
}

// ASCII comes in runs for speed. Anything else comes a character at a time, so that its place survives folding.
const PIECE = /([A-Za-z0-9]+)|[^\p{ASCII}\ufffd]/gu;
const UNSEEN = /[\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const WORD_PART = /^[\p{L}\p{N}]*$/u;
// These scripts put no space between words, or none before a suffix, so a word can end at any character.
const STANDS_ALONE = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]/u;

/** The words of a text without case, accents, compatibility forms or invisible characters. Anything else parts them. */
function* wordsOf(text: string): Generator<Word> {
  let word: Word | undefined;
  let canGrow = false;
  for (const { 0: piece, 1: ascii, index: start } of text.matchAll(PIECE)) {
    const folded = ascii?.toLowerCase() ?? fold(piece);
    if (!ascii && !WORD_PART.test(folded)) continue;
    const end = start + piece.length;
    const standsAlone = !ascii && STANDS_ALONE.test(folded);
    if (word?.end === start && (folded === "" || (canGrow && !standsAlone))) {
      word = { folded: word.folded + folded, start: word.start, end };
    } else if (folded !== "") {
      if (word) yield word;
      word = { folded, start, end };
      canGrow = !standsAlone;
    }
  }
  if (word) yield word;
}

function fold(character: string): string {
  // Decomposed, the trade mark sign would become two letters of the word before it.
  if (character === "™") return character;
  return character.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase().replace(UNSEEN, "");
}
