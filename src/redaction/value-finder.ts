import type { Span } from "./mask.ts";
import type { SecretValue } from "./variables.ts";

/** Matches are found from their first few characters. */
const SEED = 3;
const MAX_ENTRIES_PER_SEED = 32;
const MAX_VALUE = 8192;
/** A part of a value is recognised at this length, or sooner when quotes or dots set it apart. */
const MIN_PART = 10;
const MIN_QUOTED_PART = 4;
const ELLIPSIS_BEFORE = /(?:\.\.\.|…|chars\])\W{0,2}$/;
const ELLIPSIS_AFTER = /^\W{0,2}(?:\.\.\.|…|\[\d+ chars)/;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

export interface ValueMatch extends Span {
  secret: SecretValue;
  isWhole: boolean;
}

/** A position in one spelling of a value. */
interface Entry {
  secret: SecretValue;
  spelling: string;
  offset: number;
}

/**
 * Finds values in a text, whole or in part. It compares only letters and digits, in lower case, so
 * a value is still found after it has been quoted, wrapped, or split into a list.
 */
export class ValueFinder {
  private readonly entries = new Map<string, Entry[]>();
  /** Values with too few letters and digits to be found that way. */
  private readonly literal: SecretValue[] = [];

  constructor(secrets: SecretValue[]) {
    for (const secret of secrets) {
      const value = secret.value.slice(0, MAX_VALUE);
      const plain = lettersAndDigits(value).text;
      if (plain.length < SEED || plain.length < value.length / 2) this.literal.push(secret);
      // The parts of a URL or a path, such as "localhost", are ordinary text by themselves.
      const lastOffset = /:\/\/|^[.~]*\//.test(value) ? 0 : plain.length - SEED;
      for (let offset = 0; offset <= lastOffset; offset++) this.add(secret, plain, offset);
      for (const spelling of new Set(encodings(value).map((form) => lettersAndDigits(form).text))) {
        if (spelling !== plain) this.add(secret, spelling, 0);
      }
    }
  }

  find(text: string): ValueMatch[] {
    const matches = this.literal.flatMap((secret) => literalMatches(text, secret));
    const { text: letters, positions } = lettersAndDigits(text);
    // Without this, repetitive text would match at every position.
    const matchedUpTo = new Map<string, number>();
    for (let from = 0; from + SEED <= letters.length; from++) {
      for (const entry of this.entries.get(letters.slice(from, from + SEED)) ?? []) {
        const { secret, spelling, offset } = entry;
        // A match that starts further left already covers this one.
        if (offset > 0 && letters[from - 1] === spelling[offset - 1]) continue;
        if (from < (matchedUpTo.get(spelling) ?? 0)) continue;
        let length = SEED;
        while (
          offset + length < spelling.length &&
          letters[from + length] === spelling[offset + length]
        ) {
          length++;
        }
        const span = { start: positions[from] ?? 0, end: (positions[from + length - 1] ?? 0) + 1 };
        if (isRecognisable(text, span, entry, length)) {
          matchedUpTo.set(spelling, from + length);
          matches.push({
            ...widened(text, span, secret.value),
            secret,
            isWhole: length === spelling.length,
          });
        }
      }
    }
    return matches;
  }

  private add(secret: SecretValue, spelling: string, offset: number): void {
    const seed = spelling.slice(offset, offset + SEED);
    const entries = this.entries.get(seed) ?? [];
    if (offset === 0 || entries.length < MAX_ENTRIES_PER_SEED) {
      entries.push({ secret, spelling, offset });
    }
    this.entries.set(seed, entries);
  }
}

/** Whether a match is more than a coincidence of a few letters. */
function isRecognisable(text: string, { start, end }: Span, entry: Entry, length: number): boolean {
  const { secret, spelling, offset } = entry;
  const before = text.slice(Math.max(0, start - 10), start);
  const after = text.slice(end, end + 16);
  const [startsWord, endsWord] = [isBoundary(text, start), isBoundary(text, end)];
  if (length === spelling.length) return length >= MIN_PART || (startsWord && endsWord);
  if (offset === 0 && startsWord && ELLIPSIS_AFTER.test(after)) return true;
  if (offset + length === spelling.length && endsWord && ELLIPSIS_BEFORE.test(before)) return true;
  if (/:\/\//.test(secret.value)) return false;
  const isQuoted = /["'`]$/.test(before) && /^["'`]/.test(after);
  if (isQuoted && length >= MIN_QUOTED_PART) return true;
  const isOneWord = /^[A-Z]?[a-z]{1,15}$/.test(text.slice(start, end));
  return length >= MIN_PART && !isOneWord && (startsWord || endsWord || length >= 2 * MIN_PART);
}

function isBoundary(text: string, at: number): boolean {
  const pair = text.slice(Math.max(0, at - 1), at + 1);
  const followsEscape = /(?:\\[nrt]|%[0-9A-F]{2})$/.test(text.slice(Math.max(0, at - 3), at));
  return followsEscape || !/^(?:\p{L}\p{Ll}|\p{Lu}\p{Lu}|\d\d)$/u.test(pair);
}

/** Adds the punctuation with which the value starts and ends, where the text has it too. */
function widened(text: string, { start, end }: Span, value: string): Span {
  const characters = [...value];
  const lead = characters.slice(0, characters.findIndex(isLetterOrDigit)).join("");
  const trail = characters.slice(characters.findLastIndex(isLetterOrDigit) + 1).join("");
  return {
    start: text.endsWith(lead, start) ? start - lead.length : start,
    end: text.startsWith(trail, end) ? end + trail.length : end,
  };
}

function literalMatches(text: string, secret: SecretValue): ValueMatch[] {
  const { value } = secret;
  const matches = [];
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
    matches.push({ start: at, end: at + value.length, secret, isWhole: true });
  }
  return matches;
}

/** The forms in which programs print a value, where they change its letters and digits. */
function encodings(value: string): string[] {
  const bytes = Buffer.from(value);
  // Inside a longer text, as in Basic authentication, base64 can start at any of three offsets.
  const base64 = [0, 1, 2].map((skip) => bytes.subarray(skip).toString("base64"));
  return [
    JSON.stringify(value),
    encodeURIComponent(bytes.toString()),
    String(new URLSearchParams({ "": value })),
    bytes.toString("hex"),
    bytes.join(),
    [...value].reverse().join(""),
    ...base64.filter((form) => form.length >= 8 || form === base64[0]),
  ];
}

function isLetterOrDigit(character: string): boolean {
  return LETTER_OR_DIGIT.test(character);
}

/** The letters and digits of a text in lower case, and the position that each one came from. */
function lettersAndDigits(source: string): { text: string; positions: number[] } {
  let text = "";
  const positions = [];
  for (const { 0: run, index } of source.matchAll(/[\p{L}\p{N}]+/gu)) {
    const lower = run.toLowerCase();
    text += lower.length === run.length ? lower : run;
    for (let at = 0; at < run.length; at++) positions.push(index + at);
  }
  return { text, positions };
}
