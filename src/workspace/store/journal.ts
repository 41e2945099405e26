import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../errors.ts";
import { journalPath, ledgerPath } from "../../fs/layout.ts";
import { readBytes } from "../../fs/read.ts";
import { replaceFile } from "../../fs/write.ts";
import type { Event } from "../../model/events.ts";
import { MAX_LEDGER_MB } from "../../model/limits.ts";

/**
 * Adds events to a work's journal: all of them, on disk before this returns, or none.
 * With `publish` the committed ledger is brought up to date too, or the events are taken back.
 */
export function appendToJournal(
  root: string,
  id: string,
  events: Event[],
  { publish = false } = {},
): void {
  const file = join(root, journalPath(id));
  const text = events.map((event) => `${JSON.stringify(event)}\n`).join("");
  mkdirSync(dirname(file), { recursive: true });
  const fd = openSync(file, "a");
  const { size } = fstatSync(fd);
  try {
    // The last megabyte is kept for the event that sets the work aside.
    const limit = events[0]?.type === "abandon" ? MAX_LEDGER_MB : MAX_LEDGER_MB - 1;
    if (size + Buffer.byteLength(text) > limit * 2 ** 20) {
      throw new Refusal(
        `this work's ledger would pass its limit of ${MAX_LEDGER_MB} MB; git-ignore generated files, or go on in new work with \`sp start --force --reason "<why>"\``,
      );
    }
    writeFileSync(fd, text);
    fdatasyncSync(fd);
    if (publish) complete(root, ledgerPath(id), [file]);
  } catch (error) {
    if (fstatSync(fd).size > size) ftruncateSync(fd, size);
    throw error;
  } finally {
    closeSync(fd);
  }
}

/**
 * Adds to one copy of a work the lines that it lacks from others, all of which have been read as valid.
 * The lines that it has stay as and where they are, so a diff shows only additions.
 */
export function complete(root: string, path: string, sources: string[]): void {
  const lines = new Set([join(root, path), ...sources].flatMap(wholeLines));
  replaceFile(root, path, `${[...lines].join("\n")}\n`);
}

function wholeLines(file: string): string[] {
  const lines = String(readBytes(file, file, MAX_LEDGER_MB) ?? "")
    .split("\n")
    .map((line) => line.trim());
  try {
    JSON.parse(lines.at(-1) ?? "");
  } catch {
    lines.pop();
  }
  return lines.filter((line) => line !== "");
}
