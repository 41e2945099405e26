export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Shows line breaks and other control characters as escapes such as `\n`. A file name, a title or
 * a reason can contain them, and could otherwise add a line that looks like sp's own output.
 */
export function escapeControls(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\u2028\u2029]/gu, (character) => {
    if (character === "\n") return "\\n";
    if (character === "\r") return "\\r";
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/** "a, b and c", or the first few items and how many more there are. Always one line. */
export function listOf(items: readonly (string | number)[], most = 3): string {
  const shown =
    items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return escapeControls(
    shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join(""),
  );
}

/** A heading, then exactly one dashed line for each item. */
export function bulleted(heading: string, items: string[]): string {
  return [heading, ...items.map((item) => `- ${item}`)].map(escapeControls).join("\n");
}

/** The same as `listOf`, with each item in quotes. */
export function quotedList(items: string[], most?: number): string {
  const quoted = items.map((item) => `"${item}"`);
  return listOf(quoted, most);
}
