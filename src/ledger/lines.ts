// Which task wrote a line. Git cannot say once a pull request is squashed, so a `done` event keeps
// a short hash of each line that its task wrote. White space is left out, to survive a formatter.

const HASH_LENGTH = 5;
/** A file with more new lines than this was not written by hand. */
const MAX_LINES = 10_000;

/** The hashes of the lines that `after` adds to `before`, or undefined if there are too many. */
export function writtenLines(before: string, after: string): string | undefined {
  const [old, now] = [linesOf(before), linesOf(after)];
  const [oldCounts, counts] = [countsOf(old), countsOf(now)];
  const oldPairs = new Set(old.map((_, index) => pairAt(old, index)));
  const keys = now.flatMap((line, index) => {
    const count = counts.get(line) as number;
    if (count <= (oldCounts.get(line) ?? 0)) return [];
    // A line such as "}" is known only by the line above it.
    if (count === 1) return line;
    return oldPairs.has(pairAt(now, index)) ? [] : pairAt(now, index);
  });
  return keys.length > MAX_LINES ? undefined : [...new Set(keys.map(hash))].join("");
}

/** The hashes under which a line of a file may have been recorded. Lines count from 1. */
export function hashesAt(text: string, line: number): string[] {
  // A blank line goes with the line above it.
  const lines = linesOf(text.split("\n", line).join("\n"));
  const last = lines.at(-1);
  return last === undefined ? [] : [hash(last), hash(pairAt(lines, lines.length - 1))];
}

export function hasLine(written: string, hashes: string[]): boolean {
  for (let at = 0; at < written.length; at += HASH_LENGTH) {
    if (hashes.includes(written.slice(at, at + HASH_LENGTH))) return true;
  }
  return false;
}

function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.replace(/\s+/g, ""))
    .filter(Boolean);
}

function pairAt(lines: string[], index: number): string {
  return `${lines[index - 1] ?? ""}\n${lines[index]}`;
}

function countsOf(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** FNV-1a. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++)
    value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return ((value >>> 0) % 36 ** HASH_LENGTH).toString(36).padStart(HASH_LENGTH, "0");
}
