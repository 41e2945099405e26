// A work's events are in two files: the local journal and the committed ledger. Its state is the
// union of both.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { journalPath, ledgerPath } from "../../fs/layout.ts";
import { readBytes } from "../../fs/read.ts";
import { type Line, parseLines, union } from "../../ledger/parse.ts";
import { MAX_LEDGER_MB } from "../../model/limits.ts";
import type { Project } from "../project.ts";

/** Every event of a work, in order. */
export function readEvents(
  root: string,
  id: string,
  warn: Project["warn"],
): { lines: Line[]; journalIsComplete: boolean } {
  const journal = readEventFile(root, journalPath(id), warn);
  // The ledger is usually a copy of the start of the journal.
  const ledger = readEventFile(root, ledgerPath(id), warn, journal.lines);
  const lines = union([...ledger.lines, ...journal.lines], ledgerPath(id));
  return { lines, journalIsComplete: journal.canAppend && journal.lines.length >= lines.length };
}

function readEventFile(root: string, path: string, warn: Project["warn"], known?: Line[]) {
  const file = join(root, path);
  const bytes = readBytes(file, path, MAX_LEDGER_MB);
  if (!bytes?.length) return { lines: [], canAppend: false };
  const { lines, torn } = parseLines(bytes, path, known);
  if (torn) {
    warn(
      `the last line of ${path} was only half written, and is left out; ` +
        "every earlier event is intact",
    );
  }
  return { lines, canAppend: bytes.at(-1) === 0x0a && lstatSync(file).isFile() };
}
