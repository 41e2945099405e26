// The one way in for a plan of any format.

import { posix } from "node:path";
import type { Plan, PlanFormat } from "../model/plan.ts";
import { unarchivedPath } from "../model/plan-queries.ts";
import { listOf, plural } from "../text.ts";
import { type Checked, checkPlan } from "./check.ts";
import { formatOf, TASKS_FILE } from "./formats/detect.ts";
import {
  type Document,
  type ForeignTask,
  type PlanFiles,
  parseDocument,
  type Reader,
  titleBlock,
  wordsOf,
} from "./formats/format.ts";
import { readKiro } from "./formats/kiro.ts";
import { readOpenSpec } from "./formats/openspec.ts";
import { readSpecKit } from "./formats/spec-kit.ts";
import { readSuperpowers } from "./formats/superpowers.ts";
import { plannedTask } from "./formats/task.ts";
import { MAX_TASKS } from "./markdown/limits.ts";
import { quoted } from "./problems.ts";

export type { PlanFiles };

export interface PlanReading extends Checked {
  /** Null exactly when there are errors. */
  plan: Plan | null;
  /** The tasks that have a ticked box, with the line of the first. */
  ticked: { task: number; line: number }[];
}

const FORMATS: Record<PlanFormat, { read: Reader; example: string }> = {
  superpowers: { read: readSuperpowers, example: 'a heading such as "### Task 1: <title>"' },
  "spec-kit": { read: readSpecKit, example: '"- [ ] T001 <text>" under "## Phase 1: <title>"' },
  kiro: { read: readKiro, example: 'a line such as "- [ ] 1. <title>"' },
  openspec: { read: readOpenSpec, example: '"- [ ] 1.1 <text>" under "## 1. <title>"' },
};
const COMPANION = /^(?:spec|plan|requirements|bugfix|design|proposal)\.md$/;
const TITLE_PREFIX = /^(?:implementation )?(?:tasks|plan|task list)\b[\s:：–—-]*(?:for )?/i;

/** The file that has the tasks, for a user who named its folder, or another file in that folder. */
export function planFileOf(named: string, files: PlanFiles): string {
  const text = files.read(named);
  if (text === undefined) {
    const inside = [TASKS_FILE, "plan.md"].map((name) => posix.join(named, name));
    return inside.find((path) => files.read(path) !== undefined) ?? named;
  }
  const tasks = posix.join(posix.dirname(named), TASKS_FILE);
  const isCompanion = COMPANION.test(posix.basename(named)) && !/^#+ \W*task ?\d/im.test(text);
  return isCompanion && files.read(tasks) !== undefined ? tasks : named;
}

/** Reads the plan at `path`. Undefined if it is neither there nor in OpenSpec's archive. */
export function readPlan(path: string, files: PlanFiles): PlanReading | undefined {
  const here = followArchive(path, files);
  const text = here.read(path);
  if (text === undefined) return undefined;
  const format = formatOf(path, text, here);
  if (!format) return { ...checkPlan(path, text, here.read), ticked: [] };
  const { tasks, ...reading } = readForeign(format, path, text, here);
  return reading;
}

/** Another tool's plan has no status, so `approved` is left to the user. */
export function readForeign(
  format: PlanFormat,
  path: string,
  text: string,
  files: PlanFiles,
): PlanReading & { tasks: ForeignTask[] } {
  const document = parseDocument(path, text);
  const documents = [document];
  const beside = (name: string) => posix.join(posix.dirname(path), name);
  const { tasks, spec } = FORMATS[format].read(document, {
    list: (name) => files.list(beside(name)),
    open(name) {
      const content = files.read(beside(name));
      if (content === undefined) return undefined;
      documents.push(parseDocument(beside(name), content));
      return documents.at(-1);
    },
  });
  checkTasks(document, tasks, FORMATS[format].example);
  if (spec?.requirements.length === 0 && format !== "openspec")
    documents[1]?.problems.warn(1, "no requirement was found in this file, so none is traced");
  if (!spec && format !== "superpowers")
    document.problems.warn(1, "no spec was found beside this file, so no requirement is traced");
  const repeated = spec?.requirements.flatMap(({ id }) => /^(.*) \(2\)$/.exec(id)?.[1] ?? []) ?? [];
  if (repeated.length > 0 && format !== "openspec")
    documents[1]?.problems.warn(1, `${listOf(repeated)} is defined twice; tasks link to the first`);
  const errors = documents.flatMap(({ problems }) => problems.list("error"));
  const warnings = documents.flatMap(({ problems }) => problems.list("warning"));
  const planned = tasks.map((task, index) => plannedTask(task, index + 1));
  const plan = { path, title: titleOf(document), testCommand: null, spec, tasks: planned, format };
  const ticked = tasks.flatMap(({ opening, blocks }, index) => {
    const first = [opening, ...blocks].find(({ box }) => box?.isTicked);
    return first ? { task: index + 1, line: first.line } : [];
  });
  return {
    plan: errors.length > 0 ? null : plan,
    approved: false,
    errors,
    warnings,
    ticked,
    tasks,
  };
}

function checkTasks({ blocks, problems }: Document, tasks: ForeignTask[], example: string): void {
  const tooMany = tasks[MAX_TASKS];
  if (tooMany)
    problems.error(
      tooMany.opening.line,
      `the plan is over the limit of ${MAX_TASKS} tasks; split it`,
    );
  if (tasks.length === 0) {
    const line = blocks.find(({ box }) => box)?.line ?? 1;
    if (blocks.length > 0 || problems.list("error").length === 0)
      problems.error(line, `the plan has no task; each needs ${example}`);
    return;
  }
  const inTasks = new Set(tasks.flatMap((task) => [task.opening, ...task.blocks]));
  const outside = new Map<string, number[]>();
  let heading = "";
  for (const block of blocks) {
    if (block.kind === "heading" && block.depth <= 2) heading = wordsOf(block);
    if (block.box && !inTasks.has(block) && !outside.get(heading)?.push(block.line))
      outside.set(heading, [block.line]);
  }
  for (const [under, lines] of outside) {
    const what = `${plural(lines.length, "checkbox item")} under ${quoted(under)}`;
    problems.warn(lines[0] as number, `no task includes ${what}, so sp does not track them`);
  }
}

/** Many plans are titled only "Implementation Plan", and then their folder or file names them. */
function titleOf({ path, blocks }: Document): string {
  const heading = titleBlock(blocks);
  const title = (heading ? wordsOf(heading) : "")
    .replace(TITLE_PREFIX, "")
    .replace(/[\s:–—-]+implementation plan$/i, "");
  const { dir, base, name } = posix.parse(unarchivedPath(path));
  return title || (base === TASKS_FILE && posix.basename(dir)) || name;
}

/**
 * OpenSpec moves a finished change to its archive. Its files are then read as if they had stayed.
 */
function followArchive(path: string, files: PlanFiles): PlanFiles {
  const folder = posix.dirname(path);
  if (posix.basename(posix.dirname(folder)) !== "changes" || files.read(path) !== undefined)
    return files;
  const archive = posix.join(folder, "../archive");
  const moved = files
    .list(archive)
    .map((name) => `${archive}/${name}`)
    .findLast((candidate) => unarchivedPath(`${candidate}/`) === `${folder}/`);
  if (!moved) return files;
  const now = (old: string) =>
    old.startsWith(`${folder}/`) ? moved + old.slice(folder.length) : old;
  return { read: (old) => files.read(now(old)), list: (old) => files.list(now(old)) };
}
