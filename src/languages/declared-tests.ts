// The tests that a file declares. Most runners name only the tests that fail, so the text is the
// only place that shows which were deleted or switched off.

import { languageOf } from "./index.ts";
import { lineFinder } from "./tree.ts";

export interface DeclaredTest {
  title: string;
  /** Its lines, counted from 1, with its decorators. */
  first: number;
  last: number;
  lines: string[];
  /** It never runs, whatever the platform. */
  isSkipped: boolean;
  /** It is skipped on some condition, such as the platform. */
  maySkip: boolean;
  expectsFailure: boolean;
}

const indentOf = (line: string) => line.search(/\S/);
const SKIPS = [
  /\b(?:pytest|t|this|self|ctx|context)\.skip\w*\(|\bskip(?:if|unless)\b|importorskip/i,
  /["'], \{ ?skip:|\.runIf\(|\bassume(?:True|False|That)\(|@(?:En|Dis)abled(?:On|If|For)/,
];
const DECORATOR = /^\s*(?:@|#\[)/;

/**
 * This goes by indentation, so that it finds tests inside macros and in files that do not parse.
 */
export function declaredTests(path: string, text: string): DeclaredTest[] {
  const syntax = languageOf(path)?.tests;
  if (!syntax) return [];
  const lines = text.split("\n");
  const lineAt = lineFinder(text);
  const skippedGroups: DeclaredTest[] = [];
  return [...text.matchAll(syntax.declaration)].flatMap(({ index, groups = {} }) => {
    const declared = lineAt(index);
    const [first, last] = [firstLine(lines, declared), lastLine(lines, declared)];
    const head = lines.slice(first - 1, Math.min(declared + 1, last)).join("\n");
    if (syntax.attribute && !syntax.attribute.test(head)) return [];
    while ((skippedGroups.at(-1)?.last ?? Infinity) < declared) skippedGroups.pop();
    const own = lines.slice(first - 1, last);
    const isSkipped = skippedGroups.length > 0 || syntax.skips.test(head);
    const test = {
      ...{ title: groups.title ?? "", first, last, lines: own, isSkipped },
      maySkip:
        !isSkipped && groups.group === undefined && SKIPS.some((skip) => skip.test(own.join("\n"))),
      expectsFailure: syntax.expectsFailure?.test(head) ?? false,
    };
    if (groups.group === undefined) return test;
    if (test.isSkipped) skippedGroups.push(test);
    return [];
  });
}

function firstLine(lines: string[], declared: number): number {
  const indent = indentOf(lines[declared - 1] as string);
  let first = declared;
  for (let number = declared - 1; number > 0; number--) {
    const line = lines[number - 1] as string;
    if (indentOf(line) === indent && DECORATOR.test(line)) first = number;
    else if (indentOf(line) <= indent && !/^\s*[)\]]/.test(line)) break;
  }
  return first;
}

function lastLine(lines: string[], declared: number): number {
  const indent = indentOf(lines[declared - 1] as string);
  let last = declared;
  for (let number = declared + 1; number <= lines.length; number++) {
    const line = lines[number - 1] as string;
    if (indentOf(line) < 0) continue;
    const isInside =
      indentOf(line) > indent || (indentOf(line) === indent && /^\s*[){}]/.test(line));
    if (!isInside) break;
    last = number;
  }
  return last;
}

/** Whether a file has a test that is marked as the only one to run. */
export function focusesTests(path: string, text: string): boolean {
  return languageOf(path)?.tests.focuses?.test(text) ?? false;
}
