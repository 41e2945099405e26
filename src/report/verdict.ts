import type { Verdict } from "../gate/judge.ts";
import { isLiftable } from "../gate/rules/pull.ts";
import { listOf, plural } from "../text.ts";
import { type FileUrl, OPEN_FUNCTIONS, renderNotChecked, renderUntested } from "./function-list.ts";
import { listsFunctions, summariseFunctions, withoutListedFunctions } from "./functions.ts";
import { fitsHeadline, leadingWarning, renderHeadline } from "./headline.ts";
import {
  blocks,
  clip,
  code,
  fence,
  folded,
  leftOut,
  list,
  prose,
  section,
  table,
} from "./markdown.ts";
import { renderReviewTable } from "./review-table.ts";
import { renderTaskTable } from "./task-table.ts";
import {
  describeResult,
  findingsAt,
  formatDuration,
  groupByFix,
  locationOf,
  oneOfEachRuleFirst,
  shortCommit,
  type VerdictFinding,
} from "./wording.ts";

export interface ReportOptions {
  /** The report's largest allowed size, in bytes. */
  limit: number;
  /** The project's folder in the repository, unless it is the top one. */
  project?: string;
  /** The workflow run that made the report. */
  runUrl?: string;
  fileUrl?: FileUrl;
  /** Whether a comment can override blocking findings here. */
  canOverride?: boolean;
  /** Whether the check only advises, and so passes whatever it finds. */
  isAdvice?: boolean;
}

/** How much of each part to show. It is reduced until the report fits. */
interface Budget {
  compact: boolean;
  notChecked: number;
  untested: number;
  rows: number;
  nonBlocking: number;
  blocking: number;
  detailLines: number;
}

// Past these numbers, the rest is collapsed.
const OPEN_ROWS = 15;
const OPEN_WARNINGS = 5;
const OPEN_BLOCKS = 10;
const OPEN_FUNCTION_FIXES = 3;

/**
 * The pull request's comment and the job's summary. If the report is too large, parts are left out,
 * and blocking findings go last.
 */
export function renderVerdict(verdict: Verdict, options: ReportOptions): string {
  const { tasks, runs, functions } = verdict;
  const findings = withoutListedFunctions(verdict.findings, functions);
  const { notChecked, untested } = summariseFunctions(functions);
  const [rows, all] = [
    Math.max(tasks.length, runs.length, verdict.roborev?.findings.length ?? 0),
    findings.length,
  ];
  let budget: Budget | null = {
    compact: false,
    notChecked: notChecked.length,
    untested: untested.length,
    rows,
    nonBlocking: all,
    blocking: all,
    detailLines: 12,
  };
  let report = "";
  for (; budget; budget = reduce(budget)) {
    report = render({ ...verdict, findings }, options, budget);
    if (Buffer.byteLength(report) <= options.limit) break;
  }
  return report;
}

/** The report for a gate that stopped before it had a verdict. */
export function renderFailure(message: string, options: ReportOptions): string {
  const heading = options.isAdvice
    ? "### ⚠️ This check only advises, and could not run"
    : "### ❌ Do not merge: the check could not run";
  const lines = [`**Why:** ${prose(clip(message, 2000))}`, "**Not checked:** everything."];
  return blocks(`${heading}\n${list(lines)}`, footer([], options));
}

function reduce(budget: Budget): Budget | null {
  const fewer = (count: number) => Math.floor(count * 0.7);
  if (!budget.compact) return { ...budget, compact: true };
  if (budget.notChecked > 0) return { ...budget, notChecked: fewer(budget.notChecked) };
  if (budget.untested > Math.max(OPEN_FUNCTIONS, budget.rows))
    return { ...budget, untested: Math.max(OPEN_FUNCTIONS, fewer(budget.untested)) };
  if (budget.rows > 0 && budget.rows >= budget.nonBlocking)
    return { ...budget, rows: fewer(budget.rows) };
  if (budget.nonBlocking > 0) return { ...budget, nonBlocking: fewer(budget.nonBlocking) };
  if (budget.untested > 0) return { ...budget, untested: fewer(budget.untested) };
  if (budget.detailLines > 0) return { ...budget, detailLines: Math.floor(budget.detailLines / 4) };
  return budget.blocking > 0 ? { ...budget, blocking: fewer(budget.blocking) } : null;
}

function render(verdict: Verdict, options: ReportOptions, budget: Budget): string {
  const { untested, notChecked } = summariseFunctions(verdict.functions);
  const aboutFunctions = functionWarnings(verdict);
  const warnings = findingsAt(verdict, "warn").filter((one) => !aboutFunctions.includes(one));
  const notes = findingsAt(verdict, "note");
  const warningList = findingList(warnings, budget.nonBlocking, budget);
  const isOpen = warnings.length <= OPEN_WARNINGS;
  const leading = leadingWarning(verdict);
  const isInHeadline = leading !== undefined && warnings.length === 1 && fitsHeadline(leading);
  const blocked = findingsAt(verdict, "block");
  const hasSameFix = ({ work, task }: VerdictFinding) =>
    blocked.some(
      (one) => one.rule === "mutants-survived" && one.work === work && one.task === task,
    );
  const mayOverride =
    options.canOverride && verdict.verdict === "blocked" && blocked.every(isLiftable);
  return blocks(
    renderHeadline(verdict),
    blockingSection(blocked, verdict, budget),
    section(
      "#### Untested functions",
      blocks(
        renderUntested(untested, budget.untested, options.fileUrl),
        ...aboutFunctions.filter((one) => !hasSameFix(one)).map(fixOf),
      ),
    ),
    isOpen &&
      (isInHeadline ? detailsSection(leading, budget) : section("#### Warnings", warningList)),
    verdict.rules === "all" && verdict.works.length > 0 && taskSection(verdict, budget),
    verdict.rules === "all" && stillToCome(verdict),
    renderReviewTable(verdict, budget.rows, budget.compact),
    !isOpen && folded(plural(warnings.length, "warning"), warningList),
    renderNotChecked(notChecked, budget.notChecked, options.fileUrl),
    folded(plural(notes.length, "note"), findingList(notes, budget.nonBlocking, budget)),
    folded("The commands that CI ran", commandTable(verdict, budget)),
    mayOverride &&
      folded(
        "To merge it anyway",
        blocks(
          "Anyone allowed by the `gate.override` setting can accept these problems, for this " +
            "commit only, by posting a new comment:",
          fence([`/sp override ${verdict.head} <why>`]),
        ),
      ),
    footer(
      [`${code(shortCommit(verdict.head))} against ${code(clip(verdict.base.name, 100))}`, LEGEND],
      options,
    ),
  );
}

/** If there are few warnings about untested functions, their fixes go under that list instead. */
function functionWarnings(verdict: Verdict): VerdictFinding[] {
  const warnings = findingsAt(verdict, "warn").filter(
    (finding) => !finding.overridden && listsFunctions(finding, verdict.functions),
  );
  return warnings.length <= OPEN_FUNCTION_FIXES ? warnings : [];
}

const LEGEND = [
  "**verified**: this check saw it happen",
  "**declared**: only the author's record says so",
  "**not checked**: this check could not tell",
].join(" · ");

function footer(parts: string[], { project, runUrl }: ReportOptions): string {
  const name = `sp gate${project ? ` on ${code(project)}` : ""}`;
  const link = runUrl ? [`[log and full report](${runUrl})`] : [];
  return `<sub>${[name, ...parts, ...link].join(" · ")}</sub>`;
}

function blockingSection(findings: VerdictFinding[], { mode }: Verdict, budget: Budget): string {
  const [first] = findings;
  if (first && findings.length === 1 && fitsHeadline(first)) return detailsSection(first, budget);
  const ordered = oneOfEachRuleFirst(findings);
  const [open, rest] = [ordered.slice(0, OPEN_BLOCKS), ordered.slice(OPEN_BLOCKS)];
  return blocks(
    section(
      `#### Problems that ${mode === "advise" ? "would " : ""}block the merge`,
      findingList(open, budget.blocking, budget),
    ),
    folded(
      plural(rest.length, "more blocking problem"),
      findingList(rest, Math.max(0, budget.blocking - OPEN_BLOCKS), budget),
    ),
  );
}

/** All that is left to show of a finding that the headline gives in full. */
function detailsSection(finding: VerdictFinding, budget: Budget): string {
  const lines = detailsOf(finding, budget);
  return lines.length > 0 ? section("#### Details", fence(lines)) : "";
}

function findingList(findings: VerdictFinding[], max: number, budget: Budget): string {
  // One failing test often fails both a Verify command and the suite. Show its output once.
  const alreadyShown = new Set<string>();
  const describe = (finding: VerdictFinding) => {
    const location = locationOf(finding);
    const suffix = location ? ` (${code(clip(location, 200))})` : "";
    const lines = detailsOf(finding, budget);
    const message = prose(clip(finding.message, 600)) + suffix;
    const isNew = lines.length > 0 && !alreadyShown.has(lines.join("\n"));
    alreadyShown.add(lines.join("\n"));
    return isNew ? `${message}\n${fence(lines)}\n` : `${message}<br>`;
  };
  const items = groupByFix(oneOfEachRuleFirst(findings).slice(0, max)).map((group) => {
    const [first] = group;
    const label = first.overridden ? "**Overridden:** " : "";
    return `${label}${group.map(describe).join("")}${fixOf(first)}`;
  });
  return list([...items, ...leftOut(findings.length - max)]);
}

function fixOf({ rule, fix, level }: VerdictFinding): string {
  return (
    `**${level === "block" ? "Fix" : "What to do"}:** ${prose(clip(fix, 600))} ` +
    `<sub>${rule}</sub>`
  );
}

function detailsOf({ details = [] }: VerdictFinding, { detailLines }: Budget): string[] {
  return details.slice(0, detailLines).map((line) => clip(line, 200));
}

function taskSection({ works, tasks, approval }: Verdict, { rows, compact }: Budget): string {
  const isFine = ({ proof, status }: Verdict["tasks"][number]) =>
    status === "done" && (proof === "proven" || proof === "exempt");
  const kept = new Set(
    [...tasks.filter((task) => !isFine(task)), ...tasks.filter(isFine)].slice(0, rows),
  );
  const tableOf = (shown: Verdict["tasks"]) =>
    renderTaskTable({ works, approval, compact, tasks: shown.filter((task) => kept.has(task)) });
  const rest = leftOut(tasks.length - kept.size);
  if (tasks.length <= OPEN_ROWS) return blocks(tableOf(tasks), ...rest);
  const needAttention = new Set(tasks.filter((task) => !isFine(task)).slice(0, OPEN_ROWS));
  const others = tasks.filter((task) => !needAttention.has(task));
  return blocks(
    tableOf([...needAttention]),
    folded(
      plural(others.length, needAttention.size > 0 ? "other task" : "task"),
      blocks(tableOf(others), ...rest),
    ),
  );
}

function stillToCome({ works }: Verdict): string {
  const tasks = works.flatMap(({ toCome = [] }) => toCome);
  const named = tasks.map(({ id, title }) => `Task ${id} (${clip(title, 60)})`);
  return named.length > 0 ? `**Still to come:** ${prose(listOf(named, 8))}` : "";
}

function commandTable({ runs }: Verdict, { rows, compact }: Budget): string {
  const shown = runs
    .filter((run) => !compact || run.isSuite || run.outcome !== "passed")
    .slice(0, rows);
  const cells = shown.map((run) => [
    code(clip(run.command, 200)),
    describeResult(run),
    formatDuration(run.ms),
  ]);
  return blocks(
    table(["Command", "Result (verified)", "Time"], cells),
    ...leftOut(runs.length - shown.length),
  );
}
