import { createHash } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Facts } from "../../gate/facts.ts";
import type { RunPlan } from "../../gate/plan.ts";
import type { CommandResult, RunOptions } from "../../model/run.ts";
import { type Redactor, redactorFor } from "../../redaction/redactor.ts";
import { Interrupted } from "../../runner/interrupted.ts";
import { runCommand } from "../../runner/run.ts";
import type { Execution } from "../prove.ts";
import { MAX_NAMES, type Seen } from "../results.ts";
import { openCopy } from "./copy.ts";
import { Stage, type Swap } from "./file-swap.ts";
import { openInPlace } from "./in-place.ts";
import type { Place } from "./sandbox.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** What a script that uses no test runner prints when an assertion fails, and when it crashes. */
const ASSERTED = "AssertionError";
const CRASHED = ["Type", "Reference", "Range", "Attribute", "Index", "Key", "ZeroDivision"].map(
  (kind) => `${kind}Error`,
);

export type Subject = Pick<Facts, "root" | "repo" | "config" | "checkout">;

/** A content to run commands on: the checkout, but for these differences. */
export interface Content {
  swap: Swap;
  /** Git-ignored files to take away. */
  hidden?: string[];
  env?: NodeJS.ProcessEnv;
}

export interface Job
  extends Pick<RunOptions, "command" | "timeoutSeconds" | "memoryLimitMb" | "onOutput"> {
  /** Which task and which step, for the line of progress. */
  label: string;
}

export const AS_IT_IS: Content = { swap: new Map() };

/** A text that no language takes for a program, in place of each of these files. */
export function garbageIn(paths: string[]): Swap {
  return new Map(
    paths.map((path) => [path, ") sp gate put this here, to see whether the file is read (\n"]),
  );
}

/** Runs commands on contents, each pair once. */
export class Lab {
  readonly place: Place;
  readonly stage: Stage;
  readonly redactor: Redactor;
  /** Every test that the suite passed on the checkout as it is, where it names them. */
  suitePassed: string[] = [];
  private readonly gate: Subject["config"]["gate"];
  private readonly plan: RunPlan;
  private readonly execution: Execution;
  private readonly seen = new Map<string, Seen>();
  private shown: { key: string; brokenBuild: Seen | undefined } | undefined;
  private signal: NodeJS.Signals | undefined;

  private constructor(subject: Subject, plan: RunPlan, execution: Execution, scratch: string) {
    const { inPlace, env, uncommitted = false } = execution;
    this.place = inPlace
      ? openInPlace(subject, env, scratch)
      : openCopy(subject, env, scratch, uncommitted);
    this.stage = new Stage(this.place, scratch, inPlace);
    this.redactor = redactorFor(subject.root);
    this.gate = subject.config.gate;
    this.plan = plan;
    this.execution = execution;
  }

  /** Calls `use` with a lab. However that ends, the copy is gone or the checkout is as it was. */
  static async with<Result>(
    subject: Subject,
    plan: RunPlan,
    execution: Execution,
    use: (lab: Lab) => Promise<Result>,
  ): Promise<Result> {
    let lab: Lab | undefined;
    // With no listener, a signal between two commands would end the process with files still swapped.
    const note = (signal: NodeJS.Signals) => lab && Object.assign(lab, { signal });
    for (const signal of SIGNALS) process.on(signal, note);
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "sp-gate-")));
    try {
      lab = new Lab(subject, plan, execution, scratch);
      return await use(lab);
    } finally {
      lab?.stage.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
      for (const signal of SIGNALS) process.off(signal, note);
    }
  }

  async run(content: Content, job: Job): Promise<Seen> {
    return (await this.runAll(content, [job]))[0] as Seen;
  }

  /** Runs the jobs in one tree, `gate.jobs` at a time. */
  async runAll(content: Content, jobs: Job[]): Promise<Seen[]> {
    const key = keyOf(content);
    const waiting = jobs.filter(({ command }) => !this.seen.has(key + command));
    const brokenBuild = waiting.length > 0 ? await this.show(key, content) : undefined;
    const work = async () => {
      for (let job = waiting.shift(); job; job = waiting.shift()) {
        this.seen.set(key + job.command, brokenBuild ?? (await this.observe(content, job)));
      }
    };
    // Every command must have ended before the files go back.
    const lanes = Array.from({ length: Math.min(this.gate.jobs, waiting.length) }, work);
    await Promise.allSettled(lanes.map((lane) => lane.catch(() => waiting.splice(0))));
    await Promise.all(lanes);
    return jobs.map(({ command }) => this.seen.get(key + command) as Seen);
  }

  /** Returns what was seen of `gate.build`, if it failed. */
  private async show(key: string, content: Content): Promise<Seen | undefined> {
    if (this.shown?.key === key) return this.shown.brokenBuild;
    if (this.shown || content !== AS_IT_IS) this.stage.show(content.swap, content.hidden ?? []);
    const { build } = this.gate;
    const ran =
      build === null ? undefined : await this.start(content, { command: build, label: "build" });
    this.shown = {
      key,
      brokenBuild: ran && ran.exit !== 0 ? { ...this.reduce(ran, []), inBuild: true } : undefined,
    };
    return this.shown.brokenBuild;
  }

  private async observe(content: Content, job: Job): Promise<Seen> {
    const ran = await this.start(content, job);
    if (content === AS_IT_IS && job.command === this.plan.suites[0])
      this.suitePassed = this.read(ran).passed;
    const own = this.plan.trials
      .filter(({ command }) => command === job.command)
      .flatMap((trial) => trial.own);
    return this.reduce(ran, own);
  }

  private async start(
    content: Content,
    { label, onOutput, timeoutSeconds = Infinity, ...job }: Job,
  ): Promise<CommandResult> {
    // A signal that came while files were being swapped is delivered only once the event loop has polled.
    for (const _ of [1, 2]) await new Promise(setImmediate);
    if (this.signal) throw new Interrupted(this.signal);
    this.execution.onProgress(`${label}: ${job.command}`);
    return runCommand({
      ...job,
      cwd: this.place.root,
      env: { ...this.place.env, ...content.env },
      timeoutSeconds: Math.min(timeoutSeconds, this.gate.timeoutSeconds),
      watchFor: [ASSERTED, ...CRASHED],
      onOutput: (chunk) => {
        this.execution.onOutput?.(chunk);
        onOutput?.(chunk);
      },
    });
  }

  private read({ reading }: CommandResult) {
    const { trials } = this.plan;
    const recorded = [...trials.flatMap((trial) => trial.own), ...(trials[0]?.owned.keys() ?? [])];
    return this.redactor.reading(reading, { recorded });
  }

  private reduce(result: CommandResult, ownTests: string[]): Seen {
    const { ms, found, tail } = result;
    const reading = this.read(result);
    const { outcome, counts, why, failed, namesEveryPass } = reading;
    const own = new Set(ownTests);
    const owned = this.plan.trials[0]?.owned;
    const first = (tests: typeof failed) => tests.slice(0, MAX_NAMES);
    const others = failed.filter(({ name }) => !own.has(name));
    const showsTests = reading.runners.length > 0;
    const lacks = outcome === "passed" ? undefined : this.place.lacks(tail);
    const isUnnamed =
      outcome === "failed" ? failed.length === 0 : outcome === "unknown" && !showsTests;
    return {
      outcome,
      counts,
      ms,
      why,
      showsTests,
      asserts: isUnnamed
        ? found.includes(ASSERTED)
        : failed.some(({ cause }) => cause === "assertion"),
      crashes: found.some((text) => text !== ASSERTED),
      failed: [
        ...failed.filter(({ name }) => own.has(name)),
        ...first([
          ...others.filter(({ name }) => !owned?.has(name)),
          ...others.filter(({ name }) => owned?.has(name)),
        ]),
      ],
      passed: reading.passed.filter((name) => own.has(name)),
      skipped: reading.skipped.filter((name) => own.has(name)),
      namesEveryPass,
      inBuild: false,
      lacks: lacks === undefined ? null : this.redactor.output(lacks, this.place.root),
    };
  }
}

function keyOf({ swap, hidden = [], env = {} }: Content): string {
  return createHash("sha256")
    .update(JSON.stringify([[...swap], hidden, env]))
    .digest("hex");
}
