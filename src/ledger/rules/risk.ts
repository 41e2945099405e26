import { matcher } from "../../fs/glob.ts";
import type { Rules } from "../../model/events.ts";
import type { Risk } from "../../model/plan.ts";
import type { Close, Task, Work } from "../work.ts";
import { closesOf } from "./claims.ts";

const RANK: Record<Risk, number> = { low: 0, normal: 1, high: 2 };

export function isLower(risk: Risk, than: Risk): boolean {
  return RANK[risk] < RANK[than];
}

export interface Assessment {
  risk: Risk;
  /** Why it is higher than the plan's, or null if it is not. */
  because: string | null;
}

/**
 * Returns a function that gives a task's effective risk: the highest of the plan's, that of
 * `riskPaths` for its files, and high if it changes a file that a high-risk task claimed earlier.
 * `more` are the files that the task is about to claim.
 */
export function riskAssessor(
  works: Work[],
  rules: Rules,
): (task: Task, more?: string[]) => Assessment {
  const minimums = Object.entries(rules.riskPaths).map(([glob, risk]) => ({
    glob,
    risk,
    isMatch: matcher([glob]),
  }));
  /** For each high-risk file, the counter of the first `done` event that made it so. */
  const highSince = new Map<string, number>();
  const markHigh = ({ n, claims }: Close) => {
    for (const [path] of claims) highSince.set(path, Math.min(n, highSince.get(path) ?? n));
  };
  for (const work of works) work.withdrawn.forEach(markHigh);
  const assessed = new Map<Task, Assessment>();
  const assess = (task: Task, paths: string[] = [], at = Number.POSITIVE_INFINITY): Assessment => {
    let found = assessed.get(task) ?? { risk: task.risk, because: null };
    const raise = (risk: Risk, because: string) => {
      if (isLower(found.risk, risk)) found = { risk, because };
    };
    for (const path of paths) {
      if ((highSince.get(path) ?? at) < at) raise("high", `a high-risk task claimed ${path}`);
      for (const { glob, risk, isMatch } of minimums)
        if (isMatch(path)) raise(risk, `${path} is under riskPaths ${glob}`);
    }
    return found;
  };
  const canRise =
    minimums.length > 0 ||
    highSince.size > 0 ||
    works.some((work) => work.tasks.some((task) => task.risk === "high"));
  for (const { task, close } of canRise ? closesOf(works) : []) {
    const found = assess(
      task,
      close.claims.map(([path]) => path),
      close.n,
    );
    assessed.set(task, found);
    if (found.risk === "high") markHigh(close);
  }
  return assess;
}
