import { belongsToAnother } from "./old-code.ts";
import { ownTestsOf, type Target } from "./request.ts";
import type { MutantResult, RunResult } from "./results.ts";

/** Who wrote a test, as far as the changed files show. */
export type Author = "target" | "unknown" | "other";

export interface MutantContext {
  /** The command's run on the old code. */
  old: RunResult;
  /** Whether the mutant's line may be another target's. */
  isShared: boolean;
  authorOf: (test: string) => Author;
}

/** What a run of the target's command on a mutant shows. */
export function statusOf(
  target: Target,
  run: RunResult,
  { old, isShared, authorOf }: MutantContext,
): MutantResult["status"] {
  const own = ownTestsOf(target);
  if (run.inBuild || run.outcome === "timed-out") return "invalid";
  if (run.outcome === "passed") return "survived";
  if (run.failed.length === 0) {
    if (run.asserts) return own.sharesCommand ? "killed-by-unknown" : "killed";
    const isUnexplained =
      run.outcome === "failed" || (run.outcome === "unknown" && !run.showsTests);
    return isUnexplained && !run.crashes ? "killed-by-unknown" : "invalid";
  }
  const failed = run.failed.filter(({ name }) => !belongsToAnother(own, name));
  if (failed.length === 0 && own.mayBeReplaced && run.asserts) return "killed-by-unknown";
  if (failed.length === 0) return isShared ? "invalid" : "survived";
  const killers = failed.filter(({ cause }) => cause === "assertion").map(({ name }) => name);
  if (killers.length === 0) return "invalid";
  // A test that fails on the old code is new, though with a shared command it may be another's.
  const isNew = (name: string) =>
    !own.sharesCommand && old.failed.some((test) => test.name === name);
  if (killers.some((name) => own.names.includes(name) || isNew(name))) return "killed";
  const authors = killers.map(authorOf);
  if (authors.includes("target")) return "killed";
  const bySuccessor = own.mayBeReplaced && failed.length < run.failed.length;
  return authors.includes("unknown") || bySuccessor ? "killed-by-unknown" : "killed-by-older";
}
