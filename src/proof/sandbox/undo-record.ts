import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readBytes } from "../../fs/read.ts";
import type { OutputBackup } from "./build-output.ts";
import type { SwappedFile } from "./file-swap.ts";

const MAX_RECORD_MB = 500;

/** All that it takes to undo an in-place gate. It is on disk before each change to the checkout. */
export interface UndoRecord {
  /** The process that changed the checkout last. */
  owner: string;
  head: string | undefined;
  startedAt: number;
  /** Files that are never undone: untracked from the start, or changed after a kill. */
  usersFiles: string[];
  swapped: SwappedFile[];
  output: OutputBackup;
}

export function recordFile(folder: string): string {
  return join(folder, "record.json");
}

export function readRecord(folder: string): UndoRecord | undefined {
  const bytes = readBytes(recordFile(folder), recordFile(folder), MAX_RECORD_MB);
  return bytes && JSON.parse(String(bytes));
}

/** With `flush`, the record also survives a power cut. */
export function writeRecord(folder: string, record: UndoRecord, flush: boolean): void {
  const draft = `${recordFile(folder)}.draft`;
  writeFileSync(draft, JSON.stringify(record), { flush });
  renameSync(draft, recordFile(folder));
}

export function removeRecord(folder: string): void {
  rmSync(recordFile(folder), { force: true });
}
