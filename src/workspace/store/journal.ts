import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  openSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../errors.ts";
import { journalPath, ledgerPath } from "../../fs/layout.ts";
import { localFolder, replaceLocalFile } from "../../fs/local.ts";
import { decodeText, readBytes } from "../../fs/read.ts";
import { replaceFile } from "../../fs/write.ts";
import type { Event } from "../../model/events.ts";
import { MAX_LEDGER_MB } from "../../model/limits.ts";
import { eventFiles } from "./state.ts";

/**
 * Appends events to a work's journal. Either all of them are on disk when this returns, or none.
 * With `publish`, the committed ledger is updated too, and the events are undone if that fails.
 */
export function appendToJournal(
  root: string,
  id: string,
  events: Event[],
  { publish = false } = {},
): void {
  const [journal, ledger] = eventFiles(root, id);
  const text = events.map((event) => `${JSON.stringify(event)}\n`).join("");
  localFolder(root, "journal");
  const fd = openSync(journal, "a", 0o600);
  const { size } = fstatSync(fd);
  try {
    checkRoom(size + Buffer.byteLength(text), events);
    writeFileSync(fd, text);
    fdatasyncSync(fd);
    if (publish) replaceFile(root, ledgerPath(id), mergeLines([ledger, journal]));
  } catch (error) {
    // Windows cannot truncate through a descriptor that was opened for appending.
    if (fstatSync(fd).size > size) truncateSync(journal, size);
    throw error;
  } finally {
    closeSync(fd);
  }
}

/** Adds to the journal every event that the project at `source` has for this work. */
export function completeJournal(root: string, id: string, source: string): void {
  const files = [join(root, journalPath(id)), ...eventFiles(source, id).reverse()];
  replaceLocalFile(root, `journal/${id}.jsonl`, mergeLines(files), { flush: true });
}

function checkRoom(bytes: number, events: Event[]): void {
  // The last megabyte is reserved, so that a full work can still be abandoned.
  const limit = events[0]?.type === "abandon" ? MAX_LEDGER_MB : MAX_LEDGER_MB - 1;
  if (bytes <= limit * 2 ** 20) return;
  throw new Refusal(
    "ledger-full",
    `this work's ledger would exceed its limit of ${MAX_LEDGER_MB} MB`,
    'git-ignore generated files, or continue in new work with `sp start --force --reason "<why>"`',
  );
}

/**
 * The distinct lines of event files that have already been read as valid. The first file's lines
 * keep their text and order, so a diff of it shows only additions.
 */
function mergeLines(files: string[]): string {
  return `${[...new Set(files.flatMap(wholeLines))].join("\n")}\n`;
}

function wholeLines(file: string): string[] {
  const bytes = readBytes(file, file, MAX_LEDGER_MB) ?? Buffer.alloc(0);
  // A half-written last line may end in the middle of a character, so it is cut off first.
  const lastLine = bytes.lastIndexOf("\n") + 1;
  const whole = isJson(bytes.toString("utf8", lastLine)) ? bytes : bytes.subarray(0, lastLine);
  return decodeText(whole, file)
    .split("\n")
    .flatMap((line) => line.trim() || []);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text.trim());
    return true;
  } catch {
    return false;
  }
}
