import { type Redactor, redactorFor } from "../redaction/redactor.ts";
import { ownTestsOf, type ProofRequest } from "./request.ts";
import { hasPassed, MAX_NAMES, type RunResult } from "./results.ts";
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

/** A text that is no program in any language, in place of each of these files. */
export function withSyntaxErrors(paths: string[]): Variant["swap"] {
  const text = ") sp gate put this here, to see whether the file is read (\n";
  return new Map(paths.map((path) => [path, text]));
}

/** Runs each command at most once on each version of the code, and reads what its tests did. */
export class TestRunner {
  readonly pool: SandboxPool;
  readonly redactor: Redactor;
  private readonly request: ProofRequest;
  private readonly ownTests: ReadonlySet<string>;
  private readonly results = new Map<string, Promise<RunResult>>();
  private readonly controls = new Map<string, JobResult>();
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
    const key = this.pool.keyOf(variant) + job.command;
    const result = this.results.get(key) ?? this.runAndRead(variant, job);
    this.results.set(key, result);
    return result;
  }

  /**
   * Before a failure is blamed on the code, this rules out the way that the copy borrows folders.
   */
  async runControls(jobs: Job[]): Promise<RunResult[]> {
    const runAll = () => Promise.all(jobs.map((job) => this.run(UNCHANGED, job)));
    const controls = await runAll();
    const isSuspect = controls.some((control) => !hasPassed(control) && control.wasDenied);
    if (!isSuspect || !this.pool.stopBorrowing()) return controls;
    this.results.clear();
    return runAll();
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
    const watchFor = [ASSERTED, ...CRASHED, ...DENIED, ...(job.watchFor ?? [])];
    const result = await this.pool.run(variant, { ...job, watchFor });
    if (variant === UNCHANGED) this.controls.set(job.command, result);
    return this.read(result, job.command);
  }

  private read(result: JobResult, command: string): RunResult {
    const { ms, found, tail, inBuild, sandbox } = result;
    const isControl = this.controls.get(command) === result;
    const reading = this.varyingNames.resolve(command, isControl, (all) =>
      this.redactor.reading(result.reading, {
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
