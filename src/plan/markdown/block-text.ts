import type { Block } from "./blocks.ts";
import { plainText, ticksAround } from "./inline.ts";

/** A block as text that does not depend on how its list, table or paragraph was laid out. */
export function blockText({ kind, raw, item }: Block): string {
  if (kind === "code") {
    const fence = ticksAround(raw, 3);
    return `${fence}\n${raw}\n${fence}`;
  }
  const rows = raw.split("\n");
  if (rows.some(isTableRule)) {
    const cells = (row: string) => plainText(row.replace(/^\||\|$/g, "").replaceAll("|", " | "));
    return rows.flatMap((row) => (isTableRule(row) ? [] : cells(row))).join("\n");
  }
  const text = plainText(raw);
  return item && text ? `- ${text}` : text;
}

export function isTableRule(row: string): boolean {
  return /^[\s|:-]+$/.test(row) && row.includes("|") && row.includes("-");
}
