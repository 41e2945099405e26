import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { SyntaxNode } from "@lezer/common";
import type { ChangedFunction } from "../../languages/functions.ts";
import {
  Ids,
  type Instrumentation,
  type InstrumentedFile,
  instrument,
  statementOf,
} from "../../languages/instrument.ts";
import type { Language } from "../../languages/language.ts";
import type { Mutant } from "../../languages/mutants.ts";
import { Lines } from "../../runner/lines.ts";
import { hasPassed, type RunResult } from "../results.ts";
import type { Job } from "../sandbox/pool.ts";
import type { TestRunner } from "../test-runner.ts";
import { type Hits, withProbes } from "./probes.ts";

/** A compiler reports only some of its errors at a time. */
const MAX_COMPILES = 4;
const MAX_ERRORS = 1000;
/** How compilers name a place: "a.go:12", "A.java:[12,5]", "a.ts(12,5)" and 'a.py", line 12'. */
const PLACE = /([^\s/\\"'(]+\.\w+)(?::\[?|\(|", line )(\d+)/g;

/** One run of a command on the instrumented code, with no mutant switched on. */
export interface Coverage {
  command: string;
  hits: Hits;
  ms: number;
  /** How many tests passed, if the runner says. */
  passed: number | undefined;
  /** The tests that fail on the instrumented code, such as one that reads the source. */
  unreliable: Set<string>;
  /** False if a test failed, since the runner may then have left others out. */
  isComplete: boolean;
}

/** The changed functions with their probes and mutants, as one version of the code. */
export class InstrumentedCode {
  readonly ids = new Ids();
  private readonly runner: TestRunner;
  private readonly byPath = new Map<string, [ChangedFunction, ...ChangedFunction[]]>();
  private readonly rules = new Map<Language, Instrumentation>();
  private readonly excluded = new Set<number>();
  private files = new Map<string, InstrumentedFile>();

  private constructor(runner: TestRunner) {
    this.runner = runner;
  }

  static async of(runner: TestRunner, functions: ChangedFunction[]): Promise<InstrumentedCode> {
    const code = new InstrumentedCode(runner);
    for (const fn of functions) {
      const { language, path } = fn.file;
      const rules = await language.loadInstrumentation?.();
      if (!rules) continue;
      code.rules.set(language, rules);
      code.byPath.get(path)?.push(fn) ?? code.byPath.set(path, [fn]);
    }
    for (const [name, text] of [...code.rules.values()].flatMap(({ files = {} }) =>
      Object.entries(files),
    )) {
      writeFileSync(join(runner.pool.sharedFolder, name), text);
    }
    code.build();
    return code;
  }

  /** The probe at a function's start, if it has one. */
  probeOf(fn: ChangedFunction): number | undefined {
    return this.ifIncluded(fn, this.ids.ofFunction(fn));
  }

  /** The last probe that a test passes on its way to a node. */
  probeBefore(fn: ChangedFunction, node: SyntaxNode): number | undefined {
    const rules = this.rules.get(fn.file.language);
    const statement = rules && statementOf(fn, node, rules);
    const own = statement && this.ifIncluded(fn, this.ids.ofStatement(fn.file, statement));
    return own ?? this.probeOf(fn);
  }

  /** The number that switches a mutant on, if it can be switched. */
  switchOf(fn: ChangedFunction, mutant: Mutant): number | undefined {
    return this.ifIncluded(fn, this.ids.ofMutant(mutant));
  }

  failedToCompile(mutant: Mutant): boolean {
    return this.excluded.has(this.ids.ofMutant(mutant));
  }

  run(job: Job, assigned: ReadonlyMap<string, number>): Promise<{ run: RunResult; hits: Hits }> {
    const swap = new Map([...this.files].map(([path, { text }]) => [path, text]));
    const run = () => this.runner.runAndRead({ swap, isMutant: true }, job);
    return withProbes(this.runner.pool.sharedFolder, assigned, run);
  }

  /**
   * Undefined if the command does not work on instrumented code. What does not compile is left out.
   */
  async measure(job: Job): Promise<Coverage | undefined> {
    for (let compiles = 0; compiles < MAX_COMPILES && this.files.size > 0; compiles++) {
      const blamed = new Set<number>();
      const lines = new Lines((line) => this.blame(line, blamed));
      const onOutput = (chunk: Buffer) => lines.write(chunk.toString());
      const { run, hits } = await this.run({ ...job, onOutput }, new Map());
      // A coverage threshold or a linter may fail the command after all of its tests have passed.
      const allPassed =
        hasPassed(run) ||
        (run.outcome === "unknown" && !run.inBuild && Boolean(run.counts?.passed));
      const didNotCompile = run.inBuild || run.outcome === "did-not-load" || hits.isEmpty;
      if (!allPassed && didNotCompile && this.exclude(blamed)) continue;
      if (!allPassed && (run.outcome !== "failed" || hits.isEmpty)) return undefined;
      const unreliable = new Set(run.failed.flatMap(({ name }) => hits.testsNamed(name)));
      const { ms, counts } = run;
      return {
        command: job.command,
        hits,
        ms,
        passed: counts?.passed,
        unreliable,
        isComplete: allPassed,
      };
    }
    return undefined;
  }

  private blame(line: string, blamed: Set<number>): void {
    for (const [, name, number] of blamed.size < MAX_ERRORS ? line.matchAll(PLACE) : []) {
      for (const [path, file] of this.files) {
        const id = basename(path) === name ? file.idAt(Number(number)) : undefined;
        if (id !== undefined) blamed.add(id);
      }
    }
  }

  /** Mutants are the likelier cause, and a compiler also warns about the functions around them. */
  private exclude(blamed: Set<number>): boolean {
    const functions = new Set(
      [...this.byPath.values()].flat().map((fn) => this.ids.ofFunction(fn)),
    );
    const mutants = [...blamed].filter((id) => !functions.has(id));
    for (const id of mutants.length > 0 ? mutants : blamed) this.excluded.add(id);
    this.build();
    return blamed.size > 0;
  }

  private build(): void {
    const { ids, excluded } = this;
    const options = { ids, excluded, folder: this.runner.pool.sharedFolder };
    const files = [...this.byPath].map(([path, functions]): [string, InstrumentedFile] => {
      const rules = this.rules.get(functions[0].file.language) as Instrumentation;
      return [path, instrument(functions, rules, options)];
    });
    this.files = new Map(files.filter(([, { included }]) => included.size > 0));
  }

  private ifIncluded({ file }: ChangedFunction, id: number): number | undefined {
    return this.files.get(file.path)?.included.has(id) ? id : undefined;
  }
}
