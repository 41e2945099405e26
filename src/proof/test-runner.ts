import type { RawReading } from "../model/run.ts";
import { type Redactor, redactorFor } from "../redaction/redactor.ts";
import { isWorthRepeating, repeat, withoutFailures } from "./excused-failures.ts";
import { ownTestsOf, type ProofRequest } from "./request.ts";
import { type BaseResult, type CommandReport, MAX_NAMES, type RunResult } from "./results.ts";
import type { Job, JobResult, SandboxPool } from "./sandbox/pool.ts";
import { UNCHANGED, type Variant } from "./sandbox/sandbox.ts";
import { VaryingNames } from "./varying-names.ts";

/** What a script that uses no test runner prints when an assertion fails, and when it crashes. */
const ASSERTED = "AssertionError";
const CRASHED = ["Type", "Reference", "Range", "Attribute", "Index", "Key", "ZeroDivision"].map(
  (kind) => `${kind}Error`,
);
/** How programs report what a read-only mount, an overlay or a namespace does not allow. */
const DENIED = [
  ...["EROFS", "ead-only file system", "ReadOnlyFilesystem", "EPERM", "peration not permitted"],
  ...["EXDEV", "ross-device link", "EOVERFLOW", "too large for defined data type", "sudo: "],
  ...["ECONNREFUSED", "onnection refused", "mount: ", "unshare: ", "bwrap: "],
];

/** What every run's output is searched for. */
export const WATCHED = [ASSERTED, ...CRASHED, ...DENIED];

/** A text that is no program in any language, in place of each of these files. */
export function withSyntaxErrors(paths: string[]): Variant["swap"] {
  const text = ") sp gate put this here, to see whether the file is read (\n";
  return new Map(paths.map((path) => [path, text]));
}

type ControlResult = Pick<CommandReport, "control" | "base">;
type BaseComparer = (failure: { command: string; reading: RawReading }) => Promise<BaseResult>;

/** Runs each command at most once on each version of the code, and reads what its tests did. */
export class TestRunner {
  readonly pool: SandboxPool;
  readonly redactor: Redactor;
  private readonly request: ProofRequest;
  private readonly ownTests: ReadonlySet<string>;
  private readonly results = new Map<string, Promise<RunResult>>();
  private readonly controls = new Map<string, JobResult>();
  private readonly unconfirmed = new Map<string, JobResult>();
  private readonly flaky = new Map<string, string[]>();
  /** The failures that are flaky, or that the base has too. */
  private readonly excused = new Set<string>();
  private readonly varyingNames: VaryingNames;

  constructor(pool: SandboxPool, request: ProofRequest, root: string) {
    this.pool = pool;
    this.request = request;
    this.redactor = redactorFor(root);
    this.ownTests = new Set(
      request.targets
        .map(ownTestsOf)
        .flatMap(({ names, ofAllTargets }, index) =>
          index === 0 ? [...names, ...ofAllTargets] : names,
        ),
    );
    this.varyingNames = new VaryingNames(request.targets, this.ownTests);
  }

  run(variant: Variant, job: Job): Promise<RunResult> {
    const key = this.keyOf(variant, job);
    const result = this.results.get(key) ?? this.runAndRead(variant, job);
    this.results.set(key, result);
    return result;
  }

  /** Before a failure is blamed on the code, this rules out its other causes. */
  async runControls(jobs: Job[], onBase: BaseComparer): Promise<ControlResult[]> {
    const runOrReuse = (job: Job) => {
      const known = this.request.knownControls?.get(job.command);
      if (known) return { ...known, inBuild: false, sandbox: this.pool.first };
      return this.start(UNCHANGED, job);
    };
    const runAll = () => Promise.all(jobs.map(runOrReuse));
    let runs = await runAll();
    // One cause is the way in which a copy borrows folders.
    const isSuspect = ({ reading, inBuild, found }: JobResult) =>
      (inBuild || reading.outcome !== "passed") && found.some((text) => DENIED.includes(text));
    if (runs.some(isSuspect) && this.pool.stopBorrowing()) runs = await runAll();
    const controls: ControlResult[] = [];
    for (const [index, job] of jobs.entries()) {
      let last = await this.repeatFailed(UNCHANGED, job, runs[index] as JobResult);
      const failure = {
        command: job.command,
        reading: withoutFailures(last.reading, this.excused),
      };
      const base =
        !last.inBuild && isWorthRepeating(failure.reading) ? await onBase(failure) : undefined;
      // A target's own test fails on the base because the target is missing there.
      if (base?.failing.some((name) => this.ownTests.has(name)))
        Object.assign(base, { failing: [], explainsAll: false, failsToo: false });
      for (const name of base?.failing ?? []) this.excused.add(name);
      if (base?.explainsAll && base.failing.length === 0)
        last = { ...last, reading: { ...last.reading, outcome: "passed" } };
      this.controls.set(job.command, last);
      const control = this.read(last, job.command);
      this.results.set(this.keyOf(UNCHANGED, job), Promise.resolve(control));
      controls.push({ control, base: base && { ...base, failing: this.redacted(base.failing) } });
    }
    return controls;
  }

  /**
   * Runs a command that failed once more. A test that now passes counts for nothing from here on.
   */
  async confirm(variant: Variant, job: Job): Promise<RunResult> {
    const key = this.keyOf(variant, job);
    const first = this.unconfirmed.get(key);
    if (first && this.unconfirmed.delete(key)) {
      const confirmed = this.repeatFailed(variant, job, first);
      this.results.set(
        key,
        confirmed.then((last) => this.read(last, job.command)),
      );
    }
    return this.run(variant, job);
  }

  /** Undefined unless the command failed and then passed. */
  flakyIn(command: string): string[] | undefined {
    const names = this.flaky.get(command);
    return names && this.redacted(names);
  }

  private async repeatFailed(variant: Variant, job: Job, first: JobResult): Promise<JobResult> {
    if (first.inBuild || !isWorthRepeating(withoutFailures(first.reading, this.excused)))
      return first;
    const again = { ...job, label: `${job.label}, once more` };
    const { last, flaky } = await repeat(first, () => this.start(variant, again));
    if (flaky) this.flaky.set(job.command, [...(this.flaky.get(job.command) ?? []), ...flaky]);
    for (const name of flaky ?? []) this.excused.add(name);
    return last;
  }

  private redacted(names: string[]): string[] {
    return names.slice(0, MAX_NAMES).map((name) => this.redactor.output(name));
  }

  private keyOf(variant: Variant, { command }: Job): string {
    return this.pool.keyOf(variant) + command;
  }

  /** A command's control run, unredacted, if it was run here. */
  controlOf(command: string): JobResult | undefined {
    return this.controls.get(command);
  }

  /** Every test that a command passed in its control run. Redacting thousands of names is slow. */
  passedInControl(command: string): string[] {
    const raw = this.controls.get(command)?.reading;
    return raw ? this.redactor.reading(raw, { recorded: this.ownTests }).passed : [];
  }

  /** Runs the command even if it has run on this version before. */
  async runAndRead(variant: Variant, job: Job): Promise<RunResult> {
    const result = await this.start(variant, job);
    if (variant === UNCHANGED) this.controls.set(job.command, result);
    else if (!variant.isMutant) this.unconfirmed.set(this.keyOf(variant, job), result);
    return this.read(result, job.command);
  }

  private start(variant: Variant, job: Job): Promise<JobResult> {
    const watchFor = [...WATCHED, ...(job.watchFor ?? [])];
    return this.pool.run(variant, { ...job, watchFor });
  }

  private read(result: JobResult, command: string): RunResult {
    const { ms, found, tail, inBuild, sandbox } = result;
    const isControl = this.controls.get(command) === result;
    const reading = this.varyingNames.resolve(command, isControl, (all) =>
      this.redactor.reading(withoutFailures(result.reading, this.excused), {
        recorded: this.ownTests,
        onlyMatching: all ? undefined : [],
      }),
    );
    const { outcome, counts, why, failed, namesEveryPass } = reading;
    const targets = this.request.targets.filter((target) => target.command === command);
    const own = new Set(inBuild ? [] : targets.flatMap((target) => ownTestsOf(target).names));
    // If the list has to be cut, other targets' tests are the first to go.
    const others = failed
      .filter(({ name }) => !own.has(name))
      .sort((a, b) => Number(this.ownTests.has(a.name)) - Number(this.ownTests.has(b.name)));
    const showsTests = reading.runners.length > 0;
    const missingPath = outcome === "passed" ? undefined : sandbox.findMissingPath?.(tail);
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
      crashes: found.some((text) => CRASHED.includes(text)),
      wasDenied: found.some((text) => DENIED.includes(text)),
      failed: [...failed.filter(({ name }) => own.has(name)), ...others.slice(0, MAX_NAMES)],
      passed: reading.passed.filter((name) => own.has(name)),
      skipped: reading.skipped.filter((name) => own.has(name)),
      namesEveryPass,
      inBuild,
      missingPath: missingPath === undefined ? null : this.redactor.prose(missingPath),
    };
  }
}
