import { stripControlCodes } from "../runner/control-codes.ts";

// GitHub's Markdown. Anyone's text goes through `text`, `code`, `prose` or `fence`; the rest take Markdown.

/** A zero-width space. Unlike a backslash, it also stops mentions, references, bare links and emoji. */
const BREAK = "&#8203;";
const LINKED = /@|#(?=\w)|GH-(?=\d)|:(?=\/\/|[\w+-]{1,40}:)|www(?=\.|$)/gi;

export function oneLine(value: string): string {
  return stripControlCodes(value).replace(/\s+/g, " ");
}

export function clip(value: string, most: number): string {
  return value.length > most
    ? `${value.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, "")}…`
    : value;
}

export function text(value: string): string {
  return oneLine(value)
    .replace(/[\\`*_[\]<>~&$]|#(?!\w)/g, "\\$&")
    .replace(LINKED, `$&${BREAK}`)
    .replace(/^( ?\d*)([-+=.)])(?=[ =-]|$)/, "$1\\$2")
    .replaceAll("|", "&#124;");
}

/** GitHub's parser gives up on a very long mark, and what the mark held would be read as Markdown. */
function shortRuns(value: string): string {
  return value.replace(/`{20}(?=`)/g, "$&\u200b");
}

function ticks(value: string, least: number): string {
  const longest = (value.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

export function code(value: string): string {
  const line = shortRuns(oneLine(value)).trim() || " ";
  const mark = ticks(line, 1);
  return mark.length > 1 ? `${mark} ${line} ${mark}` : `${mark}${line}${mark}`;
}

/** Plain text with commands in backticks, as findings are written. */
export function prose(value: string): string {
  const parts = oneLine(value).split(/`([^`]+)`(?!`)/);
  return parts.map((part, index) => (index % 2 === 1 ? code(part) : text(part))).join("");
}

export function fence(lines: string[]): string {
  const body = shortRuns(stripControlCodes(lines.join("\n")));
  const mark = ticks(body, 3);
  return `${mark}text\n${body}\n${mark}`;
}

/** An item may have several lines, such as a fence below its text. */
export function list(items: string[]): string {
  return items.map((item) => `- ${item.trimStart().replaceAll("\n", "\n  ")}`).join("\n");
}

export function table(head: string[], rows: string[][]): string {
  // Parsers disagree on a backslash before an escaped pipe, so the two are kept apart.
  const cell = (value: string) => value.replaceAll("\\|", "\\\u200b|").replaceAll("|", "\\|");
  const line = (cells: string[]) => `| ${cells.map(cell).join(" | ")} |`;
  return rows.length > 0 ? [head, head.map(() => "---"), ...rows].map(line).join("\n") : "";
}

/** `title` is HTML, where Markdown's escapes do nothing: it must be our own words. */
export function folded(title: string, body: string): string {
  return body && `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

export function section(heading: string, body: string): string {
  return body && `${heading}\n\n${body}`;
}

export function blocks(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
