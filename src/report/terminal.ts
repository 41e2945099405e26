import type { Verdict } from "../gate/judge.ts";
import type { JudgedTask } from "../gate/rules/runs.ts";
import { plural } from "../text.ts";
import { clip, oneLine } from "./markdown.ts";
import {
  byFix,
  describeResult,
  describeReview,
  describeScope,
  describeTestFirst,
  duration,
  type Finding,
  findingsAt,
  PROOFS,
  placeOf,
  short,
} from "./wording.ts";

export type Paint = (colour: "bold" | "dim" | "red" | "green" | "yellow", text: string) => string;

/** Past this many, commands and tasks with nothing wrong are only counted. */
const MOST_LISTED = 12;
const MOST_OF_A_KIND = 30;
const LEVEL_COLOURS = { block: "red", warn: "yellow", note: "dim" } as const;
const PROOF_COLOURS = {
  proven: "green",
  weak: "yellow",
  failed: "red",
  exempt: "dim",
  "not-checked": "yellow",
} as const;

/** What blocks comes last, with the verdict, so that it is what stays on the screen or in a `tail`. */
export function renderTerminal(verdict: Verdict, paint: Paint = (_, text) => text): string {
  const levels = (["note", "warn", "block"] as const).flatMap((level) =>
    byFix(findingsAt(verdict, level)),
  );
  return [
    commands(verdict, paint),
    tasks(verdict, paint),
    reviews(verdict),
    ...levels.map((group) => findings(group, paint)),
    [conclusion(verdict, paint)],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function commands({ runs }: Verdict, paint: Paint): string[] {
  if (runs.length === 0) return [];
  const shown = runs.filter(
    (run) => runs.length <= MOST_LISTED || run.isSuite || run.outcome !== "passed",
  );
  return [
    paint("bold", "Commands (verified)"),
    ...shown.map((run) => {
      const result = paint(run.outcome === "passed" ? "green" : "red", describeResult(run));
      return `  ${clip(oneLine(run.command), 200)}${run.isSuite ? " (the full suite)" : ""}: ${result}, ${duration(run.ms)}`;
    }),
    ...(shown.length < runs.length ? [`  ${runs.length - shown.length} more passed`] : []),
  ];
}

function tasks(verdict: Verdict, paint: Paint): string[] {
  if (verdict.rules === "queue") return [];
  const isPlain = ({ proof }: JudgedTask) => proof === "proven" || proof === "exempt";
  return verdict.works.flatMap((work) => {
    const all = verdict.tasks.filter((task) => task.work === work.id);
    const shown = all.filter((task) => all.length <= MOST_LISTED || !isPlain(task));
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

function taskLines(task: JudgedTask, paint: Paint): string[] {
  const title = `  Task ${task.id}: ${oneLine(task.title)}`;
  if (task.status !== "done")
    return [`${title} (${task.status === "deferred" ? "deferred" : "still open"})`];
  const standing = task.proof === "not-checked" || task.proof === "exempt" ? "" : "verified: ";
  const proof = paint(PROOF_COLOURS[task.proof], PROOFS[task.proof]);
  return [
    title,
    `    ${standing}${proof}${task.proofNote && ` (${oneLine(task.proofNote)})`}`,
    paint(
      "dim",
      `    declared: ${describeTestFirst(task)}; ${task.risk} risk; review: ${describeReview(task)}`,
    ),
  ];
}

function reviews({ approval, roborev }: Verdict): string[] {
  return [
    approval ? `Review (verified): ${approval.by} approved this commit on GitHub` : [],
    roborev ? `roborev (${roborev.standing.replace("-", " ")}): ${oneLine(roborev.summary)}` : [],
  ].flat();
}

function findings(group: [Finding, ...Finding[]], paint: Paint): string[] {
  const [{ level, rule, fix, overridden }] = group;
  const label = paint(LEVEL_COLOURS[level], `${overridden ? "overridden" : level} ${rule}:`);
  const hidden = group.length - MOST_OF_A_KIND;
  return [
    ...group.slice(0, MOST_OF_A_KIND).flatMap((finding) => {
      const place = placeOf(finding);
      return [
        `${label} ${oneLine(`${finding.message}${place ? ` (${place})` : ""}`)}`,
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
  const [blocking, warnings] = [
    findingsAt(verdict, "block").length,
    findingsAt(verdict, "warn").length,
  ];
  const counted = [
    blocking > 0 && plural(blocking, "block"),
    warnings > 0 && plural(warnings, "warning"),
  ].filter(Boolean);
  const scope = describeScope(verdict);
  return [
    blocking > 0 ? paint("red", "Gate blocked") : paint("green", "Gate passed"),
    scope && ` (partial: ${scope})`,
    `: ${short(head)} against ${oneLine(base.name)}`,
    counted.length > 0 && `, with ${counted.join(" and ")}`,
    override && `. Overridden by ${override.by}: ${clip(oneLine(override.reason), 300)}`,
  ]
    .filter(Boolean)
    .join("");
}
