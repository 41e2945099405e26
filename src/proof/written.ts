import { type DeclaredTest, declaredTests } from "../languages/declared-tests.ts";
import { LANGUAGES, languageOf } from "../languages/index.ts";
import { parse } from "../languages/parse.ts";
import { lineFinder } from "../languages/tree.ts";
import type { TargetFile } from "./request.ts";
import type { Versions } from "./versions.ts";

/** Reading more files than this tells us nothing more about what a task tests. */
const MAX_FILES = 50;
/** A function's name after its module or class, and before any parameters. */
const QUALIFIED_NAME = /^[^\s[]+(?:::|[.#])(\w+)(?:[[(].*)?$/;

/** The test code that was added to some files. */
export interface Written {
  /** The added lines, and the lines that open the blocks around them, which name the tests. */
  added: string;
  /** All of the test code in those files. */
  around: string;
  /** False if it may include lines that another task added. */
  exact: boolean;
}

/** Lines are counted from 1. */
interface TestLines {
  first: number;
  last: number;
  name?: string;
}

export async function readWritten(versions: Versions, files: TargetFile[]): Promise<Written> {
  const written = { added: "", around: "", exact: true };
  const candidates = files
    .flatMap((file) => {
      const change = versions.get(file.path);
      const mayHaveTests =
        change && (versions.isTest(change) || languageOf(file.path)?.inlineTests);
      return mayHaveTests ? { file, change } : [];
    })
    // Code comes before fixtures.
    .toSorted((a, b) => Number(!languageOf(a.file.path)) - Number(!languageOf(b.file.path)))
    .slice(0, MAX_FILES);
  versions.load(candidates.map(({ change }) => change.after));
  for (const { file, change } of candidates) {
    const text = versions.text(change.after);
    const lines = text.split("\n");
    const ranges: TestLines[] = versions.isTest(change)
      ? [{ first: 1, last: lines.length }]
      : await inlineTestLines(file.path, text);
    if (ranges.length === 0) continue;
    const { lines: added, exact } = versions.added(file);
    const addedToTests = new Set<number>();
    for (const { first, last, name = "" } of ranges) {
      const inside = added.filter((line) => line >= first && line <= last);
      for (const line of inside) addedToTests.add(line);
      written.added += inside.length > 0 ? `${name}\n` : "";
      written.around += `${lines.slice(first - 1, last).join("\n")}\n`;
    }
    written.added += withEnclosingLines(lines, addedToTests);
    written.exact &&= exact;
  }
  return written;
}

/**
 * Returns a test for whether the change added a line to the test of that name, or added its file.
 * With `wholeFiles`, any change to its file counts.
 */
export async function testsTouchedBy(
  versions: Versions,
  wholeFiles = false,
): Promise<(name: string) => boolean> {
  const whole = { found: null, left: "", isShared: false };
  const files = versions.changes.map(({ path }) => ({ path, ...whole }));
  const { added, around } = await readWritten(versions, files);
  const touched = versions.changes.filter(
    (one) => versions.isTest(one) && (wholeFiles || !one.before),
  );
  return (name) =>
    mentions(wholeFiles ? around : added, titleOf(name)) ||
    touched.some(({ path }) => name.includes(path));
}

/** The declared tests to which these files add a line. */
export function editedTests(versions: Versions, files: TargetFile[]): DeclaredTest[] {
  return files.flatMap((file) => {
    const { lines } = versions.added(file);
    const tests = declaredTests(file.path, versions.text(versions.get(file.path)?.after ?? null));
    return tests.filter(({ first, last }) => lines.some((line) => first <= line && line <= last));
  });
}

async function inlineTestLines(path: string, text: string): Promise<TestLines[]> {
  const inlineTests = languageOf(path)?.inlineTests;
  const file = inlineTests?.hint.test(text) && (await parse(path, text));
  if (!inlineTests || !file) return [];
  const lineAt = lineFinder(text);
  return inlineTests
    .ranges(file)
    .map(({ from, to, ...rest }) => ({ first: lineAt(from), last: lineAt(to), ...rest }));
}

/**
 * The added lines, with the first line of each block around them. This goes by indentation, so
 * that it also works for tests in a language that sp cannot parse.
 */
function withEnclosingLines(lines: string[], added: ReadonlySet<number>): string {
  const taken = new Set<number>();
  const open: { indent: number; index: number }[] = [];
  // Rows that are added to a decorator, attribute or annotation belong to the function below it.
  let inDecorator = false;
  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    // A line that closes a signature's brackets continues the line that opened them.
    const continues = /^\s*\).*[:{]\s*$/.test(line);
    while ((open.at(-1)?.indent ?? -1) >= indent + Number(continues)) open.pop();
    open.push({ indent, index });
    if (added.has(index + 1)) {
      for (const opener of open) taken.add(opener.index);
      inDecorator ||= open.some((opener) => /^\s*(?:@|#\[)/.test(lines[opener.index] as string));
    }
    if (inDecorator && LANGUAGES.some(({ testDeclaration }) => testDeclaration?.test(line))) {
      taken.add(index);
      inDecorator = false;
    }
  }
  return [...taken].map((index) => `${lines[index]}\n`).join("");
}

/** The part of a test's name that is written in its source: its title, or its function's name. */
export function titleOf(test: string): string {
  const patterns = [...LANGUAGES.flatMap(({ testTitle }) => testTitle ?? []), QUALIFIED_NAME];
  const name = patterns.map((pattern) => pattern.exec(test)?.[1]).find(Boolean);
  return name ?? (test.split(" > ").at(-1) as string);
}

/** Whether a text contains these words, other than as part of a longer word. */
export function mentions(text: string, words: string): boolean {
  return new RegExp(`(?<!\\w)${words.replace(/[^\w\s]/g, "\\$&")}(?!\\w)`).test(text);
}
