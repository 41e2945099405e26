// A file's kind is a guess from its path. Before tests are blamed for passing on the old code, the
// other guesses about which files make up "the old code" are tried.

import { looksLikeData, looksLikeTestHelper } from "../languages/file-kinds.ts";
import { readOldCode } from "./old-code.ts";
import { ownTestsOf, type ProjectSettings, type Target } from "./request.ts";
import { hasPassed, MAX_NAMES, type RunResult, type TargetResult } from "./results.ts";
import type { Swap } from "./sandbox/file-swap.ts";
import type { TestRunner } from "./test-runner.ts";
import type { Versions } from "./versions.ts";

const SP_FILES = /(^|\/)\.superpowers\//;
/**
 * Like a helper, a runner's settings are part of the tests, so putting them back proves nothing.
 */
const RUNNER_SETTINGS = /(^|\/)\.?(vitest|jest|playwright|cypress|karma|ava|mocha|pytest)[^/]*$/;

const without = (swap: Swap, paths: string[]): Swap =>
  new Map([...swap].filter(([path]) => !paths.includes(path)));

/** The old code may be slower, since that is what some changes are for, but not without end. */
function jobFor(command: string, control: RunResult, label: string) {
  return { command, label, timeoutSeconds: 60 + control.ms / 50 };
}

/** Runs commands on the old code. */
export class OldCodeRunner {
  /** The usual reading: the source is put back, except for what looks like a test helper. */
  readonly usual: Swap;
  private readonly runner: TestRunner;
  private readonly versions: Versions;
  private readonly allSource: Swap;
  private readonly helpers: string[];
  private readonly data: string[];

  constructor(runner: TestRunner, versions: Versions, allSource: Swap, project: ProjectSettings) {
    const guessed = [...allSource.keys()].filter((path) => !project.isDeclaredSource(path));
    const helpers = guessed.filter(looksLikeTestHelper);
    this.runner = runner;
    this.versions = versions;
    this.allSource = allSource;
    // A change to nothing but helpers is about those helpers.
    this.helpers = helpers.length < allSource.size ? helpers : [];
    this.usual = without(allSource, this.helpers);
    this.data = guessed.filter((path) => this.usual.has(path) && looksLikeData(path));
  }

  run(swap: Swap, command: string, control: RunResult, label: string): Promise<RunResult> {
    return this.runner.run({ swap }, jobFor(command, control, label));
  }

  /** The usual run, without what failed only the first time. */
  confirm(command: string, control: RunResult, label: string): Promise<RunResult> {
    return this.runner.confirm({ swap: this.usual }, jobFor(command, control, label));
  }

  /** Runs nothing unless the target's tests passed on the usual reading. */
  async tryOtherReadings(
    target: Target,
    control: RunResult,
    old: RunResult,
  ): Promise<Pick<TargetResult, "readings" | "doubt">> {
    const showsOn = (run: RunResult) => readOldCode(target, control, run).shows;
    const passes = (run: RunResult) => hasPassed(run) || showsOn(run) === "pass";
    const own = target.source.map(({ path }) => path);
    // A target that may be fixing an earlier one is not blocked for a pass, but is warned about.
    const isBlamed = showsOn(old) === "pass" || (hasPassed(old) && target.source.some(isReworked));
    if (!isBlamed) return {};
    if (!ownTestsOf(target).failedFirst && (await this.versions.areInert(own))) return {};

    const { usual, helpers, allSource } = this;
    const run = (swap: Swap, how: string) =>
      this.run(swap, target.command, control, `${target.label}, on the old code, ${how}`);
    const found = (kept: string[], alsoPutBack: string[], decisive?: RunResult) => ({
      readings: {
        putBack: [...usual.keys()].slice(0, MAX_NAMES),
        kept: kept.slice(0, MAX_NAMES),
        alsoPutBack: alsoPutBack.slice(0, MAX_NAMES),
        old: decisive,
      },
    });
    const ownHelpers = own.filter((path) => helpers.includes(path));
    const withOldHelpers = () => run(allSource, "with its test helpers put back too");
    if (own.length === ownHelpers.length) {
      const result = await withOldHelpers();
      if (!passes(result)) return found([], ownHelpers, result);
    }

    const hasCode = own.some((path) => usual.has(path) && !this.data.includes(path));
    const data = hasCode ? this.data : [];
    const code = without(usual, data);
    if (data.length > 0) {
      const result = await run(code, "with the branch's data files");
      if (!passes(result)) return found(data, [], result);
    }

    // Prose is tried alone first, because an old manifest may keep the tests from running at all.
    const others: Swap = new Map();
    for (const kind of ["ignored", "support"] as const) {
      const files = this.changesOf(kind);
      if (files.length === 0) continue;
      for (const { path, before } of files) others.set(path, before);
      const how = `with its ${kind === "ignored" ? "prose" : "support files"} put back too`;
      const result = await run(new Map([...code, ...others]), how);
      if (showsOn(result) === "failure") return found(data, [...others.keys()], result);
    }

    if (ownHelpers.length > 0) {
      const result = await withOldHelpers();
      const doubt = { kind: "only-helper-matters", files: ownHelpers.slice(0, MAX_NAMES) } as const;
      if (!passes(result)) return { ...found([], ownHelpers, result), doubt };
    }
    return found([...helpers, ...data], [...others.keys()]);
  }

  private changesOf(wanted: "ignored" | "support") {
    const isExcluded = (path: string) =>
      SP_FILES.test(path) || RUNNER_SETTINGS.test(path) || looksLikeTestHelper(path);
    return this.versions.changes.filter(({ kind, path }) => kind === wanted && !isExcluded(path));
  }
}

/** Whether an earlier target changed the file too. */
const isReworked = ({ found }: Target["source"][number]): boolean => found !== null;
