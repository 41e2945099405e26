import type { PendingChanges } from "../fs/pending-changes.ts";
import { type Markers, withBlock, withoutBlock } from "./marked-block.ts";
import { type Receipt, readReceipt } from "./receipt.ts";
import type { AddedKeys } from "./settings.ts";

/** A project's files, and the record of what sp has added to them. */
export interface Installation {
  changes: PendingChanges;
  receipt: Receipt;
}

export function openInstallation(changes: PendingChanges): Installation {
  return { changes, receipt: readReceipt(changes) };
}

/** Edits a file that may be the user's. If sp created it and it ends up empty, it is deleted. */
function editFile(installation: Installation, file: string, edit: (text: string) => string): void {
  const { changes, receipt } = installation;
  const path = changes.locate(file);
  const before = changes.read(file);
  const after = edit(before ?? "");
  if (after === "" && (before === undefined || receipt.created.includes(path))) {
    receipt.created = receipt.created.filter((entry) => entry !== path);
    changes.write(file, null);
    return;
  }
  if (before === undefined) receipt.created.push(path);
  changes.write(file, after);
}

/** Sets sp's block in a file. An empty body removes the block. */
export function editBlock(
  installation: Installation,
  file: string,
  markers: Markers,
  body: string,
): void {
  editFile(installation, file, (text) =>
    body ? withBlock(text, markers, body, file) : withoutBlock(text, markers, file),
  );
}

/** Edits a settings file. `edit` also updates the set of keys that sp has added to that file. */
export function editSettings(
  installation: Installation,
  file: string,
  edit: (text: string, added: AddedKeys) => string,
): void {
  const { receipt } = installation;
  const prefix = `${file}#`;
  const entries = receipt.created.filter((entry) => entry.startsWith(prefix));
  const added = new Set(entries.map((entry) => entry.slice(prefix.length)));
  editFile(installation, file, (text) => edit(text, added));
  const others = receipt.created.filter((entry) => !entry.startsWith(prefix));
  receipt.created = [...others, ...[...added].map((key) => prefix + key)];
}
