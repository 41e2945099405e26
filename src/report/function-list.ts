// The comment's lists of the changed functions that are untested, or were not checked.

import type { JudgedFunction } from "../gate/rules/runs.ts";
import { plural } from "../text.ts";
import { describeGap, groupByReason, linesOf, survivingEdits } from "./functions.ts";
import { blocks, clip, code, fence, folded, leftOut, list, prose } from "./markdown.ts";

/** The address of a changed file, by its path in the project. */
export type FileUrl = (path: string) => string | undefined;

/** Past this number, untested functions are collapsed. */
export const OPEN_FUNCTIONS = 10;

/** Shows at most `most` of them, each with one edit that no test noticed. */
export function renderUntested(untested: JudgedFunction[], most: number, url?: FileUrl): string {
  const items = untested.slice(0, most).map((one) => {
    const edit = survivingEdits(one, 1);
    const words = `${nameAndLink(one, url)}: ${describeGap(one, 1)}`;
    return edit.length > 0 ? `${words}\n${fence(edit, "diff")}` : `${words}.`;
  });
  const rest = [...items.slice(OPEN_FUNCTIONS), ...leftOut(untested.length - items.length)];
  const open = items.slice(0, OPEN_FUNCTIONS);
  return blocks(
    list(open),
    folded(plural(untested.length - open.length, "more untested function"), list(rest)),
  );
}

/** Gives each reason once, and names at most `most` of the functions. */
export function renderNotChecked(functions: JudgedFunction[], most: number, url?: FileUrl): string {
  const named = new Set(functions.slice(0, most));
  const groups = groupByReason(functions).slice(0, Math.max(most, OPEN_FUNCTIONS));
  const items = groups.map(([reason, group]) => {
    const names = group.filter((one) => named.has(one)).map((one) => nameAndLink(one, url));
    const heading = `${plural(group.length, "function")}: ${prose(reason)}`;
    return names.length > 0 ? `${heading}<br>${names.join(", ")}` : heading;
  });
  return folded(
    `${plural(functions.length, "changed function")} not checked`,
    list([...items, ...leftOut(functions.length - named.size)]),
  );
}

function nameAndLink(one: JudgedFunction, url?: FileUrl): string {
  const [file, lines] = [url?.(one.path), code(linesOf(one))];
  const link = file ? `[${lines}](${file}#L${one.line}-L${one.endLine})` : lines;
  return `${code(clip(one.name, 100))} in ${link}`;
}
