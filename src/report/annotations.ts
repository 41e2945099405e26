import type { Verdict } from "../gate/judge.ts";
import { stripControlCodes } from "../runner/control-codes.ts";
import { clip } from "./markdown.ts";
import { type Finding, variedFirst } from "./wording.ts";

export interface Annotation {
  level: Finding["level"];
  title: string;
  message: string;
  /** From the top of the repository. */
  file?: string;
  line?: number;
}

/** GitHub shows no more of a level for one step. */
const MOST_OF_A_LEVEL = 10;

/** Every block, and every other finding with a place, as far as GitHub shows them. */
export function annotationsOf({ findings }: Verdict, prefix: string): Annotation[] {
  return (["block", "warn", "note"] as const).flatMap((level) =>
    variedFirst(
      findings
        .flatMap(byPlace)
        .filter(
          (finding) => finding.level === level && (level === "block" || finding.path !== undefined),
        ),
    )
      .slice(0, MOST_OF_A_LEVEL)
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

/** Surviving mutants are one finding, and each belongs on its own line of code. */
function byPlace(finding: Finding): Finding[] {
  if (finding.rule !== "mutants-survived") return [finding];
  const places = new Map<string, Finding & { details: string[] }>();
  for (const detail of finding.details ?? []) {
    const [place, path, line] = /^(.+?):(\d+): /.exec(detail) ?? [];
    if (place && !places.get(place)?.details.push(detail))
      places.set(place, { ...finding, path, line: Number(line), details: [detail] });
  }
  return places.size > 0 ? [...places.values()] : [finding];
}
