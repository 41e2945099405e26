import { anyOf } from "../runner/patterns.ts";
import { isWord, wordLikeness } from "./dictionary.ts";
import { MASK, type Span } from "./mask.ts";
import { isPlaceholder } from "./variables.ts";

/** How much text that is not a word a token may contain. */
export interface Strictness {
  /** Single letters, pairs of letters and odd punctuation, with the digits among them. */
  maxNoise: number;
  /** Digits in a token that has no such letters. */
  maxDigits: number;
  /** Whether letters that only look like a word, in any language, count as one. */
  guessWords: boolean;
}

export const FOR_OUTPUT: Strictness = { maxNoise: 4, maxDigits: 6, guessWords: false };
export const FOR_PROSE: Strictness = { maxNoise: 7, maxDigits: 11, guessWords: true };

/** Says whether a text is already public, such as one that is in the repository. */
type IsPublic = (text: string) => boolean;

const CODE_EXTENSION = String.raw`\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|c|cpp|sh|md)`;
const POSITION = String.raw`:\d{1,6}(?:[:-]\d{1,6})?|\(\d{1,6},\d{1,4}\)|:\[\d{1,6},\d{1,4}\]`;
const TIME = String.raw`[0-2]\d:[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:\d\d)?`;
/** Texts that are kept, and that separate the tokens on either side of them. */
const ALWAYS_ALLOWED = anyOf(
  [
    MASK,
    new RegExp(String.raw`(?<=\w)${CODE_EXTENSION}(?:${POSITION}|::)(?!\d)`),
    new RegExp(String.raw`\b(?:19|20)\d\d[-/][01]\d[-/][0-3]\d(?:[T ]${TIME})?(?!\w)`),
    // The type of an error, also one from a library.
    /\b(?:[A-Z]{1,5}[a-z]{2,15}){0,6}[A-Z]{0,5}(?:Error|Exception|Failure)\b/,
    // Durations, versions, and the codes of compilers' errors.
    /(?<![^\s([=])\d{1,6}(?:\.\d{1,9})?[mnµ]?s(?![^\s)\],.:])|(?<=duration_ms:? )\d{1,6}\.\d{1,6}$/,
    /(?<![^\s(@])v\d{1,2}\.\d{1,2}\.\d{1,3}(?![^\s),])|\b127\.0\.0\.1\b/,
    /(?<=\[)E\d{4}(?=\])|(?<= )TS\d{4,5}(?=:)/,
    /\b(?:[Dd]o|[Dd]oes|[Dd]id|[Ii]s|are|was|has|have|[Cc]a|wo|[Cc]ould|would|should)n't\b/,
    // The start of a relative path, and the end of a Python object's address.
    /(?<![^\s"'`(])(?:\.\.?\/){1,9}|(?<= at 0x[0-9a-f]{6,16})>/,
    // Compact JSON has no spaces between its values.
    /"[:,]"|(?<=[a-z]{2})":|,"(?=[a-z]{2})/,
  ],
  "gm",
);
/** An issue tracker's key, such as SHOP-1234. */
const TICKET = /^[A-Z]{2,10}(?:-20\d\d)?-\d{1,6}$/;
const SECRET_KEYS = "passw(?:or)?d|passphrase|secret|token|api[-_]?key";
/**
 * Secrets that are recognised by what comes before them, even if they look like words. The first
 * group is masked, unless the second is a placeholder.
 */
const INTRODUCED = [
  /((-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{1,40}-----|$)))/dg,
  /:\/\/([^\s/:@]{0,200}:(?![$%{<*]|\[redacted)([^\s/]{1,500}))@/dg,
  new RegExp(String.raw`(?:${SECRET_KEYS})(?:["']? ?[=:] ?["']|=)((\w[^\s"'&;,)]{2,500}))`, "dgi"),
];
/** A line that is drawn with punctuation, as in a table. */
const DRAWN_LINE = /^[-=_|+*^~.]*$/;
const OPENING = /^["'`([{<]{0,4}/;
const CLOSING = /["'`)\]}>,.:;!?…]{0,5}$/;
const PIECE = /[\p{L}\p{M}\p{N}]+/gu;
/** Splits camelCase, and letters from digits. */
const PART = /\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|\p{N}+|[\p{L}\p{M}]+/gu;
const SHORT_WORD = anyOf(
  [
    /^(?:a|an|as|at|be|by|do|go|id|if|in|is|it|my|no|of|ok|on|or|to|up)$/,
    /^(?:db|eq|fn|io|js|md|py|rs|sh|ts)$/,
  ],
  "i",
);
/** Bytes and card numbers are printed as several short tokens in a row. */
const SERIES = /(?<![\p{L}\p{N}.:-])(?:0x)?[0-9a-f]{1,4}(?:,? (?:0x)?[0-9a-f]{1,4}\b){3,}/giu;
const MAX_SERIES_DIGITS = 14;
/** In bits. Words of other languages score lower than English ones, so they get some leeway. */
const MIN_WORD_LIKENESS = -4;
/** A longer token is not looked up in the repository. */
const MAX_LOOKUP = 500;

/** The parts of a text that are not ordinary words, short numbers, or already public. */
export function findDisallowed(text: string, strictness: Strictness, isPublic: IsPublic): Span[] {
  const rest = text.replace(ALWAYS_ALLOWED, (allowed) => " ".repeat(allowed.length));
  const spans = [...introducedPasswords(text, isPublic), ...longSeries(rest, isPublic)];
  for (const { 0: token, index } of rest.matchAll(/\S+/g)) {
    const opening = OPENING.exec(token)?.[0].length ?? 0;
    const closing = CLOSING.exec(token.slice(opening).slice(-5))?.[0].length ?? 0;
    const core = token.slice(opening, token.length - closing);
    if (isAllowed(core, strictness, isPublic)) continue;
    const qualifier = qualifierLength(core, strictness);
    const { start, end } = withoutOuterWords(core.slice(qualifier), strictness);
    const offset = index + opening + qualifier;
    spans.push({ start: offset + start, end: offset + end });
  }
  return spans;
}

function isAllowed(token: string, strictness: Strictness, isPublic: IsPublic): boolean {
  if (DRAWN_LINE.test(token) || isOrdinary(token, strictness, () => false)) return true;
  if (strictness.guessWords && TICKET.test(token)) return true;
  if (token.length > MAX_LOOKUP) return false;
  return isPublic(token) || isOrdinary(token, strictness, isPublic);
}

/**
 * The token is judged as a whole. Punctuation cuts a random secret into short pieces, and each
 * of those would pass by itself.
 */
function isOrdinary(token: string, strictness: Strictness, isPublic: IsPublic): boolean {
  const { maxNoise, maxDigits, guessWords } = strictness;
  const count = { words: 0, shortWords: 0, letters: 0, digits: 0, numbers: 0 };
  for (const piece of token.match(PIECE) ?? []) {
    const parts = piece.match(PART) ?? [];
    const isPlain = (part: string) => isLongWord(part, guessWords) || SHORT_WORD.test(part);
    if (piece.length >= 3 && !parts.every(isPlain) && isPublic(piece)) {
      count.words++;
      continue;
    }
    for (const part of parts) {
      if (/^\p{N}/u.test(part)) {
        count.numbers++;
        count.digits += significantDigits(part);
      } else if (isLongWord(part, guessWords)) count.words++;
      else if (SHORT_WORD.test(part)) count.shortWords += part.length;
      else if (part.length <= 2 || guessWords) count.letters += part.length;
      else return false;
    }
  }
  // Short words such as the "to" and "Be" of `toBeTruthy` are free only beside real words.
  const letters = count.letters + Math.max(0, count.shortWords - 4 * count.words);
  const punctuation = token.replace(PIECE, "").replace(/(.)\1+/gu, "$1");
  const odd = punctuation.replace(/[-_.,:/=()[\]{}<>'"]/g, "").length;
  const separators = 2 * count.words + (letters === 0 || guessWords ? 2 * count.numbers : 0);
  const spare = Math.max(0, punctuation.length - odd - separators);
  // A long path or a qualified name may have a few more loose characters.
  const allowance = maxNoise + Math.min(3, Math.floor(count.words / 3));
  if (letters === 0) return count.digits <= maxDigits && odd + spare <= allowance;
  return letters + count.digits + odd + (guessWords ? spare / 2 : spare) <= allowance;
}

function isLongWord(part: string, guess: boolean): boolean {
  if (part.length < 3 || /^\p{N}/u.test(part)) return guess && /^[^\p{N}\p{ASCII}]/u.test(part);
  if (isWord(part) || /^(.)\1{3,}$/.test(part)) return true;
  if (!guess) return false;
  if (!/^[a-z]+$/i.test(part)) return true;
  // Flags such as "gcflags" put a letter or two in front of a word.
  if (part.length >= 7 && (isWord(part.slice(1)) || isWord(part.slice(2)))) return true;
  const isMidLength = part.length >= 8 && part.length < 16;
  return (
    /^(?:[a-z]{4}|.{5,})$/.test(part) && wordLikeness(part) > (isMidLength ? MIN_WORD_LIKENESS : 0)
  );
}

/** Repeated digits add nothing to a secret, so 1000000 and 0.30000000000000004 are short. */
function significantDigits(digits: string): number {
  return digits.replace(/(.)\1{3,}|0{3,}/g, "0").length;
}

/** The length of an ordinary start that leads up to a word, as "v2.T." does in `v2.T.test_f3a9`. */
function qualifierLength(token: string, strictness: Strictness): number {
  const words = [
    ...token.slice(0, MAX_LOOKUP).matchAll(/(?<=[./:>])[A-Za-z]{4,}(?=[^\p{L}\p{N}])/gu),
  ];
  const last = words.findLast(
    ({ 0: word, index }) =>
      isWord(word) && isOrdinary(token.slice(0, index + word.length), strictness, () => false),
  );
  return last?.index ?? 0;
}

/** Keeps the words at both ends of a token, so that `session=f3a9c2e1` still says what it was. */
function withoutOuterWords(token: string, { guessWords }: Strictness): Span {
  const pieces = [...token.matchAll(PIECE)];
  const isDoubtful = ([piece]: RegExpMatchArray) =>
    !piece.match(PART)?.every((part) => isLongWord(part, guessWords && piece === part));
  const [first, last] = [pieces.findIndex(isDoubtful), pieces.findLastIndex(isDoubtful)];
  const before = first > 0 ? pieces[first - 1] : undefined;
  const after = last >= 0 ? pieces[last + 1] : undefined;
  const start = before ? before.index + before[0].length : 0;
  const end = after ? after.index : token.length;
  const middle = token.slice(start, end);
  const leading = before ? /^(?::\/\/|[-_.:/=([{,]?["']?)/.exec(middle)?.[0] : "";
  const trailing = after ? /["']?[-_.:/=()\]},&@]?$/.exec(middle.slice(-2))?.[0] : "";
  return { start: start + (leading?.length ?? 0), end: end - (trailing?.length ?? 0) };
}

function introducedPasswords(text: string, isPublic: IsPublic): Span[] {
  return INTRODUCED.flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(([whole, , password = ""]) => !isPlaceholder(password) && !isPublic(whole))
    .map(({ indices }) => ({ start: indices?.[1]?.[0] ?? 0, end: indices?.[1]?.[1] ?? 0 }));
}

function longSeries(text: string, isPublic: IsPublic): Span[] {
  return [...text.matchAll(SERIES)]
    .filter(([series]) => series.replace(/0x|[, ]/g, "").length > MAX_SERIES_DIGITS)
    .filter(([series]) => !isPublic(series))
    .map(({ 0: series, index }) => ({ start: index, end: index + series.length }));
}
