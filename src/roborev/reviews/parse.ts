import { createHash } from "node:crypto";
import * as z from "zod/mini";
import type { RoborevFinding } from "../../model/roborev.ts";
import { needsReview } from "../content.ts";
import { type ShownFiles, shownIn } from "../coverage/shown.ts";
import { tryParseJson } from "../daemon/http.ts";
import { isCompact, type Job, type ReviewReply } from "../daemon/schemas.ts";
import { type ReviewSeverity, SEVERITIES } from "./labels.ts";
import { parseMarkdownFindings } from "./markdown.ts";

export type ReportedFinding = Pick<RoborevFinding, "id" | "severity" | "problem" | "location"> & {
  fix?: string;
};
type FindingText = Omit<ReportedFinding, "id">;

/** A finished job's review. Its text is redacted and shortened, so it is safe to store and show. */
export interface ParsedReview {
  at: string | undefined;
  closed: boolean;
  findings: ReportedFinding[];
  /** The reviewer gave no review at all. */
  isBlank?: boolean;
  /** The files in the prompt's diff, if it has one. */
  shown?: ShownFiles;
  /** The prompt shows a diff, and no file in it needs a review. */
  hasNothingToReview?: boolean;
  /** The reviewer was told to leave out findings below this severity. */
  minSeverity?: ReviewSeverity;
  /** The jobs that a `compact` review replaces, if it lists them. */
  sourceJobs?: number[];
}

const MAX_FINDINGS = 50;
const MAX_TEXT = 500;
const MAX_LOCATION = 200;
const BLANK = /^\s*(?:No review output generated)?\s*$/;
const SAYS_CLEAN = /^\W*(?:no (?:issues|findings)|all previous findings have been addressed)/im;
const COMPACT_HEADER = /^## Compact Analysis\n(?:.*\n){0,12}?Original jobs: .*/;
const SEVERITY_FILTER = /^Severity filter: .{0,80}Ignore any findings below (\w+) severity/m;

const text = z.nullish(z.string());
const level = z.enum([...SEVERITIES, "unknown"]);
const JsonFinding = z.object({
  severity: z.catch(z.pipe(z.string().check(z.trim(), z.toLowerCase()), level), "unknown"),
  problem: z.string(),
  fix: text,
  location: text,
  file: text,
  start_line: z.nullish(z.int()),
  end_line: z.nullish(z.int()),
});
/** The structured output of roborev 0.68 and later. */
const JsonReview = z.union([
  z.object({ legacy: z.object({ markdown: z.string() }) }),
  z.object({
    schema_version: z.int().check(z.gte(1)),
    verdict: text,
    findings: z.array(JsonFinding),
  }),
]);

export function parseReview(
  job: Job,
  reply: ReviewReply,
  redact: (text: string) => string,
): ParsedReview {
  const output = reply.output ?? "";
  const raw = reply.structured_output ?? undefined;
  const json = typeof raw === "string" ? tryParseJson(raw) : (raw ?? tryParseJson(output));
  const document = JsonReview.safeParse(json).data;
  const structured = document && "findings" in document ? document : undefined;
  const markdown = document && "legacy" in document ? document.legacy.markdown : output;
  const isBlank = structured
    ? structured.verdict === "unable_to_review"
    : BLANK.test(markdown) && raw === undefined;
  const passed = reply.verdict_bool == null ? job.verdict === "P" : Boolean(reply.verdict_bool);
  // roborev fails a compact review for its wording alone.
  const hasFailed = !passed && !(isCompact(job) && SAYS_CLEAN.test(markdown));
  const findings: FindingText[] = structured
    ? structured.findings.map(fromJson)
    : parseMarkdownFindings(
        isCompact(job) ? markdown.replace(COMPACT_HEADER, "") : markdown,
        hasFailed,
      );
  // A review without findings is clean only if roborev agrees. The exception is a compact review,
  // whose wording for a pass roborev does not recognize.
  const isClean = () => {
    if (structured) return passed || structured.verdict !== "fail";
    if (isCompact(job)) return passed || SAYS_CLEAN.test(markdown);
    return passed && (!raw || SAYS_CLEAN.test(markdown));
  };
  if (findings.length === 0 && !isBlank && !isClean()) {
    const problem = `Job ${job.id} did not pass, and names no severity: ${markdown}`;
    findings.push({ severity: "unknown", problem });
  }
  // Ids are a hash of the review and the problem text. A rerun keeps the job but replaces the
  // review, so answers to the old findings do not carry over.
  const reviewId = reply.uuid ?? `${job.id} ${reply.id} ${reply.created_at}`;
  const hash = (value: string) => createHash("sha256").update(value).digest("hex").slice(0, 7);
  const sanitize = (value: string, max: number) =>
    truncate(redact(value.slice(0, 20 * max)).replace(/\s+/g, " "), max);
  // A threshold from roborev's config shows only in the prompt.
  const threshold = job.min_severity || SEVERITY_FILTER.exec(reply.prompt ?? "")?.[1];
  const shown = shownIn(reply.prompt ?? "");
  const allText = [job.output_prefix, markdown, output].join("\n");
  return {
    at: reply.created_at ?? undefined,
    closed: reply.closed ?? false,
    findings: mostSevere(findings).map(({ severity, problem, location, fix }, index) => ({
      id: `f-${hash(`${reviewId} ${index} ${problem}`)}`,
      severity,
      problem: sanitize(problem, MAX_TEXT),
      location: location && sanitize(location, MAX_LOCATION),
      fix: fix && sanitize(fix, MAX_TEXT),
    })),
    isBlank,
    shown,
    hasNothingToReview: shown !== undefined && ![...shown.keys()].some(needsReview),
    minSeverity: structured ? undefined : SEVERITIES.find((severity) => severity === threshold),
    sourceJobs: /^Original jobs: ([\d, ]+)/m.exec(allText)?.[1]?.match(/\d+/g)?.map(Number),
  };
}

function fromJson(finding: z.infer<typeof JsonFinding>): FindingText {
  const { severity, problem, fix, file, start_line, end_line } = finding;
  const lines = [...new Set([start_line, end_line])].filter(Boolean).join("-");
  const location = finding.location ?? (file && lines ? `${file}:${lines}` : file);
  return { severity, problem, fix: fix ?? undefined, location: location ?? undefined };
}

/** Sorts by severity. Findings past the limit become one, which is as severe as their worst. */
function mostSevere(findings: FindingText[]): FindingText[] {
  const rank = ({ severity }: FindingText) => SEVERITIES.indexOf(severity as ReviewSeverity);
  const sorted = findings.toSorted((a, b) => rank(a) - rank(b));
  const next = sorted[MAX_FINDINGS];
  if (!next) return sorted;
  const problem = `${sorted.length - MAX_FINDINGS} more findings; read them with \`roborev show\``;
  return [...sorted.slice(0, MAX_FINDINGS), { severity: next.severity, problem }];
}

function truncate(value: string, max: number): string {
  const letters = [...value.trim()];
  return letters.length > max ? `${letters.slice(0, max - 1).join("")}…` : letters.join("");
}
