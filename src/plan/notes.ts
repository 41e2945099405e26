import { plain, ticksAround } from "./inline.ts";
import type { Block } from "./markdown.ts";

/** A block as text, equal however its list, table or paragraph was laid out. */
export function noteOf({ kind, raw, item }: Block): string {
  if (kind === "code") {
    const fence = ticksAround(raw, 3);
    return `${fence}\n${raw}\n${fence}`;
  }
  const rows = raw.split("\n");
  if (rows.some(isTableRule)) {
    const cells = (row: string) => plain(row.replace(/^\||\|$/g, "").replaceAll("|", " | "));
    return rows.flatMap((row) => (isTableRule(row) ? [] : cells(row))).join("\n");
  }
  const text = plain(raw);
  return item && text ? `- ${text}` : text;
}

export function isTableRule(row: string): boolean {
  return /^[\s|:-]+$/.test(row) && row.includes("|") && row.includes("-");
}
