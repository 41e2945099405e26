import { Refusal } from "../errors.ts";
import { lineEndOf } from "./jsonc.ts";

/** The two lines around sp's part of a file that is otherwise the user's. */
export type Marks = [begin: string, end: string];

function locate(
  text: string,
  [begin, end]: Marks,
  file: string,
): [from: number, to: number] | undefined {
  const [from, to] = [text.indexOf(begin), text.indexOf(end)];
  if (from < 0 && to < 0) return undefined;
  if (from >= 0 && to > from) return [from, to + end.length];
  throw new Refusal(
    `${file} must have \`${begin}\` and then \`${end}\`, or neither; mend those lines`,
  );
}

/** The text with this block in place of the one that it had, or else at its end. */
export function withBlock(text: string, marks: Marks, body: string, file: string): string {
  const eol = lineEndOf(text);
  const block = [marks[0], body, marks[1]].join("\n").replaceAll("\n", eol);
  const found = locate(text, marks, file);
  if (found) return text.slice(0, found[0]) + block + text.slice(found[1]);
  if (text === "") return block + eol;
  return text.endsWith("\n") ? text + eol + block + eol : text + eol + eol + block;
}

/** Undoes `withBlock`, with the blank line that it added. */
export function withoutBlock(text: string, marks: Marks, file: string): string {
  const found = locate(text, marks, file);
  if (!found) return text;
  const [before, after] = [text.slice(0, found[0]), text.slice(found[1])];
  if (after === "") return before.replace(/(\r?\n){1,2}$/, "");
  return before.replace(/(?<=\n)\r?\n$/, "") + after.replace(/^\r?\n/, "");
}
