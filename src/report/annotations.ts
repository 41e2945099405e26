import type { Verdict } from "../gate/judge.ts";
import { stripControlCodes } from "../runner/control-codes.ts";
import { clip } from "./markdown.ts";
import { oneOfEachRuleFirst, type VerdictFinding } from "./wording.ts";

export interface Annotation {
  level: VerdictFinding["level"];
  title: string;
  message: string;
  /** Relative to the top of the repository. */
  file?: string;
  line?: number;
}

/** GitHub shows at most this many annotations of each level for one step. */
const MAX_PER_LEVEL = 10;

/** An annotation for each blocking finding, and for each other finding that names a file. */
export function annotationsOf({ findings }: Verdict, prefix: string): Annotation[] {
  return (["block", "warn", "note"] as const).flatMap((level) =>
    oneOfEachRuleFirst(
      findings
        .flatMap(splitByLine)
        .filter(
          (finding) => finding.level === level && (level === "block" || finding.path !== undefined),
        ),
    )
      .slice(0, MAX_PER_LEVEL)
      .map(({ rule, message, fix, details = [], path, line }) => ({
        level,
        title: `sp gate: ${rule}`,
        message: stripControlCodes(
          [clip(message, 1000), clip(details.join("\n"), 2000), `Fix: ${clip(fix, 1000)}`]
            .filter(Boolean)
            .join("\n"),
        ),
        file: path === undefined ? undefined : prefix + path,
        line,
      })),
  );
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
