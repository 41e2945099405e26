import type { Verdict } from "../gate/judge.ts";
import { isLiftable } from "../gate/rules/pull.ts";
import { plural } from "../text.ts";
import { MOST_SAID, opening } from "./headline.ts";
import { blocks, clip, code, fence, folded, list, prose, section, table } from "./markdown.ts";
import { traceTable } from "./task-table.ts";
import {
  byFix,
  describeResult,
  duration,
  type Finding,
  findingsAt,
  placeOf,
  short,
  variedFirst,
} from "./wording.ts";

export interface ReportOptions {
  /** The most that the report may take, in bytes. */
  limit: number;
  /** The project's folder in the repository, where it is not the top. */
  project?: string;
  /** The run that made the report. */
  runUrl?: string;
  /** Whether a comment can lift blocks here. */
  canOverride?: boolean;
}

/** How many of each kind of thing there is room for. */
interface Room {
  terse: boolean;
  rows: number;
  lesser: number;
  blocking: number;
  detailLines: number;
}

const OPEN_ROWS = 15;
const OPEN_WARNINGS = 5;
const OPEN_BLOCKS = 10;

/** The pull request's comment and the job's summary. What does not fit is left out, and blocks are the last to go. */
export function renderVerdict(verdict: Verdict, options: ReportOptions): string {
  const { tasks, findings, runs } = verdict;
  const [rows, all] = [Math.max(tasks.length, runs.length), findings.length];
  let room: Room | null = { terse: false, rows, lesser: all, blocking: all, detailLines: 12 };
  let report = "";
  for (; room; room = shrunk(room)) {
    report = render(verdict, options, room);
    if (Buffer.byteLength(report) <= options.limit) break;
  }
  return report;
}

/** Stands in for a verdict when the gate could not reach one. */
export function renderFailure(message: string, options: ReportOptions): string {
  const heading = "### ❌ Do not merge: the check could not run";
  return blocks(
    `${heading}\n${list([`**Why:** ${prose(clip(message, 2000))}`, "**Not checked:** everything."])}`,
    footer([], options),
  );
}

function shrunk(room: Room): Room | null {
  const fewer = (count: number) => Math.floor(count * 0.7);
  if (!room.terse) return { ...room, terse: true };
  if (room.rows > 0 && room.rows >= room.lesser) return { ...room, rows: fewer(room.rows) };
  if (room.lesser > 0) return { ...room, lesser: fewer(room.lesser) };
  if (room.detailLines > 0) return { ...room, detailLines: Math.floor(room.detailLines / 4) };
  return room.blocking > 0 ? { ...room, blocking: fewer(room.blocking) } : null;
}

function render(verdict: Verdict, options: ReportOptions, room: Room): string {
  const [warnings, notes] = [findingsAt(verdict, "warn"), findingsAt(verdict, "note")];
  const warned = findingList(warnings, room.lesser, room);
  const isOpen = warnings.length <= OPEN_WARNINGS;
  const blocked = findingsAt(verdict, "block");
  const mayOverride = options.canOverride && blocked.length > 0 && blocked.every(isLiftable);
  return blocks(
    opening(verdict),
    blocking(blocked, room),
    isOpen && section("#### Warnings", warned),
    verdict.rules === "all" && trace(verdict, room),
    !isOpen && folded(plural(warnings.length, "warning"), warned),
    folded(plural(notes.length, "note"), findingList(notes, room.lesser, room)),
    folded("The commands that CI ran", commands(verdict, room)),
    mayOverride &&
      folded(
        "To merge it anyway",
        blocks(
          "Someone whom `gate.override` allows can lift these blocks, for this commit alone, with a new comment:",
          fence([`/sp override ${verdict.head} <why>`]),
        ),
      ),
    footer(
      [`${code(short(verdict.head))} against ${code(clip(verdict.base.name, 100))}`, LEGEND],
      options,
    ),
  );
}

const LEGEND =
  "**verified**: this check saw it · **declared**: only the author's record says so · **not checked**: it could not tell";

function footer(parts: string[], { project, runUrl }: ReportOptions): string {
  const name = `sp gate${project ? ` on ${code(project)}` : ""}`;
  return `<sub>${[name, ...parts, ...(runUrl ? [`[log and full report](${runUrl})`] : [])].join(" · ")}</sub>`;
}

function blocking(findings: Finding[], room: Room): string {
  const [first] = findings;
  const isTold = first && !placeOf(first) && `${first.message}${first.fix}`.length < MOST_SAID;
  if (findings.length === 1 && isTold) {
    const lines = detailsOf(first, room);
    return lines.length > 0 ? section("#### What CI saw", fence(lines)) : "";
  }
  const ordered = variedFirst(findings);
  const [open, rest] = [ordered.slice(0, OPEN_BLOCKS), ordered.slice(OPEN_BLOCKS)];
  return blocks(
    section("#### What blocks it", findingList(open, room.blocking, room)),
    folded(
      `${rest.length} more that block it`,
      findingList(rest, Math.max(0, room.blocking - OPEN_BLOCKS), room),
    ),
  );
}

function findingList(findings: Finding[], most: number, room: Room): string {
  // One failing test is often the story of both a Verify and the suite.
  const told = new Set<string>();
  const describe = (finding: Finding) => {
    const place = placeOf(finding);
    const lines = detailsOf(finding, room);
    const message = `${prose(clip(finding.message, 600))}${place ? ` (${code(clip(place, 200))})` : ""}`;
    const shown = lines.length > 0 && !told.has(lines.join("\n"));
    told.add(lines.join("\n"));
    return shown ? `${message}\n${fence(lines)}\n` : `${message}<br>`;
  };
  const items = byFix(variedFirst(findings).slice(0, most)).map((group) => {
    const [{ rule, fix, level, overridden }] = group;
    const step = `**${level === "block" ? "Fix" : "Next"}:** ${prose(clip(fix, 600))} <sub>${rule}</sub>`;
    return `${overridden ? "**Overridden:** " : ""}${group.map(describe).join("")}${step}`;
  });
  return list([...items, ...leftOut(findings.length - most)]);
}

function detailsOf({ details = [] }: Finding, { detailLines }: Room): string[] {
  return details.slice(0, detailLines).map((line) => clip(line, 200));
}

function leftOut(count: number): string[] {
  return count > 0
    ? [`*${count} more did not fit here; \`sp gate --json\` lists everything.*`]
    : [];
}

function trace({ works, tasks, approval }: Verdict, { rows, terse }: Room): string {
  const isPlain = ({ proof, status }: Verdict["tasks"][number]) =>
    status === "done" && (proof === "proven" || proof === "exempt");
  const kept = new Set(
    [...tasks.filter((task) => !isPlain(task)), ...tasks.filter(isPlain)].slice(0, rows),
  );
  const of = (shown: Verdict["tasks"]) =>
    traceTable({ works, approval, terse, tasks: shown.filter((task) => kept.has(task)) });
  const rest = leftOut(tasks.length - kept.size);
  if (tasks.length <= OPEN_ROWS) return blocks(of(tasks), ...rest);
  const doubtful = new Set(tasks.filter((task) => !isPlain(task)).slice(0, OPEN_ROWS));
  const others = tasks.filter((task) => !doubtful.has(task));
  return blocks(
    of([...doubtful]),
    folded(
      plural(others.length, doubtful.size > 0 ? "other task" : "task"),
      blocks(of(others), ...rest),
    ),
  );
}

function commands({ runs }: Verdict, { rows, terse }: Room): string {
  const shown = runs
    .filter((run) => !terse || run.isSuite || run.outcome !== "passed")
    .slice(0, rows);
  const cells = shown.map((run) => [
    code(clip(run.command, 200)),
    describeResult(run),
    duration(run.ms),
  ]);
  return blocks(
    table(["Command", "Result (verified)", "Time"], cells),
    ...leftOut(runs.length - shown.length),
  );
}
