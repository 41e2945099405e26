import type { Problems } from "../problems.ts";
import { countLines } from "./inline.ts";

export const MAX_TASKS = 2000;
const MAX_CHARACTERS = 2_000_000;
const MAX_BLOCK = { lines: 500, characters: 50_000 };
const LONG_LINE = /^.{10001}/m;
const DEEP_LINE =
  /^(?!(?:- *)+$|(?:\* *)+$)[ \t]*(?:(?:>|[-+*](?=[ \t])|\d{1,9}[.)])[ \t]*){21}|^[ \t]{200}/m;

export function isWithinLimits(text: string, problems: Problems): boolean {
  const long = LONG_LINE.exec(text);
  if (text.includes("\0")) {
    problems.error(1, "the file contains NUL bytes, so it is UTF-16 or not text; save it as UTF-8");
  } else if (!text.trim()) {
    problems.error(1, "the file is empty; write the document, or name another file");
  } else if (text.length > MAX_CHARACTERS) {
    problems.error(1, `the file is over the limit of ${MAX_CHARACTERS} characters; split it`);
  } else if (long) {
    problems.error(
      countLines(text.slice(0, long.index)),
      "this line is over the limit of 10000 characters; break it",
    );
  } else return true;
  return false;
}

/** Bounds the time that parsing one block can take, and how deeply it can be nested. */
export function fitsOneBlock(source: string, line: number, problems: Problems): boolean {
  const block = source.trimEnd();
  if (block.length > MAX_BLOCK.characters || countLines(block) > MAX_BLOCK.lines) {
    const limit = `${MAX_BLOCK.lines} lines or ${MAX_BLOCK.characters} characters`;
    problems.error(
      line,
      `this paragraph, quote or list item is over the limit of ${limit}; divide it`,
    );
  } else if (DEEP_LINE.test(block)) {
    problems.error(
      line,
      "lists or quotes are nested here past the limit of 20 levels or 200 columns; flatten them",
    );
  } else return true;
  return false;
}
