import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
} from "node:fs";
import { codeOf, Refusal, UserError } from "../errors.ts";

/** The largest config, plan, spec, findings file or other text file that sp reads. */
export const MAX_TEXT_MB = 16;

const NO_SUCH_FILE = ["ENOENT", "ENOTDIR", "EISDIR", "ELOOP", "ENAMETOOLONG", "ENXIO"];

export function checkFileSize(bytes: number, name: string, limitMb = MAX_TEXT_MB): void {
  if (bytes <= limitMb * 2 ** 20) return;
  throw new Refusal(
    "file-too-large",
    `${name} is over the limit of ${limitMb} MB`,
    "check that it is the right file, or make it smaller",
  );
}

/** Decodes UTF-8 and drops a byte order mark. `name` is what the error calls the text. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal("not-utf-8", `${name} is not UTF-8 text`, "save it as UTF-8");
  }
}

/** A file's bytes, or undefined when there is no such file. */
export function readBytes(file: string, name = file, limitMb = MAX_TEXT_MB): Buffer | undefined {
  let fd: number;
  try {
    // Without O_NONBLOCK, opening a named pipe that has no writer would wait forever.
    fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    if (NO_SUCH_FILE.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
  try {
    const stat = fstatSync(fd);
    if (stat.isDirectory()) return undefined;
    if (!stat.isFile()) return readStream(fd, name, limitMb);
    checkFileSize(stat.size, name, limitMb);
    return readFileSync(fd);
  } finally {
    closeSync(fd);
  }
}

/**
 * Reads a file whose meaning matters, or that will be written back. It is refused if it is too
 * large or is not UTF-8. The result is undefined when there is no such file.
 */
export function readText(file: string, name = file): string | undefined {
  const bytes = readBytes(file, name);
  return bytes && decodeText(bytes, name);
}

/** The names in a folder, sorted. Empty when there is no such folder. */
export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (NO_SUCH_FILE.includes(codeOf(error) ?? "")) return [];
    throw error;
  }
}

/** Reads standard input by the same rules as `readText`. */
export function readStdin(): string {
  return decodeText(readStream(0, "standard input", MAX_TEXT_MB), "standard input");
}

/**
 * Reads a file that sp only searches for a hint, such as a Makefile. Nothing about its content
 * stops a command: invalid bytes become U+FFFD, and a file that is too large counts as absent.
 * Never write the result back.
 */
export function peekText(file: string): string | undefined {
  try {
    const bytes = readBytes(file);
    return bytes && new TextDecoder().decode(bytes);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** A pipe or device has no size to check first, so reading stops as soon as it passes the limit. */
function readStream(fd: number, name: string, limitMb: number): Buffer {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(65_536);
  for (let total = 0; ; ) {
    const length = readWhenReady(fd, buffer);
    if (length === 0) return Buffer.concat(chunks);
    total += length;
    checkFileSize(total, name, limitMb);
    chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
}

function readWhenReady(fd: number, buffer: Buffer): number {
  for (;;) {
    try {
      return readSync(fd, buffer);
    } catch (error) {
      // Windows reports the end of a pipe as an error.
      if (codeOf(error) === "EOF") return 0;
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}
