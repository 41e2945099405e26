import * as z from "zod/mini";
import { MAX_GLOB } from "./limits.ts";
import { Plan, Risk } from "./plan.ts";
import { RoborevRecord } from "./roborev.ts";
import { OUTCOMES } from "./run.ts";

// Ledger format 1. Every later release must be able to read these shapes.

const text = z.nullable(z.string());
const texts = z.array(z.string());
const reason = z.string().check(z.regex(/\S/));
const content = z.array(z.tuple([z.string().check(z.regex(/^(?!\.\.\/)/)), z.string()]));
const glob = z.string().check(z.maxLength(MAX_GLOB));
const globs = z.array(glob);
const task = z.int();

/** The part of the config that is frozen when work starts. */
export const Rules = z.object({
  tdd: z.boolean(),
  maxReviewRounds: z.int(),
  docsDir: z.string(),
  riskPaths: z.record(glob, Risk),
  paths: z.object({
    tests: globs,
    support: globs,
    ignore: globs,
    source: z.optional(globs),
    only: z.optional(globs),
  }),
});
export type Rules = z.infer<typeof Rules>;

export const ReviewFinding = z.object({
  severity: z.enum(["blocker", "major", "minor"]),
  issue: reason,
  file: z.optional(z.string()),
  line: z.optional(z.int().check(z.gte(1))),
  fix: z.optional(z.string()),
});
export type ReviewFinding = z.infer<typeof ReviewFinding>;

const terms = {
  plan: Plan,
  rules: Rules,
  /** SHA-256 hashes of the plan's and the spec's text. They are shown, and never compared. */
  sha: text,
  specSha: text,
};
const result = {
  cmd: z.string(),
  exit: z.nullable(z.int()),
  ms: z.number(),
  outcome: z.enum(OUTCOMES),
  counts: z.nullable(z.object({ passed: z.int(), failed: z.int(), skipped: z.int() })),
  why: texts,
};

const event = <Type extends string, Shape extends z.core.$ZodLooseShape>(
  type: Type,
  shape: Shape,
) =>
  z.object({
    v: z.literal(1),
    id: z.string(),
    /** A logical clock: higher than that of every event that the writer could see. */
    n: z.int(),
    ts: z.string(),
    type: z.literal(type),
    ...shape,
  });

export const Event = z.discriminatedUnion("type", [
  /** `reason` says why the plan asks for less than its last approved version. */
  event("start", {
    ...terms,
    base: text,
    branch: z.string(),
    commit: text,
    reason: z.optional(reason),
  }),
  /** `saw` lists the ids of the syncs that the writer could see. */
  event("sync", { ...terms, reason: z.nullable(reason), saw: texts }),
  event("begin", { task }),
  event("run", {
    task,
    ...result,
    expect: z.enum(["fail", "pass"]),
    match: text,
    /** The task's `--match` texts, from this run or earlier ones, that the output contained. */
    found: texts,
    failed: texts,
    /** Only the tests that failed in an earlier run of the task, or that a `--match` names. */
    passed: texts,
    namesEveryPass: z.boolean(),
    /** Makes `cmd` the Verify command of a task that had only the default. */
    setsVerify: z.optional(z.boolean()),
    /** The changed files that no closed task had claimed with this content. */
    seen: content,
  }),
  event("prove", {
    task,
    proof: z.enum(["proven", "weak", "failed", "exempt", "not-checked"]),
    seen: content,
  }),
  event("review", {
    task,
    verdict: z.enum(["approve", "changes"]),
    by: z.enum(["self", "agent", "user"]),
    findings: z.array(ReviewFinding),
    note: text,
    notChecked: texts,
    seen: content,
  }),
  event("rule", {
    task,
    kind: z.enum(["accept", "defer", "accept-mutants"]),
    by: z.enum(["self", "user"]),
    reason,
    seen: content,
  }),
  event("refused", { task, gaps: texts }),
  /** `layouts` has the `layoutHash` of claimed code, which a formatter leaves as it is. */
  event("done", {
    task,
    claims: content,
    layouts: z.optional(content),
    /** For each claimed file, short hashes of the lines that the task wrote. */
    lines: z.optional(content),
    /** Why the task is done although it changed no code. */
    reason: z.optional(reason),
  }),
  event("reopen", { task, reason: text }),
  /** `baseFailing` is set if the suite failed only in these tests, which fail on the base too. */
  event("finish", {
    ...result,
    planCommand: text,
    baseFailing: z.optional(texts),
    /** The open tasks that `--partial` left for a later pull request. */
    remaining: z.optional(z.array(task)),
  }),
  event("abandon", { reason }),
  event("roborev", { record: RoborevRecord }),
]);
export type Event = z.infer<typeof Event>;
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

/** An event before the store gives it an id, a counter and a time. */
export type Draft = {
  [Type in Event["type"]]: Omit<EventOf<Type>, "v" | "id" | "n" | "ts">;
}[Event["type"]];
