import type { Verdict } from "../gate/judge.ts";
import type { JudgedTask } from "../gate/rules/runs.ts";
import { taskName } from "../model/plan-queries.ts";
import { plural } from "../text.ts";
import { functionLines, withoutListedFunctions } from "./functions.ts";
import { clip, oneLine } from "./markdown.ts";
import {
  describeResult,
  describeReview,
  describeScope,
  describeTestFirst,
  findingsAt,
  formatDuration,
  groupByFix,
  locationOf,
  PROOF_COLOURS,
  PROOF_LABELS,
  shortCommit,
  thingsToReview,
  type VerdictFinding,
} from "./wording.ts";

export type Paint = (colour: "bold" | "dim" | "red" | "green" | "yellow", text: string) => string;

/** With more commands or tasks than this, those that have no problem are only counted. */
const MAX_LISTED = 12;
const MAX_PER_GROUP = 30;
const LEVEL_COLOURS = { block: "red", warn: "yellow", note: "dim" } as const;

/** Blocking findings and the verdict come last, so that they stay on the screen or in a `tail`. */
export function renderTerminal(verdict: Verdict, paint: Paint = (_, text) => text): string {
  const at = (level: VerdictFinding["level"]) =>
    groupByFix(withoutListedFunctions(findingsAt(verdict, level), verdict.functions)).map((group) =>
      findings(group, paint),
    );
  return [
    commands(verdict, paint),
    tasks(verdict, paint),
    unrecorded(verdict, paint),
    reviews(verdict),
    ...at("note"),
    functionLines(verdict.functions).map((line, index) =>
      index === 0 ? paint("bold", line) : line,
    ),
    ...at("warn"),
    ...at("block"),
    [conclusion(verdict, paint)],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function commands({ runs }: Verdict, paint: Paint): string[] {
  if (runs.length === 0) return [];
  const shown = runs.filter(
    (run) => runs.length <= MAX_LISTED || run.isSuite || run.outcome !== "passed",
  );
  return [
    paint("bold", "Commands (verified)"),
    ...shown.map((run) => {
      const result = paint(run.outcome === "passed" ? "green" : "red", describeResult(run));
      const command = clip(oneLine(run.command), 200) + (run.isSuite ? " (the full suite)" : "");
      const reused = run.reused
        ? ", reused from `sp finish` on the same content; CI runs it again"
        : "";
      return `  ${command}: ${result}, ${formatDuration(run.ms)}${reused}`;
    }),
    ...(shown.length < runs.length ? [`  ${runs.length - shown.length} more passed`] : []),
  ];
}

function tasks(verdict: Verdict, paint: Paint): string[] {
  if (verdict.rules === "queue") return [];
  const isFine = ({ proof }: JudgedTask) => proof === "proven" || proof === "exempt";
  return verdict.works.flatMap((work) => {
    const all = verdict.tasks.filter((task) => task.work === work.id);
    const shown = all.filter((task) => all.length <= MAX_LISTED || !isFine(task));
    if (all.length === 0) return [];
    return [
      paint("bold", `Tasks of "${oneLine(work.title)}"`),
      ...shown.flatMap((task) => taskLines(task, paint)),
      ...(shown.length < all.length
        ? [`  ${all.length - shown.length} more are proven, or need no proof`]
        : []),
    ];
  });
}

function unrecorded({ rules, tasks }: Verdict, paint: Paint): string[] {
  const task = tasks.find(({ work }) => work === null);
  return task && rules !== "queue" ? [paint("bold", task.title), `  ${proofOf(task, paint)}`] : [];
}

function proofOf({ proof, proofNote }: JudgedTask, paint: Paint): string {
  const verified = proof === "not-checked" || proof === "exempt" ? "" : "verified: ";
  const label = paint(PROOF_COLOURS[proof], PROOF_LABELS[proof]);
  return `${verified}${label}${proofNote && ` (${oneLine(proofNote)})`}`;
}

function taskLines(task: JudgedTask, paint: Paint): string[] {
  const title = `  ${oneLine(`${taskName(task)}: ${task.title}`)}`;
  if (task.status !== "done")
    return [`${title} (${task.status === "deferred" ? "deferred" : "still open"})`];
  const review = describeReview(task);
  return [
    title,
    `    ${proofOf(task, paint)}`,
    paint("dim", `    declared: ${describeTestFirst(task)}; ${task.risk} risk; review: ${review}`),
  ];
}

function reviews({ approval, roborev }: Verdict): string[] {
  return [
    approval ? `Review (verified): ${approval.by} approved this commit on GitHub` : [],
    roborev ? `roborev (${roborev.standing.replace("-", " ")}): ${oneLine(roborev.summary)}` : [],
  ].flat();
}

function findings(group: [VerdictFinding, ...VerdictFinding[]], paint: Paint): string[] {
  const [{ level, rule, fix, overridden }] = group;
  const label = paint(LEVEL_COLOURS[level], `${overridden ? "overridden" : level} ${rule}:`);
  const hidden = group.length - MAX_PER_GROUP;
  return [
    ...group.slice(0, MAX_PER_GROUP).flatMap((finding) => {
      const location = locationOf(finding);
      return [
        `${label} ${oneLine(`${finding.message}${location ? ` (${location})` : ""}`)}`,
        ...(finding.details ?? [])
          .flatMap((line) => line.split("\n"))
          .map((line) => `    | ${line}`),
      ];
    }),
    ...(hidden > 0 ? [`  and ${hidden} more like these; \`sp gate --json\` lists them all`] : []),
    `  fix: ${fix.replaceAll("\n", "\n    ")}`,
  ];
}

function conclusion(verdict: Verdict, paint: Paint): string {
  const { override, base, head } = verdict;
  const blocking = findingsAt(verdict, "block").length;
  const warnings = findingsAt(verdict, "warn").length;
  const counted = [
    blocking > 0 && plural(blocking, "blocking problem"),
    warnings > 0 && (blocking > 0 ? plural(warnings, "warning") : thingsToReview(warnings)),
  ].filter(Boolean);
  const scope = describeScope(verdict);
  return [
    blocking > 0
      ? paint(
          "red",
          verdict.mode === "advise" ? "Gate only advises, and would have blocked" : "Gate blocked",
        )
      : paint(warnings > 0 ? "yellow" : "green", "Gate passed"),
    scope && ` (partial: ${scope})`,
    `: ${shortCommit(head)} against ${oneLine(base.name)}`,
    counted.length > 0 && `, with ${counted.join(" and ")}`,
    override && `. Overridden by ${override.by}: ${clip(oneLine(override.reason), 300)}`,
  ]
    .filter(Boolean)
    .join("");
}
