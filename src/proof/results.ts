import * as z from "zod/mini";
import { OUTCOMES } from "../model/run.ts";

/** The most names of each sort that a result holds, beside those of the tasks' own tests. */
export const MAX_NAMES = 200;
export const MAX_MUTANTS = 10;

const texts = z.array(z.string());

/** One run of a command on one content. */
export const Seen = z.object({
  outcome: z.enum(OUTCOMES),
  counts: z.nullable(z.object({ passed: z.int(), failed: z.int(), skipped: z.int() })),
  ms: z.number(),
  why: texts,
  /** Whether the output was a known test runner's. */
  showsTests: z.boolean(),
  /** Whether an assertion failed, in a test with a name or not. */
  asserts: z.boolean(),
  /** Whether the output names an error of the language's own, such as a TypeError. */
  crashes: z.boolean(),
  failed: z.array(z.object({ name: z.string(), cause: z.enum(["assertion", "missing", "crash"]) })),
  /** Only of the tasks' own tests. */
  passed: texts,
  skipped: texts,
  namesEveryPass: z.boolean(),
  /** `gate.build` failed, so this is what was seen of it, and the command did not run. */
  inBuild: z.boolean(),
  /** A path that the failure names, and that the copy lacks though the user's checkout has it. */
  lacks: z.nullable(z.string()),
});
export type Seen = z.infer<typeof Seen>;

export const TriedMutant = z.object({
  path: z.string(),
  line: z.int(),
  /** How many other lines were changed with it. */
  more: z.int(),
  /** The line as it is, and as it was changed. */
  from: z.string(),
  to: z.string(),
  /**
   * `caught`: one of the task's tests failed an assertion. `caught-by-older`: only a test that it did not write did.
   * `noticed`: the command failed, but whose test it was, or why, cannot be told. `void`: it crashed, hung or did not load.
   */
  fate: z.enum(["caught", "caught-by-older", "noticed", "survived", "void"]),
});
export type TriedMutant = z.infer<typeof TriedMutant>;

/** What was run for one task, beyond its Verify on the new and the old code. */
export const TrialResult = z.object({
  work: z.string(),
  id: z.int(),
  mutants: z.array(TriedMutant).check(z.maxLength(MAX_MUTANTS)),
  /** Its source differs from the base's only in comments, types, layout or inline tests. */
  isInert: z.boolean(),
  /** The Verify runs a build, an installed copy or a submodule, and not the files that were swapped. */
  runsOtherCode: z.boolean(),
});
export type TrialResult = z.infer<typeof TrialResult>;

/** The suite under the base's runner configuration. */
export const UnderBaseConfig = z.object({
  /** The files of configuration that were put back. */
  files: texts,
  seen: Seen,
  /** Failed tests that the change did not edit: those that the suite now leaves out, and those that now pass. */
  leftOut: texts,
  passing: texts,
  /** Test files that the suite no longer reads: it passes with garbage in them. */
  unread: texts,
});
export type UnderBaseConfig = z.infer<typeof UnderBaseConfig>;

/** All that was seen of one command. Plain JSON, as it travels between jobs; the lists of shards simply join. */
export const CommandResult = z.object({
  command: z.string(),
  control: Seen,
  /** With the source as the base has it. */
  old: z.optional(Seen),
  trials: z.array(TrialResult),
  baseConfig: z.optional(UnderBaseConfig),
  /** With the tests as the base has them. */
  baseTests: z.optional(z.object({ files: texts, seen: Seen })),
});
export type CommandResult = z.infer<typeof CommandResult>;
