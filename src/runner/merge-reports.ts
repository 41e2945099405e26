// A runner that writes a report file may also print the same results. The file gives the names,
// since it has them in every run. The printed text says better why a test failed.

import type { Report } from "./report.ts";

/** The reports from files, and those printed reports that are about other tests. */
export function mergeReports(printed: Report[], files: Report[]): Report[] {
  const total = testsRunIn(files);
  if (total === 0 && !files.some(({ loadErrors }) => loadErrors.length > 0))
    return printed.length > 0 ? printed : files;
  // Gradle prints an error's type, and leaves its message to the file.
  adoptFailures(
    printed.filter(({ runner }) => runner !== "gradle"),
    files,
  );
  const findTest = finderOf(files.flatMap(namesRunIn));
  const isRepeated = (runner: string) => {
    const reports = printed.filter((report) => report.runner === runner);
    const [names, count] = [reports.flatMap(namesRunIn), testsRunIn(reports)];
    if (reports.some(({ loadErrors }) => loadErrors.length > 0)) return false;
    if (reports.some((report) => (report.counts?.failed ?? 0) > report.failed.size)) return false;
    if (names.length > 0) return count <= total && names.every((name) => findTest(name).length > 0);
    return count === total || files.some((file) => testsRunIn([file]) === count);
  };
  const repeated = [...new Set(printed.map(({ runner }) => runner))].filter(isRepeated);
  // With no name to compare, the same number of tests may be a coincidence.
  const isDoubtful = printed.some(
    (report) => repeated.includes(report.runner) && namesRunIn(report).length === 0,
  );
  for (const file of files) file.mayOmitPasses = isDoubtful;
  return [...printed.filter(({ runner }) => !repeated.includes(runner)), ...files];
}

function adoptFailures(printed: Report[], files: Report[]): void {
  const owners = new Map(files.flatMap((file) => [...file.failed.keys()].map((n) => [n, file])));
  const findFailed = finderOf([...owners.keys()]);
  for (const [printedName, failure] of printed.flatMap(({ failed }) => [...failed])) {
    const [name, another] = findFailed(printedName);
    if (name !== undefined && another === undefined) owners.get(name)?.failed.set(name, failure);
  }
}

function namesRunIn({ passed, failed }: Report): string[] {
  return [...passed, ...failed.keys()];
}

function testsRunIn(reports: Report[]): number {
  return reports.reduce(
    (sum, { counts }) => sum + (counts?.passed ?? 0) + (counts?.failed ?? 0),
    0,
  );
}

/** Finds the names whose titles a printed name ends in. Each format has its own separators. */
function finderOf(names: string[]): (printed: string) => string[] {
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const byTitle = new Map<string, string[]>();
  for (const name of names) {
    const title = wordsOf(name.split(" > ").at(-1) ?? "").join();
    byTitle.get(title)?.push(name) ?? byTitle.set(title, [name]);
  }
  return (printed) =>
    wordsOf(printed)
      .map((_, index, words) => byTitle.get(words.slice(index).join()))
      .find(Boolean) ?? [];
}
