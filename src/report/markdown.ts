import { stripControlCodes } from "../runner/control-codes.ts";

// Builds GitHub-flavoured Markdown. Text that sp did not write must go through `text`, `code`,
// `prose` or `fence`. The other functions take Markdown.

/** A zero-width space. Unlike a backslash, it also stops mentions, references, links and emoji. */
const ZERO_WIDTH_SPACE = "&#8203;";
const AUTOLINKED = /@|#(?=\w)|GH-(?=\d)|:(?=\/\/|[\w+-]{1,40}:)|www(?=\.|$)/gi;

export function oneLine(value: string): string {
  return stripControlCodes(value).replace(/\s+/g, " ");
}

export function clip(value: string, max: number): string {
  return value.length > max ? `${value.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : value;
}

/** Escapes text so that it shows as written, on one line. */
export function text(value: string): string {
  return oneLine(value)
    .replace(/[\\`*_[\]<>~&$]|#(?!\w)/g, "\\$&")
    .replace(AUTOLINKED, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/^( ?\d*)([-+=.)])(?=[ =-]|$)/, "$1\\$2")
    .replaceAll("|", "&#124;");
}

/** GitHub's parser ignores a very long delimiter, and would then read the code as Markdown. */
function splitBacktickRuns(value: string): string {
  return value.replace(/`{20}(?=`)/g, "$&\u200b");
}

function delimiterFor(value: string, min: number): string {
  const longest = (value.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 0);
  return "`".repeat(Math.max(min, longest + 1));
}

export function code(value: string): string {
  const line = splitBacktickRuns(oneLine(value)).trim() || " ";
  const delimiter = delimiterFor(line, 1);
  return delimiter.length > 1
    ? `${delimiter} ${line} ${delimiter}`
    : `${delimiter}${line}${delimiter}`;
}

/** Like `text`, but parts in backticks stay code, as in the messages of findings. */
export function prose(value: string): string {
  const parts = oneLine(value).split(/`([^`]+)`(?!`)/);
  return parts.map((part, index) => (index % 2 === 1 ? code(part) : text(part))).join("");
}

export function fence(lines: string[], language: "text" | "diff" = "text"): string {
  const body = splitBacktickRuns(stripControlCodes(lines.join("\n")));
  const delimiter = delimiterFor(body, 3);
  return `${delimiter}${language}\n${body}\n${delimiter}`;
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

/** `title` is HTML, where Markdown's escapes do not work, so it must not be a user's text. */
export function folded(title: string, body: string): string {
  return body && `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

export function section(heading: string, body: string): string {
  return body && `${heading}\n\n${body}`;
}

export function blocks(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function leftOut(count: number): string[] {
  return count > 0
    ? [`*${count} more did not fit here; \`sp gate --json\` lists everything.*`]
    : [];
}
