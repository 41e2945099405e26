import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../errors.ts";
import { journalPath } from "../../project/layout.ts";
import { MAX_LEDGER_MB } from "../limits.ts";

/** Adds lines to a work's journal: all of them, on disk before this returns, or none. */
export function appendToJournal(root: string, id: string, lines: string[]): void {
  const file = join(root, journalPath(id));
  const text = lines.map((line) => `${line}\n`).join("");
  mkdirSync(dirname(file), { recursive: true });
  const fd = openSync(file, "a");
  const { size } = fstatSync(fd);
  try {
    // The last megabyte is kept for the event that sets the work aside.
    const limit = text.includes('"type":"abandon"') ? MAX_LEDGER_MB : MAX_LEDGER_MB - 1;
    if (size + Buffer.byteLength(text) > limit * 2 ** 20) {
      throw new Refusal(
        `this work's ledger would pass its limit of ${MAX_LEDGER_MB} MB; git-ignore generated files, or go on in new work with \`sp start --force --reason "<why>"\``,
      );
    }
    writeFileSync(fd, text);
    fdatasyncSync(fd);
  } catch (error) {
    if (fstatSync(fd).size > size) ftruncateSync(fd, size);
    throw error;
  } finally {
    closeSync(fd);
  }
}
