import { matcher } from "../../fs/glob.ts";
import { classifier } from "../../languages/file-kinds.ts";
import type { Rules } from "../../model/events.ts";
import type { Risk } from "../../model/plan.ts";
import type { Close, Task, Work } from "../work.ts";
import { closesOf, fileListMatcher } from "./claims.ts";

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
 * `riskPaths` for its files, high if it changes a file that a high-risk task claimed earlier, and
 * that of another task whose source file it writes in that task's place.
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
  const ownerOf = ownerFinder(works, rules);
  const assessed = new Map<Task, Assessment>();
  const assess = (task: Task, paths: string[] = [], at = Number.POSITIVE_INFINITY): Assessment => {
    let found = assessed.get(task) ?? { risk: task.risk, because: null };
    const raise = (risk: Risk, because: string) => {
      if (isLower(found.risk, risk)) found = { risk, because };
    };
    for (const path of paths) {
      if ((highSince.get(path) ?? at) < at) raise("high", `a high-risk task claimed ${path}`);
      const owner = ownerOf(task, path, at);
      if (owner) raise(owner.risk, `the plan gives ${path} to Task ${owner.id}`);
      for (const { glob, risk, isMatch } of minimums)
        if (isMatch(path)) raise(risk, `${path} is under riskPaths ${glob}`);
    }
    return found;
  };
  const canRise =
    minimums.length > 0 ||
    highSince.size > 0 ||
    works.some((work) => work.tasks.some((task) => task.risk !== "low"));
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

/**
 * Finds the riskiest other task that lists a source file and has not yet written it, unless `task`
 * lists the file too. `at` is the counter of the event that closes `task`.
 */
function ownerFinder(works: Work[], rules: Rules) {
  const owners = works
    .flatMap((work) => (work.abandoned ? [] : work.tasks))
    .filter(({ risk, files, shippedIn }) => risk !== "low" && files.length > 0 && !shippedIn)
    .sort((a, b) => RANK[b.risk] - RANK[a.risk]);
  const matchers = new Map<Task, (path: string) => boolean>();
  const lists = (task: Task, path: string) => {
    if (!matchers.has(task)) matchers.set(task, fileListMatcher(task.files));
    return matchers.get(task)?.(path);
  };
  let kindOf: ReturnType<typeof classifier> | undefined;
  return (task: Task, path: string, at: number): Task | undefined => {
    if (!isLower(task.risk, owners[0]?.risk ?? "low") || lists(task, path)) return undefined;
    kindOf ??= classifier(rules);
    if (kindOf(path) !== "source") return undefined;
    const hasWritten = ({ n, claims }: Close) =>
      n < at && claims.some(([claimed]) => claimed === path);
    return owners.find(
      (owner) => owner.plannedAt < at && lists(owner, path) && !owner.closes.some(hasWritten),
    );
  };
}
