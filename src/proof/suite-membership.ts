// Once a change is merged, only the suite runs. A test that it leaves out guards nothing.

import { posix } from "node:path";
import { listTracked } from "../git/checkout.ts";
import { isCode } from "../languages/file-kinds.ts";
import type { ProvingTests } from "./doubts.ts";
import { hasPassed } from "./results.ts";
import { type TestRunner, withSyntaxErrors } from "./test-runner.ts";
import { isFile } from "./versions.ts";
import { mentions, titleOf } from "./written.ts";

/** Words in the paths of tests that a suite often leaves out. */
const SIDE_TESTS =
  /(?<![a-z])(manual|e2e|integration|acceptance|smoke|slow|live|scratch|te?mp|bench\w*)(?![a-z])/i;
/** Flags that bring in tests which a plain run leaves out. */
const OPT_IN_FLAG = /(?<=\s)(?:--?tags|--(?:all-)?features|--config|--project|-P)/g;
/** The part of a file's name by which a runner finds it. */
const NAMING = /^(?:test[-_]?|Test)|(?:[-_.](?:test|spec)|Tests?|IT)?\.\w+$/g;

/** Whether no suite runs the tests on which a target's proof rests. */
export async function isLeftOutOfSuites(tests: ProvingTests): Promise<boolean> {
  const { suites } = tests.project;
  const verdicts = suites.map((suite) => judgeByOutput(tests, suite));
  if (suites.length === 0 || verdicts.includes("runs")) return false;
  const files = tests.target.tests
    .map(({ path }) => path)
    .filter((path) => isCode(path) && isFile(tests.versions.get(path)?.after ?? null));
  for (const [index, command] of suites.entries()) {
    if (verdicts[index] === "left-out") continue;
    if (files.length === 0) return false;
    if (verdicts[index] === "unknown" && !looksLeftOut(tests, files, command)) return false;
    const label = `The suite, checking that it loads the tests of ${tests.target.label}`;
    const run = await tests.runner.run({ swap: withSyntaxErrors(files) }, { command, label });
    if (!hasPassed(run)) return false;
  }
  return true;
}

/** What the control runs of the suite and of the target's command show, at no cost. */
function judgeByOutput(
  { runner, target, names, written }: ProvingTests,
  command: string,
): "runs" | "left-out" | "suspect" | "unknown" {
  const [suite, verify] = [runner.controlOf(command), runner.controlOf(target.command)];
  if (!suite || !verify) return "unknown";
  // A suite that does not pass is a finding of its own.
  if (suite.inBuild || suite.reading.outcome !== "passed") return "runs";
  const { namesEveryPass, runners, counts, unredacted } = suite.reading;
  // The two commands may start in different folders, and so give more or less of a test's path.
  const isSame = (a: string, b: string) => a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
  const sample = names.slice(0, 20);
  if (sample.some((name) => unredacted.passed.some((other) => isSame(name, other)))) return "runs";
  const hasSameRunner = verify.reading.runners.every((one) => runners.includes(one));
  if (namesEveryPass && names.length > 0) {
    const titles = new Set(unredacted.passed.map(titleOf));
    // A title that is built at run time may differ between the two runs.
    const isAbsent = (title: string) => !titles.has(title) && mentions(written.around, title);
    return hasSameRunner && names.map(titleOf).every(isAbsent) ? "left-out" : "suspect";
  }
  if (target.tests.some(({ path }) => suite.found.includes(path))) return "runs";
  const ranFewer = counts !== null && counts.passed < (verify.reading.counts?.passed ?? 0);
  return ranFewer || (runners.length > 0 && !hasSameRunner) ? "suspect" : "unknown";
}

const testFilesByProof = new WeakMap<TestRunner, string[]>();

/** The committed test files. They are listed once, because every target asks for them. */
export function committedTests({ runner, project }: ProvingTests): string[] {
  const files =
    testFilesByProof.get(runner) ??
    listTracked(runner.pool.first.repo).filter((path) => project.kindOf(path) === "test");
  testFilesByProof.set(runner, files);
  return files;
}

/** A file that is placed and named like the base branch's tests is taken to run with them. */
function looksLeftOut(tests: ProvingTests, files: string[], suite: string): boolean {
  const { versions, target } = tests;
  if (target.command.match(OPT_IN_FLAG)?.some((flag) => !suite.includes(flag))) return true;
  const older = committedTests(tests).filter((path) => versions.get(path)?.before !== null);
  const styleOf = (path: string) => {
    const [top, below] = path.split("/");
    // Go and Rust find tests in every package.
    const folder = below === undefined || /\.(?:go|rs)$/.test(path) ? "" : top;
    return `${folder} ${posix.basename(path).match(NAMING)}`;
  };
  const styles = new Set(older.map(styleOf));
  const isUnusual = (path: string) => styles.size > 0 && !styles.has(styleOf(path));
  return files.every((path) => SIDE_TESTS.test(path) || isUnusual(path));
}
