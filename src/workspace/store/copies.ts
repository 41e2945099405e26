import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { journalPath, ledgerPath } from "../../fs/layout.ts";
import { readBytes } from "../../fs/read.ts";
import { checkSize, type Line, parseLines, union } from "../../ledger/parse.ts";
import { MAX_LEDGER_MB } from "../../model/limits.ts";

// A work's events stand in two copies: the local journal and the committed ledger. Its state is their union.

type Warn = (message: string) => void;

function readCopy(root: string, path: string, warn: Warn): { lines: Line[]; whole: boolean } {
  if (existsSync(join(root, path))) checkSize(statSync(join(root, path)).size, path);
  const bytes = readBytes(join(root, path), path, MAX_LEDGER_MB) ?? Buffer.alloc(0);
  const { lines, torn } = parseLines(bytes, path);
  if (torn) {
    warn(
      `the last line of ${path} was only half written, and is left out; ` +
        "every earlier event is intact",
    );
  }
  return { lines, whole: bytes.length === 0 || bytes.at(-1) === 0x0a };
}

/** Every event of a work, in order. */
export function readEvents(
  root: string,
  id: string,
  warn: Warn,
): { lines: Line[]; journalIsComplete: boolean } {
  const journal = readCopy(root, journalPath(id), warn);
  const lines = union(
    [...readCopy(root, ledgerPath(id), warn).lines, ...journal.lines],
    ledgerPath(id),
  );
  return { lines, journalIsComplete: journal.whole && journal.lines.length >= lines.length };
}
