import * as z from "zod/mini";
import { messageOf, UsageError } from "../errors.ts";
import { readNamed } from "../fs/named.ts";
import { readStdin } from "../fs/read.ts";
import { approves } from "../ledger/rules/reviews.ts";
import type { Review } from "../ledger/work.ts";
import { ReviewFinding } from "../model/events.ts";
import { redactorFor } from "../redaction/redactor.ts";
import { stripControlCodes } from "../runner/control-codes.ts";
import type { Call } from "./call.ts";

const MAX_LENGTH = 1_000_000;
const SHAPE =
  '[{"severity": "blocker|major|minor", "issue": "...", "file": "...", "line": 8}], or {"verdict", "findings"}';

const FindingsFile = z.object({
  verdict: z.optional(z.enum(["approve", "changes"])),
  findings: z.optional(
    z.array(z.extend(ReviewFinding, { fix: z.catch(ReviewFinding.shape.fix, undefined) })),
  ),
  not_checked: z.catch(z.array(z.string()), []),
});

/** The review that the flags and the findings file describe, fit to be committed. */
export function readReview(
  { cwd, flags }: Call,
  root: string,
): Pick<Review, "verdict" | "by" | "findings" | "note" | "notChecked"> {
  const file = flags.findings === undefined ? undefined : readFindings(root, cwd, flags.findings);
  const verdict = flags.verdict ?? file?.verdict;
  if (verdict === undefined)
    throw new UsageError("give the review's result: `--verdict approve` or `--verdict changes`");
  if (verdict !== (file?.verdict ?? verdict))
    throw new UsageError(
      `--verdict says ${verdict}, but ${flags.findings} says ${file?.verdict}; drop the flag`,
    );
  const clean = (text: string) => redactorFor(root).prose(text);
  const findings = (file?.findings ?? []).map((finding) => {
    return {
      ...finding,
      issue: clean(finding.issue),
      file: finding.file && clean(finding.file),
      fix: finding.fix && clean(finding.fix),
    };
  });
  if (verdict === "approve" && !approves({ verdict, findings })) {
    throw new UsageError(
      "a review with a blocker or a major finding cannot approve; use `--verdict changes`",
    );
  }
  if (verdict === "changes" && findings.length === 0 && flags.note === undefined) {
    throw new UsageError('say what must change, with `--findings <file>` or `--note "<text>"`');
  }
  const note = flags.note === undefined ? null : clean(flags.note);
  return {
    verdict,
    by: flags.by ?? "self",
    findings,
    note,
    notChecked: file?.not_checked.map(clean) ?? [],
  };
}

function readFindings(root: string, cwd: string, name: string): z.infer<typeof FindingsFile> {
  const text = name === "-" ? readStdin() : readNamed(root, cwd, name).text;
  if (text.length > MAX_LENGTH)
    throw new UsageError(
      `${name} is over 1 MB, the limit for a review; keep the findings that matter`,
    );
  if (text.includes("\0"))
    throw new UsageError(`${name} holds NUL bytes, as UTF-16 does; save it as UTF-8`);
  let json: unknown;
  try {
    // Reviewers hand their JSON over in a Markdown fence, with null for what they leave out, and in any case.
    json = JSON.parse(text.trim().replace(/^```\w*\s|```$/g, ""), (key, value) => {
      if (typeof value === "string" && (key === "severity" || key === "verdict"))
        return value.trim().toLowerCase();
      if (typeof value === "string")
        return key === "line" && /^\d+$/.test(value) ? Number(value) : stripControlCodes(value);
      return value ?? undefined;
    });
  } catch (error) {
    throw new UsageError(`${name} is not JSON (${messageOf(error)}); it takes ${SHAPE}`);
  }
  const parsed = FindingsFile.safeParse(Array.isArray(json) ? { findings: json } : json);
  if (parsed.success && (parsed.data.verdict || parsed.data.findings)) return parsed.data;
  const [first, index, field] = parsed.error?.issues[0]?.path ?? [];
  const where =
    typeof index === "number"
      ? `finding ${index + 1}'s ${String(field ?? "shape")}`
      : `its ${String(first ?? "shape")}`;
  throw new UsageError(`${name}: ${where} is missing or wrong; it takes ${SHAPE}`);
}
