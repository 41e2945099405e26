import { createHash } from "node:crypto";
import * as z from "zod/mini";
import type { ReviewFinding } from "../../model/roborev.ts";
import { needsReview } from "../content.ts";
import { jsonOf } from "../daemon/http.ts";
import type { Job, ReviewReply } from "../daemon/schemas.ts";
import { SEVERITIES, type Severity } from "./labels.ts";
import { findingsIn } from "./markdown.ts";

export type Reported = Omit<ReviewFinding, "state" | "reason"> & { fix?: string };

/** A finished job's review, with its text made safe to keep and show. */
export interface Review {
  at: string | undefined;
  closed: boolean;
  findings: Reported[];
  /** The reviewer gave no review at all. */
  isBlank: boolean;
  /** Its prompt shows a diff, and nothing in that needs a review. */
  isOfNothing: boolean;
  /** The reviewer was told to leave out findings below this. */
  floor: Severity | undefined;
  /** The jobs that a `compact` review took in, where it says. */
  sources: number[] | undefined;
}

const MAX_FINDINGS = 50;
const MAX_TEXT = 500;
const MAX_LOCATION = 200;
const LEVELS = [...SEVERITIES, "unknown"] as const;
const BLANK = /^\s*(?:No review output generated)?\s*$/;
const CLEAN = /^\W*(?:no (?:issues|findings)|all previous findings have been addressed)/im;

const text = z.nullish(z.string());
const Finding = z.object({
  severity: z.catch(z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(LEVELS)), "unknown"),
  problem: z.string(),
  fix: text,
  location: text,
  file: text,
  start_line: z.nullish(z.int()),
});
const Document = z.union([
  z.object({ legacy: z.object({ markdown: z.string() }) }),
  z.object({ schema_version: z.int().check(z.gte(1)), verdict: text, findings: z.array(Finding) }),
]);

type Unnamed = Omit<Reported, "id">;

/** `clean` takes secrets and paths out of the reviewer's text. */
export function readReview(job: Job, reply: ReviewReply, clean: (text: string) => string): Review {
  const output = reply.output ?? "";
  const given = reply.structured_output ?? undefined;
  const document = Document.safeParse(
    typeof given === "string" ? jsonOf(given) : (given ?? jsonOf(output)),
  ).data;
  const structured = document && "findings" in document ? document : undefined;
  const prose = document && "legacy" in document ? document.legacy.markdown : output;
  const isBlank = structured
    ? structured.verdict === "unable_to_review"
    : BLANK.test(prose) && given === undefined;
  const stated = structured ? structured.findings.map(ofDocument) : findingsIn(prose);
  const passed = reply.verdict_bool == null ? job.verdict === "P" : Boolean(reply.verdict_bool);
  // Text with no finding in it is clean only if roborev took it so too. A compact review has its own words for that.
  const isSaidClean =
    job.job_type === "compact"
      ? passed || CLEAN.test(prose)
      : passed && (!given || CLEAN.test(prose));
  if (
    stated.length === 0 &&
    !isBlank &&
    !(structured ? structured.verdict !== "fail" || passed : isSaidClean)
  ) {
    stated.push({
      severity: "unknown",
      problem: `Job ${job.id} did not pass, and names no severity: ${prose}`,
    });
  }
  // A rerun keeps the job and replaces the review, so the ids change and no answer to the old one counts.
  const identity = reply.uuid ?? `${job.id} ${reply.id} ${reply.created_at}`;
  const bounded = (value: string, most: number) =>
    cut(clean(value.slice(0, 20 * most)).replace(/\s+/g, " "), most);
  return {
    at: reply.created_at ?? undefined,
    closed: reply.closed ?? false,
    findings: worstFirst(stated).map(({ severity, problem, location, fix }, index) => ({
      id: `f-${createHash("sha256").update(`${identity} ${index} ${problem}`).digest("hex").slice(0, 7)}`,
      severity,
      problem: bounded(problem, MAX_TEXT),
      location: location && bounded(location, MAX_LOCATION),
      fix: fix && bounded(fix, MAX_TEXT),
    })),
    isBlank,
    isOfNothing: showsNothing(reply.prompt ?? ""),
    floor: structured ? undefined : floorOf(job, reply),
    sources: /^Original jobs: ([\d, ]+)/m
      .exec(`${job.output_prefix ?? ""}\n${prose}\n${output}`)?.[1]
      ?.match(/\d+/g)
      ?.map(Number),
  };
}

function ofDocument({
  severity,
  problem,
  fix,
  location,
  file,
  start_line,
}: z.infer<typeof Finding>): Unnamed {
  const place = location ?? (file && start_line ? `${file}:${start_line}` : file);
  return { severity, problem, fix: fix ?? undefined, location: place ?? undefined };
}

/** Past the limit, one finding stands for the rest, and is as severe as the worst of them. */
function worstFirst(findings: Unnamed[]): Unnamed[] {
  const rank = ({ severity }: Unnamed) => SEVERITIES.indexOf(severity as Severity);
  const sorted = findings.toSorted((a, b) => rank(a) - rank(b));
  const next = sorted[MAX_FINDINGS];
  if (!next) return sorted;
  const problem = `${sorted.length - MAX_FINDINGS} more findings; read them with \`roborev show\``;
  return [...sorted.slice(0, MAX_FINDINGS), { severity: next.severity, problem }];
}

function showsNothing(prompt: string): boolean {
  const paths = [...prompt.matchAll(/^diff --\w+ (?:a\/(.*) b\/)?(.*)/gm)].flatMap(
    ([, from, to]) => [from ?? to, to],
  );
  return paths.length > 0
    ? !paths.some((path = "") => needsReview(path))
    : /^```diff\n```/m.test(prompt);
}

/** A threshold set in roborev's config shows only in the prompt. */
function floorOf(job: Job, { prompt }: ReviewReply): Severity | undefined {
  const told = /^Severity filter: .{0,80}Ignore any findings below (\w+) severity/m.exec(
    prompt ?? "",
  )?.[1];
  return SEVERITIES.find((severity) => severity === (job.min_severity || told));
}

function cut(value: string, most: number): string {
  const letters = [...value.trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}
