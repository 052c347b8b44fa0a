export interface Word {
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
export function* wordsOf(text: string): Generator<Word> {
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
