// A test may need a platform or a service that the gate's machine lacks. If the author saw it pass,
// and it has not changed since, there is nothing for the author to fix.

import type { Finding } from "../../model/finding.ts";
import type { RunResult } from "../../proof/results.ts";
import { quotedList } from "../../text.ts";
import type { TaskCheck } from "../task-checks.ts";

/** These languages leave out another platform's tests when they compile, and report no skip. */
const COMPILES_TESTS_OUT = /\.(?:go|rs)$/;

export interface SkippedTests {
  /** "unnamed" is for more skips than the author had, which may or may not be the task's tests. */
  which: "all" | "some" | "unnamed";
  warning: Finding;
}

/** The task's tests that passed for its author, and did not run here. */
export function skippedHere(check: TaskCheck, control?: RunResult): SkippedTests | null {
  if (check.isOpen || !control || control.inBuild) return null;
  const { outcome, counts, passed, skipped, namesEveryPass } = control;
  if (outcome !== "passed" && outcome !== "no-tests") return null;
  const { tests, source, ownTests } = check.target;
  const { names, areUnchanged, areCertain } = ownTests;
  const skipsMore = check.skippedThen !== null && (counts?.skipped ?? 0) > check.skippedThen;
  const mayBeCompiledOut = [...tests, ...source].some(({ path }) => COMPILES_TESTS_OUT.test(path));
  // A command that finds no test at all is more likely wrong, and a test with no file uncommitted.
  const mayBeUndeclared = mayBeCompiledOut || (outcome === "passed" && tests.length > 0);
  const wasSeenPassing = areUnchanged && areCertain;
  const didNotRun = (name: string) =>
    skipped.includes(name)
      ? wasSeenPassing || skipsMore
      : namesEveryPass &&
        !passed.includes(name) &&
        wasSeenPassing &&
        (mayBeUndeclared || skipsMore);
  const missing = names.filter(didNotRun);
  const allPassed = names.length > 0 && names.every((name) => passed.includes(name));
  if (missing.length === 0 && (!skipsMore || allPassed)) return null;
  const what = quotedList(missing) || "some of its Verify's tests";
  const warning: Finding = {
    rule: "not-checked",
    level: "warn",
    message:
      `Task ${check.id} could not be checked here: ${what} passed for its author, and did not ` +
      "run here",
    fix:
      "Run the gate where these tests run, or give it the platform or service that they need. " +
      "Until then, their result is only declared",
    work: check.work,
    task: check.id,
    path: tests[0]?.path,
  };
  if (outcome === "no-tests") return { which: "all", warning };
  if (missing.length === 0) return { which: "unnamed", warning };
  return { which: missing.length === names.length ? "all" : "some", warning };
}
