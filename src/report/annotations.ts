import type { Verdict } from "../gate/judge.ts";
import { stripControlCodes } from "../runner/control-codes.ts";
import { escapeControls } from "../text.ts";
import {
  describeGap,
  isAboutTaskOf,
  listsFunctions,
  summariseFunctions,
  survivingEdits,
} from "./functions.ts";
import { clip } from "./markdown.ts";
import { oneOfEachRuleFirst, type VerdictFinding } from "./wording.ts";

export interface Annotation {
  level: VerdictFinding["level"];
  title: string;
  message: string;
  /** Relative to the top of the repository. */
  file?: string;
  line?: number;
  endLine?: number;
}

type LocatedFinding = VerdictFinding & Pick<Annotation, "endLine">;

/** GitHub shows at most this many annotations of each level for one step. */
const MAX_PER_LEVEL = 10;

/** Annotates each blocking finding, each untested function, and other findings that name a file. */
export function annotationsOf(verdict: Verdict, prefix: string): Annotation[] {
  const findings: LocatedFinding[] = [
    ...verdict.findings
      .filter((one) => !listsFunctions(one, verdict.functions))
      .flatMap(splitByLine),
    ...untestedFunctions(verdict),
  ];
  return (["block", "warn", "note"] as const).flatMap((level) =>
    oneOfEachRuleFirst(
      findings.filter(
        (finding) => finding.level === level && (level === "block" || finding.path !== undefined),
      ),
    )
      .slice(0, MAX_PER_LEVEL)
      .map(({ rule, message, fix, details = [], path, line, endLine }) => ({
        level: level === "block" && verdict.mode === "advise" ? "warn" : level,
        title: `sp gate: ${rule}`,
        message: stripControlCodes(
          [clip(message, 1000), clip(details.join("\n"), 2000), `Fix: ${clip(fix, 1000)}`]
            .filter(Boolean)
            .join("\n"),
        ),
        file: path === undefined ? undefined : prefix + path,
        line,
        endLine,
      })),
  );
}

/** A finding for each untested function, with the level and the fix of its task's finding. */
function untestedFunctions({ findings, functions }: Verdict): LocatedFinding[] {
  const ofTasks = findings.filter((finding) => listsFunctions(finding, functions));
  return summariseFunctions(functions).untested.map((one) => {
    const ofTask = ofTasks.find((finding) => isAboutTaskOf(finding, one));
    const { path, line, endLine } = one;
    return {
      rule: "untested-code",
      level: ofTask?.level ?? "warn",
      message: `${escapeControls(clip(one.name, 100))}: ${describeGap(one)}`,
      details: survivingEdits(one),
      fix: ofTask?.fix ?? "Add a test that fails when this function is broken",
      path,
      line,
      endLine,
    };
  });
}

/** One finding lists all surviving mutants, but each should be marked on its own line of code. */
function splitByLine(finding: VerdictFinding): VerdictFinding[] {
  if (finding.rule !== "mutants-survived") return [finding];
  const byLocation = new Map<string, VerdictFinding & { details: string[] }>();
  for (const detail of finding.details ?? []) {
    const [location, path, line] = /^(.+?):(\d+): /.exec(detail) ?? [];
    if (location && !byLocation.get(location)?.details.push(detail))
      byLocation.set(location, { ...finding, path, line: Number(line), details: [detail] });
  }
  return byLocation.size > 0 ? [...byLocation.values()] : [finding];
}
