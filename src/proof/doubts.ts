// A command can fail on the old code without any test that will go on guarding the change. Each
// check here runs a command only when it already has a reason for suspicion.

import { basename } from "node:path";
import { isInTrackedFile } from "../git/checkout.ts";
import { isCode } from "../languages/file-kinds.ts";
import { languageOf } from "../languages/index.ts";
import { parse } from "../languages/parse.ts";
import { isComment, textOf } from "../languages/tree.ts";
import { belongsToAnother, readOldCode } from "./old-code.ts";
import type { OldCodeRunner } from "./readings.ts";
import { ownTestsOf, type ProjectSettings, type Target, type TargetFile } from "./request.ts";
import {
  type Doubt,
  type FunctionResult,
  hasPassed,
  MAX_NAMES,
  type RunResult,
  UNKNOWN_LANGUAGE,
} from "./results.ts";
import { committedTests, isLeftOutOfSuites } from "./suite-membership.ts";
import { type TestRunner, withSyntaxErrors } from "./test-runner.ts";
import type { Versions } from "./versions.ts";
import { editedTests, mentions, readWritten, titleOf, type Written } from "./written.ts";

export interface DoubtContext {
  runner: TestRunner;
  oldCode: OldCodeRunner;
  versions: Versions;
  project: ProjectSettings;
  target: Target;
  control: RunResult;
  old: RunResult;
  /** Whether `old` is the run in which only the source was put back. */
  isUsual: boolean;
  functions: FunctionResult[];
}

/** With what is known about the tests on which the proof rests. */
export interface ProvingTests extends DoubtContext {
  written: Written;
  names: string[];
}

/** Why a proof that would otherwise count is weak. */
export async function findDoubt(context: DoubtContext): Promise<Doubt | undefined> {
  const { versions, project, target, control, old } = context;
  const { shows } = readOldCode(target, control, old);
  if (shows === "pass") return undefined;
  const doubt = (kind: Doubt["kind"], files: string[]) => ({
    kind,
    files: files.slice(0, MAX_NAMES),
  });
  const source = target.source.map(({ path }) => path);
  const failsOnOldSource = shows === "failure" && context.isUsual;
  if (failsOnOldSource && (await changeOnlyComments(versions, source))) {
    return doubt("only-comments-changed", source);
  }
  const read = failsOnOldSource ? sourceReadByEachTest(context) : [];
  if (read.length > 0) return doubt("reads-source", read);
  const hasNoMutant =
    shows === "nothing" && context.functions.every(({ reason }) => reason === UNKNOWN_LANGUAGE);
  if (hasNoMutant && (await assertsNothing(context)))
    return doubt(
      "no-assertion",
      target.tests.map(({ path }) => path),
    );
  const isSuite = project.suites.includes(target.command);
  if (isSuite && target.tests.length > 0) return undefined;

  const written = await readWritten(versions, [...target.tests, ...target.source]);
  const tests = { ...context, written, names: provingNames(context, written) };
  if (failsOnOldSource && (await ridesOnOthers(tests))) return doubt("no-own-test", source);
  if (isSuite) return undefined;
  if (await usesNoCommittedTest(tests)) return doubt("no-committed-test", []);
  if (!(await isLeftOutOfSuites(tests))) return undefined;
  return doubt(
    "not-in-suite",
    target.tests.map(({ path }) => path),
  );
}

const READS_FILE =
  /\b(?:readFile\w*|ReadFile|read_text|read_to_string|include_str!|open|readString)\(/;

/** The changed code files that the target's tests read as text, if all of them do. */
function sourceReadByEachTest({ versions, target }: DoubtContext): string[] {
  const code = target.source.map(({ path }) => path).filter((path) => languageOf(path));
  const read = editedTests(versions, target.tests).map(({ lines }) =>
    code.filter((path) =>
      lines.some((line) => READS_FILE.test(line) && mentions(line, basename(path))),
    ),
  );
  return read.every(({ length }) => length > 0) ? [...new Set(read.flat())] : [];
}

/** Words of any assertion library, and of most helpers that wrap one. */
const ASSERTS =
  /\b(?:assert|expect|should|verify|check|must|ensure|raises|fail|require[.(]|refute|XCT)/i;
/** The methods of a test's `t`, as in Go, AVA and tape. */
const REPORTS = /\bt\.(?!Log|Run)\w+\(/i;

/** Only the text can show this where there are no mutants, as for data or another language. */
async function assertsNothing({ versions, target }: DoubtContext): Promise<boolean> {
  const bodies = editedTests(versions, target.tests).map(({ lines, title }) =>
    lines.join("\n").replace(title, ""),
  );
  const unparsed = target.tests.filter(({ path }) => isCode(path) && !languageOf(path));
  // There the tests cannot be told apart, and a new row may rely on an older assertion.
  const isNew = ({ path }: TargetFile) => !versions.get(path)?.before;
  if (unparsed.some((file) => !isNew(file))) return false;
  if (unparsed.length > 0) bodies.push((await readWritten(versions, unparsed)).around);
  return bodies.length > 0 && !bodies.some((body) => ASSERTS.test(body) || REPORTS.test(body));
}

/** Rust's doc comments are left in, since macros turn them into help texts and tests. */
async function changeOnlyComments(versions: Versions, paths: string[]): Promise<boolean> {
  if (paths.length === 0 || !(await versions.areInert(paths))) return false;
  for (const path of paths) {
    const { before = null, after = null } = versions.get(path) ?? {};
    const [old, now] = await Promise.all(
      [before, after].map((version) => withoutComments(path, versions.text(version))),
    );
    if (old !== now) return false;
  }
  return true;
}

async function withoutComments(path: string, text: string): Promise<string> {
  const file = await parse(path, text);
  let [code, at] = ["", 0];
  file?.top.cursor().iterate(({ node }) => {
    if (!isComment(node) || /^\/\/[/!]/.test(textOf(file, node))) return true;
    code += text.slice(at, node.from);
    at = node.to;
    return false;
  });
  return (code + text.slice(at)).replace(/\s+/g, "");
}

/** The tests that failed on the old code or, if they did not load there, that the target wrote. */
function provingNames({ runner, target, old }: DoubtContext, { added }: Written): string[] {
  const own = ownTestsOf(target);
  const failed = old.failed.map(({ name }) => name).filter((name) => !belongsToAnother(own, name));
  const known = [failed.filter((name) => own.names.includes(name)), own.names, failed];
  const passed = runner.controlOf(target.command)?.reading.unredacted.passed ?? [];
  return (
    known.find((names) => names.length > 0) ??
    passed.slice(0, MAX_NAMES).filter((name) => mentions(added, titleOf(name)))
  );
}

const wroteTests = ({ target, written }: ProvingTests): boolean =>
  target.tests.length > 0 || written.added.trim() !== "";

/** The old code lacks every target's change, so a test may have failed for another's. */
async function ridesOnOthers(tests: ProvingTests): Promise<boolean> {
  const { oldCode, target, control } = tests;
  if (wroteTests(tests) || ownTestsOf(target).names.length > 0) return false;
  const own = new Set(target.source.map(({ path }) => path));
  const swap = new Map([...oldCode.usual].filter(([path]) => own.has(path)));
  if (swap.size === 0 || swap.size === oldCode.usual.size) return false;
  const label = `${target.label}, with only its own source put back`;
  return hasPassed(await oldCode.run(swap, target.command, control, label));
}

async function usesNoCommittedTest(tests: ProvingTests): Promise<boolean> {
  const { runner, target, control, names } = tests;
  const { command, label } = target;
  const { repo } = runner.pool.first;
  const isCommitted = (name: string) => isInTrackedFile(repo, titleOf(name));
  if (control.showsTests && (wroteTests(tests) || names.length === 0)) return false;
  if (names.slice(0, 3).some(isCommitted)) return false;
  const files = committedTests(tests);
  if (files.some((path) => command.includes(path))) return false;
  // Inline tests cannot be broken without breaking the source.
  if (target.tests.length === 0 && wroteTests(tests)) return false;
  if (files.length === 0) return true;
  const job = { command, label: `${label}, checking that its Verify loads a committed test` };
  return hasPassed(await runner.run({ swap: withSyntaxErrors(files) }, job));
}
