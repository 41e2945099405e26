import { posix } from "node:path";
import type { Plan, Spec } from "../model/plan.ts";
import { type Located, readHeader } from "./header.ts";
import { readBlocks } from "./markdown/blocks.ts";
import { plainText } from "./markdown/inline.ts";
import { MAX_TASKS } from "./markdown/limits.ts";
import { findTitle, isTaskHeading, outline } from "./outline.ts";
import { Problems, quoted } from "./problems.ts";
import { readSpec } from "./spec.ts";
import { readTask } from "./task.ts";

/** Reads a file by its POSIX path from the root. Returns undefined if it does not exist. */
export type ReadFile = (pathFromRoot: string) => string | undefined;

export interface Checked {
  approved: boolean;
  errors: string[];
  warnings: string[];
}

/** `spec` is null exactly when there are errors. */
export function checkSpec(path: string, text: string): Checked & { spec: Spec | null } {
  const problems = new Problems(path);
  const blocks = readBlocks(text, problems);
  const read = blocks && readSpec(path, blocks, problems);
  const errors = problems.list("error");
  const spec = read && errors.length === 0 ? read.spec : null;
  return { spec, approved: read?.approved ?? false, errors, warnings: problems.list("warning") };
}

/**
 * Checks a plan, the spec that it links to, and that its tasks cover every requirement. `plan` is
 * null exactly when there are errors.
 */
export function checkPlan(
  path: string,
  text: string,
  read: ReadFile,
): Checked & { plan: Plan | null } {
  const problems = new Problems(path);
  const blocks = readBlocks(text, problems);
  const failed = () => ({
    plan: null,
    approved: false,
    errors: problems.list("error"),
    warnings: [],
  });
  if (!blocks) return failed();

  const heading = findTitle(blocks, isTaskHeading);
  const title = plainText(heading?.raw ?? "").replace(/^plan ?[:：] ?/i, "");
  if (!title)
    problems.error(heading?.line ?? 1, 'the plan has no title; start it with "# <title>"');
  const sections = outline(blocks, heading, problems);
  if (sections.tasks.length === 0)
    problems.error(1, 'the plan has no task; add a heading "## Task 1: <title>"');
  const tooMany = sections.tasks[MAX_TASKS];
  if (tooMany) {
    problems.error(tooMany.line, `the plan is over the limit of ${MAX_TASKS} tasks; split it`);
    return failed();
  }
  const header = readHeader(sections, problems);
  const approved = header.status?.value === "approved";

  const linked = header.spec && checkLinkedSpec(path, header.spec, read, problems);
  const spec = linked?.spec ?? null;
  const specLine = header.spec?.line ?? 1;
  if (approved && linked && !linked.approved) {
    problems.error(
      specLine,
      "the plan is approved and its spec is not; " +
        `once the user approves it, write "Status: approved" in ${linked.path}`,
    );
  }
  const requirements = spec && new Set(spec.requirements.map(({ id }) => id));
  const tasks = sections.tasks.map((section) => readTask(section, requirements, problems));
  const covered = new Set(tasks.flatMap((task) => task.covers));
  for (const { id, text: wording } of spec?.requirements ?? []) {
    if (!covered.has(id))
      problems.error(
        specLine,
        `no task covers ${id} ${quoted(wording)}; add it to a task's Covers`,
      );
  }

  const errors = [...problems.list("error"), ...(linked?.errors ?? [])];
  const warnings = [...problems.list("warning"), ...(linked?.warnings ?? [])];
  const plan =
    errors.length === 0 ? { path, title, testCommand: header.testCommand, spec, tasks } : null;
  return { plan, approved, errors, warnings };
}

function checkLinkedSpec(
  planPath: string,
  link: Located<string | null>,
  read: ReadFile,
  problems: Problems,
) {
  if (link.value === null) return undefined;
  const fromRoot = posix.join(".", link.value);
  const candidates = link.value.startsWith("/")
    ? [fromRoot]
    : [posix.join(posix.dirname(planPath), link.value), fromRoot];
  for (const path of new Set(candidates)) {
    const text = path === planPath ? undefined : read(path);
    if (text !== undefined) return { path, ...checkSpec(path, text) };
  }
  problems.error(
    link.line,
    `the spec ${quoted(link.value)} was not found in the plan's folder or in the root; ` +
      'fix the path, or write "Spec: none - <why>"',
  );
  return undefined;
}
