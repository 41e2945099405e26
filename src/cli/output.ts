import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { codeOf } from "../errors.ts";

const STDOUT = 1;
const STDERR = 2;
const COLOURFUL = isatty(STDOUT) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };
export type Colour = keyof typeof COLOURS;

/** Writes straight to a pipe or file, so that a slow reader holds the writer back and nothing piles up in memory. */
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
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Titles, paths and reasons are anyone's text, and must not steer the terminal. Only `paint`'s codes get through. */
function forTerminal(text: string): string {
  const plain = text.replace(/[^\t\n -~\xa0-\uffff]/g, "");
  return plain.replace(/\uFDD0(\d+)\uFDD1/g, COLOURFUL ? "\x1b[$1m" : "");
}

/** Marks text for `say` to colour on a terminal. */
export function paint(colour: Colour, text: string): string {
  return COLOURFUL ? `\uFDD0${COLOURS[colour]}\uFDD1${text}\uFDD00\uFDD1` : text;
}

/** A command's result, on stdout. */
export function say(text: string): void {
  write(STDOUT, `${forTerminal(text)}\n`);
}

export function sayJson(value: unknown): void {
  write(STDOUT, `${JSON.stringify(value, null, 2)}\n`);
}

/** Errors, warnings and progress, on stderr. */
export function warn(message: string): void {
  write(STDERR, `sp: ${forTerminal(message)}\n`);
}

/** Bytes that are not sp's own, such as a command's output or a diff. */
export function relay(to: "stdout" | "stderr", bytes: string | Buffer): void {
  write(to === "stdout" ? STDOUT : STDERR, bytes);
}
