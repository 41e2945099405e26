import type { TaskFile } from "../gate/rules/history.ts";
import { languageOf } from "../languages/index.ts";
import { lineFinder } from "../languages/mutants.ts";
import { testRanges } from "../languages/rust.ts";
import { parse } from "../languages/syntax.ts";
import type { Versions } from "./versions.ts";

/** Reading more files than this tells no more of what a task's tests are about. */
const MAX_FILES = 50;

/** The test code that was added to some files. */
export interface Written {
  /** The added lines, with those that open the blocks around them, which name the tests. */
  added: string;
  /** All of the test code in those files. */
  around: string;
  /** False where it may include what another task added. */
  exact: boolean;
}

export async function readWritten(versions: Versions, files: TaskFile[]): Promise<Written> {
  const written = { added: "", around: "", exact: true };
  const holdingTests = files.flatMap((file) => {
    const change = versions.get(file.path);
    return change && (versions.isTest(change) || /\.(?:rs|py)$/.test(file.path))
      ? { file, change }
      : [];
  });
  const read = holdingTests
    .toSorted((a, b) => Number(!languageOf(a.file.path)) - Number(!languageOf(b.file.path)))
    .slice(0, MAX_FILES);
  versions.load(read.map(({ change }) => change.after));
  for (const { file, change } of read) {
    const text = versions.text(change.after);
    const lines = text.split("\n");
    const ranges = versions.isTest(change)
      ? [{ first: 1, last: lines.length }]
      : await inlineTests(file.path, text);
    const { lines: added, exact } =
      ranges.length > 0 ? versions.added(file) : { lines: [], exact: true };
    const inTests = new Set<number>();
    for (const { first, last, name = "" } of ranges) {
      const inside = added.filter((line) => line >= first && line <= last);
      for (const line of inside) inTests.add(line);
      written.added += inside.length > 0 ? `${name}\n` : "";
      written.around += `${lines.slice(first - 1, last).join("\n")}\n`;
    }
    written.added += withOpeners(lines, inTests);
    written.exact &&= exact;
  }
  return written;
}

async function inlineTests(
  path: string,
  text: string,
): Promise<{ first: number; last: number; name?: string }[]> {
  const lineAt = lineFinder(text);
  const parsed =
    path.endsWith(".rs") && /test|```/.test(text) ? await parse(path, text) : undefined;
  const doctests = [...text.matchAll(/^ *>>> .*(?:\n *[^\s"'].*)*/gm)].map(({ index, 0: all }) => ({
    from: index,
    to: index + all.length,
  }));
  return (parsed ? testRanges(parsed) : doctests).map(({ from, to, ...named }) => ({
    first: lineAt(from),
    last: lineAt(to),
    ...named,
  }));
}

function withOpeners(lines: string[], added: ReadonlySet<number>): string {
  const taken = new Set<number>();
  const open: { indent: number; index: number }[] = [];
  /** A decorator's rows belong to the function below it. */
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
    if (inDecorator && /\b(?:def|fn|void) /.test(line)) {
      taken.add(index);
      inDecorator = false;
    }
  }
  return [...taken].map((index) => `${lines[index]}\n`).join("");
}

/** The part of a test's name that stands in its source: its title, or the name of its function. */
export function titleOf(test: string): string {
  const inCode = [
    /^\S+\.((?:Test|Example|Fuzz)\w*)(?:\/\S*)?$/,
    /^\S+\.rs - .*?(\w+)(?:<[^:]*>)?$/,
    /^[^\s[]+(?:::|[.#])(\w+)(?:[[(].*)?$/,
  ];
  return (
    inCode.map((pattern) => pattern.exec(test)?.[1]).find(Boolean) ??
    (test.split(" > ").at(-1) as string)
  );
}

/** Whether a text holds these words, and not as the end or the start of a longer one. */
export function mentions(text: string, words: string): boolean {
  return new RegExp(`(?<!\\w)${words.replace(/[^\w\s]/g, "\\$&")}(?!\\w)`).test(text);
}
