// What proof found. These are plain JSON, because they travel from one CI job to another.

import * as z from "zod/mini";
import { OUTCOMES } from "../model/run.ts";
import { plural } from "../text.ts";

/** The most names of each sort that a result contains, besides those of the targets' own tests. */
export const MAX_NAMES = 200;
export const MAX_MUTANTS = 10;

const texts = z.array(z.string());

/** One run of a command on one version of the code. */
export const RunResult = z.object({
  outcome: z.enum(OUTCOMES),
  counts: z.nullable(z.object({ passed: z.int(), failed: z.int(), skipped: z.int() })),
  ms: z.number(),
  why: texts,
  /** Whether the output was a known test runner's. */
  showsTests: z.boolean(),
  /** Whether an assertion failed, in a test with a name or not. */
  asserts: z.boolean(),
  /** Whether the output names one of the language's own errors, such as a TypeError. */
  crashes: z.boolean(),
  /** Whether the output says that the system refused something, as confinement would. */
  wasDenied: z.boolean(),
  failed: z.array(z.object({ name: z.string(), cause: z.enum(["assertion", "missing", "crash"]) })),
  /** Of the passed and skipped tests, only the targets' own are listed. */
  passed: texts,
  skipped: texts,
  namesEveryPass: z.boolean(),
  /** The build failed. This is the build's result, and the command did not run. */
  inBuild: z.boolean(),
  /** A path that the failure names, and that the user's checkout has but the copy lacks. */
  missingPath: z.nullable(z.string()),
});
export type RunResult = z.infer<typeof RunResult>;

export const MutantResult = z.object({
  path: z.string(),
  line: z.int(),
  /** How many other lines were changed in the same run. */
  more: z.int(),
  /** The line as it is, and as it was changed. */
  from: z.string(),
  to: z.string(),
  /**
   * - `killed`: one of the target's own tests failed an assertion.
   * - `killed-by-older`: only a test that the target did not write did.
   * - `killed-by-unknown`: the command failed, but it is not known which test did, or why.
   * - `invalid`: it crashed, hung or did not load, which even an empty test would notice.
   */
  status: z.enum(["killed", "killed-by-older", "killed-by-unknown", "survived", "invalid"]),
});
export type MutantResult = z.infer<typeof MutantResult>;

/** A function, method or file's top-level code that has added or changed executable lines. */
export const FunctionResult = z.object({
  path: z.string(),
  line: z.int(),
  endLine: z.int(),
  name: z.string(),
  /**
   * - `tested`: a test fails an assertion when one of its changed lines is broken or put back.
   * - `unasserted`: tests run it, and none notices any mutant.
   * - `unreached`: no test runs it.
   */
  status: z.enum(["tested", "unasserted", "unreached", "not-checked"]),
  /** How many of its executable lines were added or changed. */
  changedLines: z.int(),
  /** For `tested`, the test that noticed, if the runner names it. */
  test: z.optional(z.string()),
  /**
   * For `unasserted`, the edits that no test noticed: each line as it is, and as it was changed.
   */
  survivors: z.optional(z.array(z.object({ line: z.int(), from: z.string(), to: z.string() }))),
  /** Changed lines that no test runs, in a function that tests do enter. */
  unreachedLines: z.optional(z.array(z.int())),
  /** For `not-checked`, why. */
  reason: z.optional(z.string()),
});
export type FunctionResult = z.infer<typeof FunctionResult>;

export const UNKNOWN_LANGUAGE = "sp cannot parse this file";

/** Which files were taken for the old code, when the tests passed on the usual choice. */
export const Readings = z.object({
  /** The source files that are always put back. */
  putBack: texts,
  /** Data files and test helpers that were also tried as the branch has them. */
  kept: texts,
  /** Prose and support files that were also tried as the base has them. */
  alsoPutBack: texts,
  /** The run that did not pass, if there was one. It replaces the command's run on the old code. */
  old: z.optional(RunResult),
});
export type Readings = z.infer<typeof Readings>;

/** Why tests that notice a change still do not guard it. */
export const Doubt = z.object({
  kind: z.enum([
    "only-helper-matters",
    "only-comments-changed",
    "no-assertion",
    "reads-source",
    "no-own-test",
    "no-committed-test",
    "not-in-suite",
  ]),
  /** The files that it is about. */
  files: texts,
});
export type Doubt = z.infer<typeof Doubt>;

/** What was found for one target, beyond its command's runs on the new and the old code. */
export const TargetResult = z.object({
  key: z.string(),
  functions: z.array(FunctionResult),
  mutants: z.array(MutantResult).check(z.maxLength(MAX_MUTANTS)),
  /** Why its mutants could not be run safely, or null. */
  mutantsSkipped: z.nullable(z.enum(["no-confinement", "tests-fail-confined"])),
  /** Its source differs from the old code only in comments, types, layout or inline tests. */
  isInert: z.boolean(),
  /** The command runs a build, an installed copy or a submodule, and not the swapped files. */
  runsOtherCode: z.boolean(),
  /** Each test that it adds or edits can skip itself, and the run may have skipped some. */
  mayBeSkipped: z.optional(z.boolean()),
  readings: z.optional(Readings),
  doubt: z.optional(Doubt),
});
export type TargetResult = z.infer<typeof TargetResult>;

/** The suite's run under the base's runner configuration. */
export const BaseConfigResult = z.object({
  /** The configuration files that were put back. */
  files: texts,
  run: RunResult,
  /** Tests that fail there, that the change did not edit, and that the suite now leaves out. */
  leftOut: texts,
  /** The same, but they now pass. */
  passing: texts,
  /** Test files that the suite no longer reads: it passes with a syntax error in them. */
  unread: texts,
});
export type BaseConfigResult = z.infer<typeof BaseConfigResult>;

/** What the base branch has to do with a command's failure. */
export const BaseResult = z.object({
  failsToo: z.boolean(),
  /** The tests that fail there in the same way, and that the change did not touch. */
  failing: texts,
  /** Whether nothing else fails. */
  explainsAll: z.boolean(),
  /** Changed files that say what is installed. With any, the base's run shows nothing. */
  installed: texts,
  /** How many tests passed there. */
  passed: z.nullable(z.int()),
});
export type BaseResult = z.infer<typeof BaseResult>;

/** The suite's run with the tests as the base has them. */
export const BaseTestsResult = z.object({
  files: texts,
  run: RunResult,
  /**
   * Set if those tests expect what the new code no longer does. It has the names that are known.
   */
  changed: z.optional(texts),
  /** The titles of tests that were deleted or skipped, while the code that they test stays. */
  removed: texts,
  /** How many fewer tests pass now, by the runner's counts. */
  fewer: z.int(),
  /** A file that now marks some tests as the only ones to run. */
  focusedIn: z.optional(z.string()),
});

/** All that was found with one command. The lists of several shards can simply be joined. */
export const CommandReport = z.object({
  command: z.string(),
  /** On the code as it is. Failures that are flaky, or that the base has too, are left out. */
  control: RunResult,
  /** On the old code. */
  old: z.optional(RunResult),
  targets: z.array(TargetResult),
  baseConfig: z.optional(BaseConfigResult),
  baseTests: z.optional(BaseTestsResult),
  /** For the suite, the titles of the tests that the changed files switch off. */
  skippedTitles: z.optional(texts),
  /** Set if it failed and then passed on the same code. It has the names that are known. */
  flaky: z.optional(texts),
  base: z.optional(BaseResult),
});
export type CommandReport = z.infer<typeof CommandReport>;

/** How an import fails when it leads into build output that is missing or out of date. */
export const IN_BUILD_OUTPUT = /(?<![\w-])(?:dist|build)[\\/]|Failed to resolve entry for package/;

export function hasPassed(run: RunResult): boolean {
  return run.outcome === "passed" && !run.inBuild;
}

export function ranTests(run: RunResult | undefined): boolean {
  return run?.showsTests === true && run.outcome !== "no-tests";
}

export function locationOf({ path, line, more }: Pick<MutantResult, "path" | "line" | "more">) {
  return `${path}:${line}${more > 0 ? ` and ${plural(more, "more line")}` : ""}`;
}
