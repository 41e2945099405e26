import { anyOf } from "../runner/patterns.ts";
import { isForeign, isWord } from "./dictionary.ts";
import { MASK, type Span } from "./mask.ts";
import { doubtfulSpan, hasWords, isOrdinary, type TokenRules } from "./tokens.ts";
import { isPlaceholder } from "./variables.ts";

export type TextKind = "output" | "command" | "prose";

/** Says whether the repository has a text. Drafts are files whose content is not committed yet. */
export type InRepository = (text: string, withDrafts: boolean) => boolean;

/** Four loose letters, or six digits, with a margin for rounding. */
const MAX_NOISE = 4.01;
const SUSPECT_NOISE = 2.8;
const RULES = {
  output: { guessUpTo: 0, maxNoise: MAX_NOISE },
  command: { guessUpTo: 7, maxNoise: MAX_NOISE },
  prose: { guessUpTo: Number.POSITIVE_INFINITY, maxNoise: MAX_NOISE },
  foreign: { guessUpTo: Number.POSITIVE_INFINITY, maxNoise: MAX_NOISE, isForeign: true },
  /** A key that was pasted into a file may be taken out again before the commit. */
  draft: { guessUpTo: Number.POSITIVE_INFINITY, maxNoise: 11 },
} satisfies Record<string, TokenRules>;
/** From this length up, a random token should not pass. */
const MIN_SECRET = 12;
/** Without words in it, such a token is the likeliest to pass by chance. */
const SHORT_AND_MIXED = /^(?=.*[A-Za-z])(?=.*[^A-Za-z].)[!-~]{1,15}$/;
/** People type short names and abbreviations that no dictionary has, and the ids of findings. */
const SHORT_TOKEN = /\S{1,7}|["'`(]\S{1,7}["'`)][,.]?|\w{7}[,.]|f-[0-9a-f]{7}[,.:]?/;
const TYPED = new RegExp(
  String.raw`(?<=^|\s|--[a-z]{3,20}=)(?![$#]\S{1,7}\])(?:${SHORT_TOKEN.source})(?!\S)`,
  "g",
);
/** A command names flags, variables, and tests that may not be written yet. */
const NAME_IN_COMMAND = /^(?:-(?!p)[\w.-]+|[A-Z_]+=.{0,7})$|[Tt]est|[Ss]pec/;

const CODE_EXTENSION = String.raw`\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|c|cpp|sh|md)`;
const POSITION = String.raw`:\d{1,6}(?:[:-]\d{1,6})?|\(\d{1,6},\d{1,4}\)|:\[\d{1,6},\d{1,4}\]`;
const TOKEN_END = String.raw`(?=[)\],.:'"%\`]{0,3}(?!\S))`;
const TIME = String.raw`[0-2]\d:[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:\d\d)?`;
/** A fraction, a duration, an amount, a version, or the key of an issue. */
const VALUE = anyOf([
  /-?\d{1,6}\.\d{1,20}|\d{1,6}(?:\.\d{1,9})?[mnµ]?s|\d{1,3}(?:,\d{3}){1,3}(?:\.\d\d)?/,
  /v\d{1,2}\.\d{1,2}\.\d{1,3}|(?:CVE-20\d\d|[A-Z]{2,6})-\d{1,5}/,
]);
/** Texts that are kept, and that separate the tokens on either side of them. */
const ALWAYS_ALLOWED = anyOf(
  [
    MASK,
    new RegExp(String.raw`(?<=\w)${CODE_EXTENSION}(?:${POSITION})${TOKEN_END}|\.py::`),
    new RegExp(String.raw`\b(?:19|20)\d\d[-/][01]\d[-/][0-3]\d(?:[T ]${TIME})?(?!\w)`),
    // The type of an error, also one from a library.
    /\b(?:[A-Z]{1,5}[a-z]{2,15}){0,6}[A-Z]{0,5}(?:Error|Exception|Failure)\b/,
    new RegExp(String.raw`(?<![^\s([='"$€£@])(?:${VALUE.source})${TOKEN_END}`),
    // The local host, time zones, and common names with digits in them.
    /\b(?:127\.0\.0\.1|localhost)(?::\d{2,5})?\b/,
    /\b(?:Africa|America|Asia|Europe)\/[A-Z][a-z]{2,10}\b/,
    /\b(?:k8s|i18n|e2e|x86_64)\b|IPv[46]/,
    // A definition for a compiler or a JVM, as in `-DskipTests`, and a JVM's option.
    /(?<![^\s="'])(?:-D(?=[a-z]{4})|(?:-J)?-XX:[+-]?(?=[A-Z][a-z]{2}))/,
    // The codes of compilers' errors.
    /(?<=\[)E\d{4}(?=\])|(?<= )TS\d{4,5}(?=:)/,
    /\b(?:[Dd]o|[Dd]oes|[Dd]id|[Ii]s|are|was|has|have|[Cc]a|wo|[Cc]ould|would|should)n't\b/,
    // The start of a relative path, and the end of a Python object's address.
    /(?<=(?:^|\s|\w{4}\()["'`(]?)(?:\.\.?\/){1,9}|(?<= at 0x[0-9a-f]{6,16})>/,
    // An article before an apostrophe in French or Italian, a glob, and a chained call.
    /(?<!\S)(?:[cdjlnsDL]|qu|un|[a-z]{1,2}ll)['’](?=[a-zé]{4})/,
    /\*\*\/\*\.?|\)\.(?=to[A-Z][a-z]|[a-z]{4})/,
    // The end of a module's name in inline code, as in `require("./tax.js").rate`.
    /(?<=\brequire\(["'][\w./:@ -]{1,200})["']\)\.?/,
    // Compact JSON has no spaces between its values.
    /(?<=[a-z]{2})(?:":"?|",")(?=[\w[{])(?<="\w{2,40}\W{2,3})|,?"(?=\w{2,40}":)/,
  ],
  "gm",
);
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
const PASSWORD_FLAG = new RegExp(String.raw`--(?:${SECRET_KEYS}) ["']?((\w[^\s"']{5,500}))`, "dg");
/** Bytes, card numbers and app passwords are printed as several short tokens in a row. */
const HEX_SERIES = /(?<![\p{L}\p{N}.:-])(?:0x)?[0-9a-f]{1,4}(?:,? (?:0x)?[0-9a-f]{1,4}\b){3,}/giu;
const MAX_SERIES_DIGITS = 14;
const GROUPS_OF_FOUR = /\b[a-z0-9]{4}(?: [a-z0-9]{4}\b){3,}/gi;
/** A longer token is not looked up in the repository. */
const MAX_LOOKUP = 500;

/** The parts of a text that are not ordinary words, short numbers, or in the repository. */
export function findDisallowed(text: string, kind: TextKind, has: InRepository): Span[] {
  const passwords = introducedPasswords(text, kind, has);
  let rest = text;
  for (const { start, end } of passwords.slice(0, MAX_LOOKUP)) {
    rest = rest.slice(0, start) + blank(rest.slice(start, end)) + rest.slice(end);
  }
  const spans = [...passwords, ...longSeries(rest.replace(ALWAYS_ALLOWED, blank), has)];
  rest = (kind === "output" ? rest : rest.replace(TYPED, blank)).replace(ALWAYS_ALLOWED, blank);
  const usual = RULES[kind === "prose" && isForeign(text) ? "foreign" : kind];
  for (const { 0: token, index } of rest.matchAll(/\S+/g)) {
    const opening = OPENING.exec(token)?.[0].length ?? 0;
    const closing = CLOSING.exec(token.slice(opening).slice(-5))?.[0].length ?? 0;
    const core = token.slice(opening, token.length - closing);
    const rules = kind === "command" && NAME_IN_COMMAND.test(core) ? RULES.prose : usual;
    const isSuspect = token.length >= MIN_SECRET && SHORT_AND_MIXED.test(token) && !hasWords(core);
    if (isAllowed(core, isSuspect ? { ...rules, maxNoise: SUSPECT_NOISE } : rules, has)) continue;
    const { start, end } = doubtfulSpan(core, rules);
    spans.push({ start: index + opening + start, end: index + opening + end });
  }
  return spans;
}

/** Spaces in place of a text, so that what follows keeps its position. */
export function blank(text: string): string {
  return " ".repeat(text.length);
}

function isAllowed(token: string, rules: TokenRules, has: InRepository): boolean {
  if (DRAWN_LINE.test(token) || isOrdinary(token, rules)) return true;
  if (token.length > MAX_LOOKUP) return false;
  const withDrafts = token.length < MIN_SECRET || isOrdinary(token, RULES.draft);
  const isKnown = (text: string) => has(text, withDrafts);
  return isKnown(token) || isOrdinary(token, rules, (piece) => isJoined(piece, isKnown));
}

/** Chinese and Japanese have no spaces, so a value may be two known texts in one piece. */
function isJoined(piece: string, isKnown: (text: string) => boolean): boolean {
  if (isKnown(piece)) return true;
  if (!/^\P{ASCII}{1,40}$/u.test(piece)) return false;
  return [...piece].some((_, at) => at && isKnown(piece.slice(0, at)) && isKnown(piece.slice(at)));
}

function introducedPasswords(text: string, kind: TextKind, has: InRepository): Span[] {
  return [...INTRODUCED, ...(kind === "command" ? [PASSWORD_FLAG] : [])]
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(([whole, , password = ""]) => !isPlaceholder(password) && !has(whole, false))
    .map(({ indices }) => ({ start: indices?.[1]?.[0] ?? 0, end: indices?.[1]?.[1] ?? 0 }));
}

function longSeries(text: string, has: InRepository): Span[] {
  const hex = [...text.matchAll(HEX_SERIES)].filter(
    ([series]) => series.replace(/0x|[, ]/g, "").length > MAX_SERIES_DIGITS,
  );
  const groups = [...text.matchAll(GROUPS_OF_FOUR)].filter(
    ([series]) => series.split(" ").filter((group) => !isWord(group)).length > 2,
  );
  return [...hex, ...groups]
    .filter(([series]) => !has(series, false))
    .map(({ 0: series, index }) => ({ start: index, end: index + series.length }));
}
