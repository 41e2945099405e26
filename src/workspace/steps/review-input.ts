import * as z from "zod/mini";
import { messageOf, UsageError } from "../../errors.ts";
import { approves } from "../../ledger/rules/reviews.ts";
import type { Review } from "../../ledger/work.ts";
import { ReviewFinding } from "../../model/events.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { stripControlCodes } from "../../runner/control-codes.ts";

export type ReviewInput = Pick<Review, "verdict" | "by" | "findings" | "note" | "notChecked">;

const MAX_LENGTH = 1_000_000;
const EXPECTED_SHAPE =
  'write it as [{"severity": "blocker|major|minor", "issue": "...", "file": "...", "line": 8}], ' +
  'or as {"verdict", "findings"}';

const FindingsFile = z.object({
  verdict: z.optional(z.enum(["approve", "changes"])),
  findings: z.optional(
    z.array(z.extend(ReviewFinding, { fix: z.catch(ReviewFinding.shape.fix, undefined) })),
  ),
  not_checked: z.catch(z.array(z.string()), []),
});
type FindingsFile = z.infer<typeof FindingsFile>;

/** Combines the flags and the findings file into one review that is safe to commit. */
export function buildReview(
  root: string,
  flags: { verdict?: Review["verdict"]; by?: Review["by"]; note?: string },
  file?: FindingsFile,
): ReviewInput {
  const invalid = (problem: string, fix: string) => new UsageError("review-invalid", problem, fix);
  const verdict = flags.verdict ?? file?.verdict;
  if (verdict === undefined) {
    throw invalid("the review has no verdict", "add `--verdict approve` or `--verdict changes`");
  }
  if (file?.verdict && file.verdict !== verdict) {
    throw invalid(
      `--verdict says ${verdict}, but the findings file says ${file.verdict}`,
      "remove the flag",
    );
  }
  const clean = (text: string) => redactorFor(root).prose(text);
  const findings = (file?.findings ?? []).map((finding) => ({
    ...finding,
    issue: clean(finding.issue),
    file: finding.file && clean(finding.file),
    fix: finding.fix && clean(finding.fix),
  }));
  if (verdict === "approve" && !approves({ verdict, findings })) {
    throw invalid(
      "a review with a blocker or a major finding cannot approve",
      "use `--verdict changes`",
    );
  }
  if (verdict === "changes" && findings.length === 0 && flags.note === undefined) {
    throw invalid(
      "the review asks for changes but names none",
      'say what must change, with `--findings <file>` or `--note "<text>"`',
    );
  }
  const note = flags.note === undefined ? null : clean(flags.note);
  const notChecked = file?.not_checked.map(clean) ?? [];
  return { verdict, by: flags.by ?? "self", findings, note, notChecked };
}

/** Parses a reviewer's findings. `name` identifies the file in errors. */
export function parseFindings(name: string, text: string): FindingsFile {
  const invalid = (problem: string, fix = EXPECTED_SHAPE) =>
    new UsageError("findings-invalid", problem, fix);
  if (text.length > MAX_LENGTH) {
    throw invalid(`${name} is over 1 MB, the limit for a review`, "keep the findings that matter");
  }
  if (text.includes("\0")) {
    throw invalid(`${name} contains NUL bytes, so it may be UTF-16`, "save it as UTF-8");
  }
  let json: unknown;
  try {
    // Models often wrap their JSON in a Markdown code fence.
    json = JSON.parse(text.trim().replace(/^```\w*\s|```$/g, ""), normalizeValue);
  } catch (error) {
    throw invalid(`${name} is not JSON (${messageOf(error)})`);
  }
  const parsed = FindingsFile.safeParse(Array.isArray(json) ? { findings: json } : json);
  if (parsed.success && (parsed.data.verdict || parsed.data.findings)) return parsed.data;
  const [key, index, field] = parsed.error?.issues[0]?.path ?? [];
  const part =
    typeof index === "number"
      ? `finding ${index + 1}'s ${String(field ?? "shape")}`
      : `its ${String(key ?? "shape")}`;
  throw invalid(`${name}: ${part} is missing or wrong`);
}

/** Reviewers write keywords in any case, line numbers as strings, and null for "not given". */
function normalizeValue(key: string, value: unknown): unknown {
  if (typeof value !== "string") return value ?? undefined;
  if (key === "severity" || key === "verdict") return value.trim().toLowerCase();
  return key === "line" && /^\d+$/.test(value) ? Number(value) : stripControlCodes(value);
}
