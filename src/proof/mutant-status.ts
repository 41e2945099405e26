import type { Trial } from "../gate/plan.ts";
import { isAnothers } from "./old-code.ts";
import type { Seen, TriedMutant } from "./results.ts";

/** Who wrote a test, as far as the task's files show. `either`: this task, or another that shares the file. */
export type Author = "task" | "either" | "other";

export interface Circumstances {
  old: Seen;
  /** Whether the mutant's line may be another task's. */
  isShared: boolean;
  authorOf: (test: string) => Author;
}

/** What a run of the task's Verify on a mutant shows. */
export function fateOf(
  trial: Trial,
  seen: Seen,
  { old, isShared, authorOf }: Circumstances,
): TriedMutant["fate"] {
  if (seen.inBuild || seen.outcome === "timed-out") return "void";
  if (seen.outcome === "passed") return "survived";
  if (seen.failed.length === 0) {
    if (seen.asserts) return trial.sharesVerify ? "noticed" : "caught";
    const isUnread = seen.outcome === "failed" || (seen.outcome === "unknown" && !seen.showsTests);
    return isUnread && !seen.crashes ? "noticed" : "void";
  }
  const failed = seen.failed.filter(({ name }) => !isAnothers(trial, name));
  if (failed.length === 0 && trial.testsHandedOn && seen.asserts) return "noticed";
  if (failed.length === 0) return isShared ? "void" : "survived";
  const catchers = failed.filter(({ cause }) => cause === "assertion").map(({ name }) => name);
  if (catchers.length === 0) return "void";
  // A test that fails on the old code is new to this change, though with a shared Verify it may be another task's.
  const isNew = (name: string) =>
    !trial.sharesVerify && old.failed.some((test) => test.name === name);
  if (catchers.some((name) => trial.own.includes(name) || isNew(name))) return "caught";
  const authors = catchers.map(authorOf);
  if (authors.includes("task")) return "caught";
  return authors.includes("either") ? "noticed" : "caught-by-older";
}
