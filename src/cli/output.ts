import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { codeOf } from "../errors.ts";
import { escapeControls } from "../text.ts";

const STDOUT = 1;
const STDERR = 2;
const COLOURFUL = isatty(STDOUT) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };
export type Colour = keyof typeof COLOURS;

/** Writes to a pipe or file synchronously, so that a slow reader cannot make output pile up. */
function write(fd: typeof STDOUT | typeof STDERR, data: string | Buffer): void {
  if (isatty(fd)) {
    (fd === STDOUT ? process.stdout : process.stderr).write(data);
    return;
  }
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let offset = 0; offset < bytes.length; ) {
    try {
      offset += writeSync(fd, bytes, offset);
    } catch (error) {
      if (codeOf(error) === "EPIPE") return;
      if (codeOf(error) !== "EAGAIN") throw error;
      // The pipe is full: sleep for a millisecond, and try again.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/**
 * Makes text safe for a terminal or a CI log, whoever wrote it. Control characters are removed,
 * apart from the colours that `paint` asked for. GitHub Actions would read a line that starts with
 * `::`, or that contains `##[`, as a workflow command, so both get a backslash.
 */
function sanitize(text: string): string {
  return text
    .replace(/[^\t\n -~\xa0-\uffff]|[\u2028\u2029]/g, "")
    .replace(/\uFDD0(\d+)\uFDD1/g, COLOURFUL ? "\x1b[$1m" : "")
    .replace(/^[\t\p{Zs}\p{Cf}]*(?=::)/gmu, "$&\\")
    .replaceAll("##[", "##\\[");
}

/** Marks text to be coloured on a terminal. The marks are Unicode noncharacters. */
export function paint(colour: Colour, text: string): string {
  return COLOURFUL ? `\uFDD0${COLOURS[colour]}\uFDD1${text}\uFDD00\uFDD1` : text;
}

/** Prints a command's result on stdout. Users' text in it must have had its line breaks escaped. */
export function say(text: string): void {
  write(STDOUT, `${sanitize(text)}\n`);
}

/** Prints exactly one line on stdout, whatever the text contains. */
export function sayLine(text: string): void {
  say(escapeControls(text));
}

export function sayJson(value: unknown): void {
  // The escape parses to the same value, and keeps `##[` out of a CI log.
  write(STDOUT, `${JSON.stringify(value, null, 2).replaceAll("##[", "##\\u005b")}\n`);
}

/** Prints an error, a warning or progress on stderr, with a prefix on each unindented line. */
export function warn(message: string): void {
  write(STDERR, `sp: ${sanitize(message.replace(/\n(?!- | {2}|\n)/g, "\nsp: "))}\n`);
}

/** On a terminal each line of progress replaces the last, and an empty one clears it. */
export function showProgress(line: string): void {
  if (isatty(STDERR)) {
    const width = Math.max(20, process.stderr.columns - 1);
    write(STDERR, `\r\x1b[K${sanitize(escapeControls(line)).slice(0, width)}`);
  } else if (line !== "") warn(line);
}

/** Passes on bytes that are not sp's own, such as a command's output or a diff, unchanged. */
export function relay(to: "stdout" | "stderr", bytes: string | Buffer): void {
  write(to === "stdout" ? STDOUT : STDERR, bytes);
}
