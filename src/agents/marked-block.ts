import { Refusal } from "../errors.ts";
import { lineEndingOf } from "../fs/pending-changes.ts";

/** The two lines around sp's part of a file that is otherwise the user's. */
export type Markers = [begin: string, end: string];

function findBlock(
  text: string,
  [begin, end]: Markers,
  file: string,
): [from: number, to: number] | undefined {
  const [from, to] = [text.indexOf(begin), text.indexOf(end)];
  if (from < 0 && to < 0) return undefined;
  if (from >= 0 && to > from) return [from, to + end.length];
  throw new Refusal(
    "unmatched-marker",
    `${file} must contain \`${begin}\` followed by \`${end}\`, or neither`,
    "fix those lines",
  );
}

/** Replaces the text's block, or adds one at the end. */
export function withBlock(text: string, markers: Markers, body: string, file: string): string {
  const eol = lineEndingOf(text);
  const block = [markers[0], body, markers[1]].join("\n").replaceAll("\n", eol);
  const found = findBlock(text, markers, file);
  if (found) return text.slice(0, found[0]) + block + text.slice(found[1]);
  if (text === "") return block + eol;
  return text.endsWith("\n") ? text + eol + block + eol : text + eol + eol + block;
}

/** Undoes `withBlock`, including the blank line that it added. */
export function withoutBlock(text: string, markers: Markers, file: string): string {
  const found = findBlock(text, markers, file);
  if (!found) return text;
  const [before, after] = [text.slice(0, found[0]), text.slice(found[1])];
  if (after === "") return before.replace(/(\r?\n){1,2}$/, "");
  return before.replace(/(?<=\n)\r?\n$/, "") + after.replace(/^\r?\n/, "");
}
