import { basename } from "node:path";
import { listTracked } from "../git/checkout.ts";
import { languageOf } from "../languages/index.ts";
import { Lines } from "../runner/lines.ts";
import { runBaseTests } from "./base-tests.ts";
import type { ProofRequest } from "./request.ts";
import {
  type BaseConfigResult,
  type CommandReport,
  MAX_NAMES,
  type RunResult,
  ranTests,
} from "./results.ts";
import { baseRunnerConfig } from "./runner-config.ts";
import type { Swap } from "./sandbox/file-swap.ts";
import { type TestRunner, withSyntaxErrors } from "./test-runner.ts";
import type { Versions } from "./versions.ts";
import { testsTouchedBy } from "./written.ts";

/** The most test files that are checked, one by one, for having been left out. */
const MAX_SUSPECTS = 5;
const MAX_ERROR_LINES = 500;
const ERROR_LINE = /not ok|FAIL|ERROR|Error|✖|-->|\.go:\d/;
/** Tests in languages that sp cannot parse. */
const OTHER_CODE = /\.(?:sh|bats|rb|kt)$/;

interface Audit extends NonNullable<ProofRequest["suite"]> {
  runner: TestRunner;
  versions: Versions;
  control: RunResult;
}

/** Runs the suite as the base would: under its runner configuration, and with its tests. */
export async function auditSuite(
  audit: Audit,
): Promise<Pick<CommandReport, "baseConfig" | "baseTests" | "skippedTitles">> {
  const { runner, versions, command, control } = audit;
  const config = await baseRunnerConfig(versions);
  const found = config.size > 0 ? { baseConfig: await runUnderBaseConfig(audit, config) } : {};
  if (control.outcome !== "passed") return found;
  return { ...found, ...(await runBaseTests(runner, versions, command, control)) };
}

async function runUnderBaseConfig(audit: Audit, swap: Swap): Promise<BaseConfigResult> {
  const { runner, command, control } = audit;
  const errors: string[] = [];
  const lines = new Lines((line) => {
    if (errors.length < MAX_ERROR_LINES && ERROR_LINE.test(line)) errors.push(line);
  });
  const label = "The suite, under the base's configuration";
  const onOutput = (chunk: Buffer) => lines.write(chunk.toString());
  const run = await runner.run({ swap }, { command, label, onOutput });
  const failing = await uneditedFailures(audit.versions, run);
  const passedNow = new Set(failing.length > 0 ? runner.passedInControl(command) : []);
  // Another runner has other names for the same tests, so the counts may show that all of them ran.
  const allRan =
    control.counts && run.counts && control.counts.passed >= run.counts.passed + run.counts.failed;
  const passing = failing.filter((name) => passedNow.has(name) || allRan);
  const leftOut = failing.filter((name) => !passing.includes(name));
  const isSettled = leftOut.length > 0 || control.outcome !== "passed";
  const unread = isSettled ? [] : await findUnreadTests(audit, swap, run, errors.join("\n"));
  const files = [...swap.keys()].slice(0, MAX_NAMES);
  return { files, run, leftOut, passing, unread: unread.slice(0, MAX_NAMES) };
}

/** The failed tests to which the change added no line. */
async function uneditedFailures(versions: Versions, run: RunResult): Promise<string[]> {
  if (run.inBuild || run.failed.length === 0) return [];
  const isEdited = await testsTouchedBy(versions);
  return run.failed.map(({ name }) => name).filter((name) => !isEdited(name));
}

/**
 * Where the output names no failed test, a syntax error shows which files the suite still reads.
 */
async function findUnreadTests(
  { runner, versions, kindOf, command, control }: Audit,
  baseConfig: Swap,
  run: RunResult,
  errors: string,
): Promise<string[]> {
  if (ranTests(control) && run.outcome === "passed") return [];
  const code = listTracked(runner.pool.first.repo).filter(
    (path) => (languageOf(path) || OTHER_CODE.test(path)) && !baseConfig.has(path),
  );
  const tests = code.filter((path) => kindOf(path) === "test");
  const label = "The suite, checking that it loads its test files";
  const passesWith = async (swap: Swap) =>
    (await runner.run({ swap }, { command, label })).outcome === "passed";
  if (!ranTests(control)) {
    const all = tests.length > 0 ? tests : code.filter((path) => kindOf(path) === "source");
    const broken = withSyntaxErrors(all);
    const wereRead = async () =>
      ranTests(run) || !(await passesWith(new Map([...broken, ...baseConfig])));
    if (all.length > 0 && (await passesWith(broken)) && (await wereRead())) return all;
  }
  if (run.inBuild || run.outcome === "passed" || run.outcome === "not-runnable") return [];
  const configText = (side: "before" | "after") =>
    [...baseConfig.keys()]
      .map((path) => versions.text(versions.get(path)?.[side] ?? null))
      .join("\n");
  const [before, after] = [configText("before"), configText("after")];
  const isSuspect = (name: string) =>
    errors.includes(name) || before.includes(name) !== after.includes(name);
  const suspects = tests.filter((path) => !versions.get(path) && isSuspect(basename(path)));
  const unread = [];
  for (const path of suspects.slice(0, MAX_SUSPECTS)) {
    if (await passesWith(withSyntaxErrors([path]))) unread.push(path);
  }
  return unread;
}
