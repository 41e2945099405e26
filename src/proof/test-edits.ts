// What a change does to the tests that the base branch has, as far as their text shows.

import { type DeclaredTest, declaredTests, focusesTests } from "../languages/declared-tests.ts";
import type { Versions } from "./versions.ts";

export interface OldTest extends DeclaredTest {
  path: string;
}

export interface TestEdits {
  /** Whether it only adds tests and imports, so that the old tests run as they did. */
  onlyAdds: boolean;
  /** A file that now marks some tests as the only ones to run. */
  focusedIn: string | undefined;
  /** Old tests that are gone or switched off, and not merely renamed or moved. */
  dropped: OldTest[];
  /** Those of them that use a name or a file that the source has lost. */
  dead: OldTest[];
  /** Old tests that no longer have one of the values that they had. */
  bent: OldTest[];
  /** Old tests that were expected to fail, and no longer are. */
  fixed: OldTest[];
  /** The titles of all tests that the changed files now switch off. */
  skipped: string[];
  /** How many new tests, and old ones that could already skip themselves, may be new skips. */
  newSkips: number;
}

const IMPORT_LINE =
  /^\s*(?:import\b|from \S+ import\b|use\b|\} from |(?:const|let|var) .*\brequire\()/;
/** A line of an import that spans several, a blank line or a comment. */
const FILLER_LINE = /^\s*(?:(?:type )?[\w$]+,?|(?:\w+ )?"[\w./-]+"|[)}];?|(?:\/\/|# ).*|)\s*$/;
const OPENS_GROUP = /^\s*(?:(?:describe|suite|context)\(|class \w*Test|\}\);?\s*$)/;
const LITERAL = /\b(?:\d[\w.]*|[Tt]rue|[Ff]alse)\b|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;

const DECLARER = String.raw`function|def|class|func(?: \(.{1,60}\))?|fn|struct|enum|const|exports`;
const DECLARED = new RegExp(String.raw`(?<=\b(?:${DECLARER}|public .{1,60})[ .])[\w$]+`, "g");

const bodyOf = ({ lines }: DeclaredTest) =>
  lines
    .slice(lines.length > 1 ? 1 : 0)
    .filter((line) => /\w/.test(line))
    .map((line) => line.trim());
const gainsSkippedCases = ([test, next]: [OldTest, OldTest]) =>
  test.maySkip && next.lines.length > test.lines.length;
const wordsOf = (text: string) => new Set(text.match(/[\w$]{3,}/g));

/** `paths` are the changed files that have tests, in either version. */
export function readTestEdits(versions: Versions, paths: string[]): TestEdits {
  const files = paths.flatMap((path) => versions.get(path) ?? []);
  versions.load(files.flatMap(({ before, after }) => [before, after]));
  const testsOf = (side: "before" | "after") =>
    files.flatMap(({ path, [side]: version }) =>
      declaredTests(path, versions.text(version)).map((test): OldTest => ({ ...test, path })),
    );
  const [old, now] = [testsOf("before"), testsOf("after")];
  const successors = pair(old, now);
  const kept = new Set(successors.values());
  const added = now.filter((test) => !kept.has(test));
  const dropped = old.filter(
    (test) => !test.isSkipped && (successors.get(test)?.isSkipped ?? true),
  );
  const lost = lostNames(versions, dropped.length > 0);
  const usesLostName = ({ lines, path }: OldTest) => {
    const { before = null, after = null } = versions.get(path) ?? {};
    const text = after ? lines.join("\n") : versions.text(before);
    return [...wordsOf(text)].some((word) => lost.has(word));
  };
  const losesValue = (test: OldTest, next: OldTest) => {
    const valuesOf = (one: OldTest) =>
      (bodyOf(one).join("\n").match(LITERAL) ?? []).map((value) => value.replace(/["']/g, ""));
    const values = new Set(valuesOf(next));
    // A path or a dotted name follows the file that moved.
    return valuesOf(test).some(
      (value) =>
        !values.has(value) && !/^[\w./@-]*\w[./][a-z]/i.test(value) && !value.startsWith("."),
    );
  };
  const focusedIn = files.find(
    ({ path, before, after }) =>
      focusesTests(path, versions.text(after)) && !focusesTests(path, versions.text(before)),
  )?.path;
  return {
    onlyAdds: !focusedIn && files.every(({ path }) => onlyAdds(versions, path, added)),
    focusedIn,
    dropped,
    dead: dropped.filter((test) => !successors.has(test) && usesLostName(test)),
    bent: [...successors].filter(([test, next]) => losesValue(test, next)).map(([test]) => test),
    fixed: [...successors]
      .filter(([a, b]) => a.expectsFailure && !b.expectsFailure)
      .map(([test]) => test),
    skipped: now.filter(({ isSkipped }) => isSkipped).map(({ title }) => title),
    newSkips:
      added.filter(({ lines }) => /skip|ignore|disabled|todo|xfail|assum/i.test(lines.join()))
        .length + [...successors].filter(gainsSkippedCases).length,
  };
}

/** For each old test, the new one that has its text, its title, or most of its lines. */
function pair(old: OldTest[], now: OldTest[]): Map<OldTest, OldTest> {
  const successors = new Map<OldTest, OldTest>();
  const free = new Set(now);
  const keys: ((test: OldTest) => string)[] = [
    (test) => `${test.title}\n${bodyOf(test).join("\n")}`,
    ({ path, title }) => `${path}\n${title}`,
    ({ title }) => title,
    (test) => bodyOf(test).join("\n"),
  ];
  for (const keyOf of keys) {
    const byKey = new Map<string, OldTest[]>();
    for (const test of free) byKey.get(keyOf(test))?.push(test) ?? byKey.set(keyOf(test), [test]);
    for (const test of old.filter((one) => !successors.has(one))) {
      const next = byKey.get(keyOf(test))?.shift();
      if (next && free.delete(next)) successors.set(test, next);
    }
  }
  // A test may also be merged into another, or be edited as it is renamed.
  const owners = new Map(
    [...now, ...free].flatMap((test) => bodyOf(test).map((line) => [line, test])),
  );
  for (const test of old.filter((one) => !successors.has(one))) {
    const body = bodyOf(test);
    const found = body.flatMap((line) => owners.get(line) ?? []);
    const next = found.find((one) => free.has(one));
    const isKept = found.length === body.length || (next && 2 * found.length > body.length);
    if (isKept && found[0]) successors.set(test, next ?? found[0]);
  }
  return successors;
}

function onlyAdds(versions: Versions, path: string, added: OldTest[]): boolean {
  const { before = null, after = null } = versions.get(path) ?? {};
  if (!before) return true;
  const ranges = added.filter((test) => test.path === path);
  // In Python, a second function or class of the same name replaces the first.
  const repeats = (text: string) => {
    const names = text.match(/^(?:class |\s*(?:async )?def test)\w*/gm) ?? [];
    return names.length - new Set(names).size;
  };
  if (repeats(versions.text(after)) > repeats(versions.text(before))) return false;
  const significant = (text: string, skipped: OldTest[]) =>
    text
      .split("\n")
      .filter((_, index) => !skipped.some(({ first, last }) => index + 1 >= first && index < last))
      .filter((line) => ![IMPORT_LINE, OPENS_GROUP].some((pattern) => pattern.test(line)))
      .filter((line) => !FILLER_LINE.test(line) || /^\s{3,}\S/.test(line))
      .join("\n");
  const modules = (text: string) =>
    new Set(text.match(/(?<=(?:from|require\(|import) ?)["'.\w/@-]+/g));
  const [old, now] = [versions.text(before), versions.text(after)];
  const stillImported = modules(now);
  return (
    significant(old, []) === significant(now, ranges) &&
    [...modules(old)].every((name) => stillImported.has(name))
  );
}

/** The names that the changed source declared and no longer has, and those of its deleted files. */
function lostNames(versions: Versions, isNeeded: boolean): Set<string> {
  const source = versions.changes.filter(
    (one) => isNeeded && one.kind === "source" && !versions.isTest(one),
  );
  versions.load(source.flatMap(({ before, after }) => [before, after]));
  const kept = wordsOf(source.map(({ after }) => versions.text(after)).join("\n"));
  const names = source.flatMap(({ path, before, after }) => [
    ...(versions.text(before).match(DECLARED) ?? []),
    ...(after ? [] : (/[\w$]+(?=\.\w+$)/.exec(path) ?? [])),
  ]);
  return new Set(names.filter((name) => !kept.has(name)));
}
