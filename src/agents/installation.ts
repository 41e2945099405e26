import { Draft } from "../fs/pending-changes.ts";
import { type Receipt, readReceipt } from "./receipt.ts";
import type { Made } from "./settings.ts";

/** A project's files, and what sp has put among them. */
export interface Site {
  draft: Draft;
  receipt: Receipt;
}

export function openSite(root: string): Site {
  const draft = new Draft(root);
  return { draft, receipt: readReceipt(draft) };
}

/** Edits a file that may be the user's. One that sp created is deleted when nothing is left in it. */
export function rewrite(
  { draft, receipt }: Site,
  file: string,
  edit: (text: string) => string,
): void {
  const path = draft.locate(file);
  const before = draft.read(file);
  const after = edit(before ?? "");
  if (after === "" && (before === undefined || receipt.created.includes(path))) {
    receipt.created = receipt.created.filter((entry) => entry !== path);
    draft.write(file, null);
    return;
  }
  if (before === undefined) receipt.created.push(path);
  draft.write(file, after);
}

/** The same for settings, with the parts of them that sp made. */
export function rewriteSettings(
  site: Site,
  file: string,
  edit: (text: string, made: Made) => string,
): void {
  const { receipt } = site;
  const mark = `${file}#`;
  const made = new Set(
    receipt.created.flatMap((entry) => (entry.startsWith(mark) ? entry.slice(mark.length) : [])),
  );
  rewrite(site, file, (text) => edit(text, made));
  const others = receipt.created.filter((entry) => !entry.startsWith(mark));
  receipt.created = [...others, ...[...made].map((key) => mark + key)];
}
