import { isListed, isWord, wordLikeness } from "./dictionary.ts";
import type { Span } from "./mask.ts";

/** How a token, which is a text with no spaces, is judged. */
export interface TokenRules {
  /** Up to this length, letters that only look like a word count as one. */
  guessUpTo: number;
  maxNoise: number;
  /** The text is not in English, so its words look less like English ones. */
  isForeign?: boolean;
}

/** A number or a run of letters. A guess is not in the dictionary, but looks like a word. */
interface Part {
  kind: "word" | "guess" | "number" | "letters";
  noise: number;
}

/** Says whether a text is already public, such as one that is in the repository. */
export type IsPublic = (text: string) => boolean;

const PIECE = /[\p{L}\p{M}\p{N}]+/gu;
/** Splits camelCase, and letters from digits. */
const PART = /\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|\p{N}+|[\p{L}\p{M}]+/gu;
const SHORT_WORDS = new Set(
  `a an as at be by do go id if in is it my no of ok on or to up
  db eq fn io js md py rs sh ts`.split(/\s+/),
);
const SEPARATOR = /[-_.,:/\\=@()[\]{}<>'"*]/g;
/** By length. A short word is often chance, and a longer one than these almost never. */
const WORD_NOISE: Record<number, number> = { 3: 1, 4: 0, 5: -1, 6: -1 };
const MIN_PUBLIC_PIECE = 4;

/**
 * Whether a token is unlike a random string. Every character that is not part of a word adds noise,
 * and long words take it away. The noisiest stretch decides, so that neither ordinary text around a
 * secret nor punctuation inside it gets it through.
 */
export function isOrdinary(token: string, rules: TokenRules, isPublic?: IsPublic): boolean {
  let noise = 0;
  for (const added of noiseOf(token, rules, isPublic)) {
    noise = Math.max(0, noise + added);
    if (noise > rules.maxNoise) return false;
  }
  return true;
}

function* noiseOf(token: string, rules: TokenRules, isPublic?: IsPublic): Generator<number> {
  let before: Part | undefined;
  let position = 0;
  for (const { 0: piece, index } of token.matchAll(PIECE)) {
    const parts = partsOf(piece, rules, isPublic);
    yield noiseOfPunctuation(token.slice(position, index), before, parts[0]);
    for (const { noise } of parts) yield noise;
    [before, position] = [parts.at(-1), index + piece.length];
  }
  yield noiseOfPunctuation(token.slice(position), before, undefined);
}

/** Words explain the punctuation beside them, as in `total(items).price`. So do two numbers. */
function noiseOfPunctuation(text: string, before?: Part, after?: Part): number {
  const marks = text.replace(/\P{ASCII}/gu, "");
  const words = [before, after].filter((part) => part?.kind === "word");
  const areAlike = before?.kind === after?.kind && before?.kind !== "letters";
  const free = words.reduce(
    (sum, word) => sum + ((word?.noise ?? 0) < 0 ? 2 : 1),
    areAlike ? 1 : 0,
  );
  if (free === 0) return marks.length;
  const distinct = marks.replace(free > 1 || !before ? /(.)\1+/g : /(:):/g, "$1");
  return distinct.length - Math.min(free, distinct.match(SEPARATOR)?.length ?? 0);
}

function partsOf(piece: string, rules: TokenRules, isPublic?: IsPublic): Part[] {
  const texts = piece.match(PART) ?? [];
  // Among loose letters and digits, something that looks like a word is chance.
  const mayGuess = texts.every(
    (text, at) =>
      /^\D{3}|\P{ASCII}/u.test(text) ||
      isShortWord(text) ||
      (at === texts.length - 1 && /^\d/.test(text)),
  );
  const parts = texts.map((text, at): Part => {
    if (/^\p{N}/u.test(text)) {
      const isInside = at < texts.length - 1;
      return { kind: "number", noise: (significantDigits(text) * 2) / 3 + (isInside ? 0.5 : 0) };
    }
    const noise = noiseOfWord(text);
    if (noise !== undefined) return { kind: "word", noise };
    if (isShortWord(text)) return { kind: "letters", noise: 1 };
    const guess = mayGuess && text.length <= rules.guessUpTo ? noiseOfGuess(text, rules) : Infinity;
    return guess < text.length
      ? { kind: "guess", noise: guess + (texts.length > 1 ? 0.5 : 0) }
      : { kind: "letters", noise: text.length };
  });
  const isDoubtful = piece.length >= MIN_PUBLIC_PIECE && parts.some(({ noise }) => noise > 1);
  return isDoubtful && isPublic?.(piece)
    ? [{ kind: "word", noise: piece.length > MIN_PUBLIC_PIECE ? 0 : 1.5 }]
    : parts;
}

/** Whether a token has one long word, or enough short ones, to rule out chance. */
export function hasWords(token: string): boolean {
  const words = (token.match(PART) ?? []).filter((part) =>
    part.length > 2 ? isWord(part) : isShortWord(part),
  );
  return words.join("").length >= 8 || words.some((word) => word.length > 4 && isListed(word));
}

function isShortWord(letters: string): boolean {
  return SHORT_WORDS.has(letters.toLowerCase());
}

function noiseOfWord(letters: string): number | undefined {
  const { length } = letters;
  if (length < 3) return undefined;
  if (/^(?:test|spec)$/i.test(letters)) return -3;
  if (isListed(letters)) return WORD_NOISE[length] ?? -2;
  if (isWord(letters)) return length > 8 ? 0 : 2.5;
  return /^(.)\1{4,}$/.test(letters) ? 1 : undefined;
}

/** The longer a string, the more it has to look like a word. Few secrets start with a capital. */
function noiseOfGuess(letters: string, { isForeign }: TokenRules): number {
  // English says nothing about other scripts, and generated secrets have no accents.
  if (/\P{ASCII}/u.test(letters)) return 0;
  const isShort = letters.length < 8 || /^[A-Z][a-z]/.test(letters);
  const needed = isForeign ? -2 : isShort ? 4 : Math.min(12, 1.5 * letters.length - 6);
  return Math.max(2, needed - wordLikeness(letters) / 2);
}

/** Round numbers and the limits of integer types are no secrets, however long they are. */
function significantDigits(digits: string): number {
  const value = Number(digits);
  if (/^\d{7,15}$/.test(digits) && [value, value + 1].some((n) => Number.isInteger(Math.log2(n))))
    return 1;
  return digits.replace(/^(\d{1,5}?)0{4,}$|^(\d)\2{4,}$/, "$1$2").length;
}

/**
 * The part of a token to mask. Words at both ends are kept, so that `session=f3a9c2e1` still says
 * what it was, and so are the module and class in front of a test's name.
 */
export function doubtfulSpan(token: string, rules: TokenRules): Span {
  const pieces = [...token.matchAll(PIECE)];
  const isDoubtful = ([piece]: RegExpMatchArray) =>
    !piece.match(PART)?.every((part) => part.length >= 3 && isListed(part));
  const testName = pieces
    .slice(0, 20)
    .findLastIndex(
      ({ 0: piece, index }) => /^test/i.test(piece) && isOrdinary(token.slice(0, index), rules),
    );
  const first = pieces.findIndex((piece, at) => at >= testName && isDoubtful(piece));
  const last = pieces.findLastIndex(isDoubtful);
  // A short word or two may be part of the secret.
  const areEnough = (some: RegExpMatchArray[]) =>
    first >= 0 && /^test|\w{6}|.{9}/i.test(some.join(" "));
  const before = areEnough(pieces.slice(0, first)) ? pieces[first - 1] : undefined;
  const after = areEnough(pieces.slice(last + 1)) ? pieces[last + 1] : undefined;
  const start = before ? before.index + before[0].length : 0;
  const end = after ? after.index : token.length;
  const middle = token.slice(start, end);
  const leading = before ? /^(?::\/\/|[-_.:/=([{,]?["']?)/.exec(middle)?.[0] : "";
  const trailing = after ? /["']?[-_.:/=()\]},&@]?$/.exec(middle.slice(-2))?.[0] : "";
  return { start: start + (leading?.length ?? 0), end: end - (trailing?.length ?? 0) };
}
