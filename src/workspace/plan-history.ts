import { posix } from "node:path";
import { UserError } from "../errors.ts";
import { PROSE, workOfPath } from "../fs/layout.ts";
import type { FileChange } from "../git/changes.ts";
import type { Repo } from "../git/repo.ts";
import { grepAt } from "../git/trees.ts";
import { countSameTasks, type History } from "../ledger/rules/earlier-work.ts";
import type { Work } from "../ledger/work.ts";
import type { Plan } from "../model/plan.ts";
import { checkSpec } from "../plan/check.ts";
import { TASKS_FILE } from "../plan/formats/detect.ts";
import { type PlanReading, readPlan } from "../plan/read.ts";
import { filesInCommit } from "./documents.ts";

/** How many documents are tried as a plan's former file, and how many titles are looked for. */
const MAX_FORMER_FILES = 20;
const MAX_ORIGINALS = 3;

/** The versions of a plan that came before a branch. `works` are the others that mention it. */
export function historyOf(
  repo: Repo,
  { base, changes }: { base: string; changes: FileChange[] },
  plan: Plan,
  works: Work[],
): History & Pick<PlanReading, "ticked"> {
  const unmerged = new Set(
    changes.flatMap(({ path, before }) => (!before && workOfPath(path)) || []),
  );
  const files = filesInCommit(repo, base);
  const approved = (path: string) => {
    const reading = unlessUnreadable(() => readPlan(path, files));
    return reading?.plan && (reading.approved || reading.plan.format)
      ? { ...reading, plan: reading.plan }
      : undefined;
  };
  const renamedFrom = changes.find(({ path }) => path === plan.path)?.renamedFrom?.blob;
  const formerFile = () =>
    changes
      .filter(({ path, after }) => !after && PROSE.test(path))
      .slice(0, MAX_FORMER_FILES)
      .flatMap(({ path, before }) => {
        const old = approved(path);
        return old && (before?.blob === renamedFrom || old.plan.title === plan.title) ? old : [];
      })[0];
  const original = () =>
    neighboursOf(repo, base, plan)
      .flatMap((path) => approved(path) ?? [])
      .find((old) => countSameTasks(old.plan.tasks, plan) > plan.tasks.length / 2);
  const old = approved(plan.path as string) ?? formerFile() ?? original();
  if (old) return { works, unmerged, basePlan: old.plan, ticked: old.ticked };
  const specPath = plan.format ? undefined : plan.spec?.path;
  const spec = specPath
    ? unlessUnreadable(() => checkSpec(specPath, files.read(specPath) ?? ""))
    : undefined;
  return { works, unmerged, baseSpec: spec?.approved ? spec.spec : null, ticked: [] };
}

/** The files near a plan that it may have been copied from: those with most of its titles. */
function neighboursOf(repo: Repo, commit: string, { path, tasks }: Plan): string[] {
  const { dir, base } = posix.parse(path as string);
  const folder = base === TASKS_FILE ? posix.dirname(dir) : dir;
  const titles = tasks
    .slice(0, MAX_FORMER_FILES)
    .map(({ title }) => title.slice(0, 80).replace(/[^\p{L}\p{N} ]+/gu, ".*"));
  const counts = new Map<string, number>();
  for (const found of grepAt(repo, commit, titles.join("|"), folder))
    if (PROSE.test(found.path)) counts.set(found.path, (counts.get(found.path) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count > titles.length / 2)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_ORIGINALS)
    .map(([name]) => name);
}

/** A file that sp refuses to read was never an approved plan. */
function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
