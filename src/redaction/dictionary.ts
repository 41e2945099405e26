import { TECHNICAL_WORDS } from "./technical-words.ts";

/** 26 letters, and a mark for the start of a word. */
const SYMBOLS = 27;
const MIN_COMPOUND = 7;
const MAX_COMPOUND = 24;
const AFFIXES = [
  /^(?:un|re|de|non|pre|sub|semi|auto|js|py)/,
  /(?:s|ed|ing|[eo]rs?|able|ly|ify|js)$/,
];

let words: Set<string> | undefined;
let trigrams: Float64Array | undefined;

function dictionary(): Set<string> {
  words ??= new Set([...require("./english-words.cjs"), ...TECHNICAL_WORDS.trim().split(/\s+/)]);
  return words;
}

export function isListed(letters: string): boolean {
  return dictionary().has(letters.toLowerCase());
}

/** Whether these letters are a known word: alone, with an affix, or joined to another. */
export function isWord(letters: string): boolean {
  const word = letters.toLowerCase();
  const known = dictionary();
  if (known.has(word)) return true;
  if (word.length < MIN_COMPOUND || word.length > MAX_COMPOUND) return false;
  if (AFFIXES.some((affix) => known.has(word.replace(affix, "")))) return true;
  for (let cut = 3; cut <= word.length - 3; cut++) {
    if (known.has(word.slice(0, cut)) && known.has(word.slice(cut))) return true;
  }
  return false;
}

/** Whether most of a text's words are not English, although they look like words. */
export function isForeign(text: string): boolean {
  const all = text.match(/(?<!\S)\p{L}\p{Ll}{2,30}(?![^\s,.:])/gu) ?? [];
  const foreign = all.filter(
    (word) => !isListed(word) && (/\P{ASCII}/u.test(word) || wordLikeness(word) > -2),
  );
  return foreign.length >= 2 && foreign.length > all.length * 0.4;
}

/**
 * How much more likely these letters (a to z) are as a word than as a random string, in bits. It
 * is positive for most names, jargon and words of other languages that the dictionary lacks.
 */
export function wordLikeness(letters: string): number {
  trigrams ??= countTrigrams();
  const counts = trigrams;
  const at = (first: number, second: number, third: number) =>
    counts[(first * (SYMBOLS + 1) + second) * (SYMBOLS + 1) + third] ?? 0;
  let bits = 0;
  forEachTrigram(letters.toLowerCase(), (first, second, third) => {
    const share = (a: number, b: number) => at(a, b, third) / (at(a, b, SYMBOLS) || 1);
    const chance =
      0.4 * share(first, second) + 0.35 * share(SYMBOLS, second) + 0.25 * share(SYMBOLS, SYMBOLS);
    bits += Math.log2(chance * 26);
  });
  return bits;
}

/** The index `SYMBOLS` means "any letter", so the table also has pairs, letters and totals. */
function countTrigrams(): Float64Array {
  const size = SYMBOLS + 1;
  const counts = new Float64Array(size ** 3);
  const count = (first: number, second: number, third: number) => {
    const row = (first * size + second) * size;
    for (const index of [row + third, row + SYMBOLS]) counts[index] = (counts[index] ?? 0) + 1;
  };
  let seen = 0;
  for (const word of dictionary()) {
    // A sample of the words is as good, and much faster.
    if (seen++ % 4 > 0 || !/^[a-z]+$/.test(word)) continue;
    forEachTrigram(word, (first, second, third) => {
      count(first, second, third);
      count(SYMBOLS, second, third);
      count(SYMBOLS, SYMBOLS, third);
    });
  }
  return counts;
}

function forEachTrigram(word: string, visit: (a: number, b: number, c: number) => void): void {
  let [first, second] = [0, 0];
  for (let at = 0; at < word.length; at++) {
    const third = word.charCodeAt(at) - 96;
    visit(first, second, third);
    [first, second] = [second, third];
  }
}
