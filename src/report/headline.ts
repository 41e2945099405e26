// The first lines of the pull request's comment. They are written for a reviewer who has never
// heard of sp, and must not claim more than the gate ran.

import type { Verdict } from "../gate/judge.ts";
import type { JudgedTask } from "../gate/rules/runs.ts";
import { listOf, plural } from "../text.ts";
import { describeCounts, listsFunctions, summariseFunctions } from "./functions.ts";
import { clip, code, list, prose, text } from "./markdown.ts";
import {
  describeResult,
  describeScope,
  findingsAt,
  locationOf,
  shortCommit,
  thingsToReview,
  type VerdictFinding,
} from "./wording.ts";

/** Longer messages are cut short here, and shown in full further down. */
const MAX_HEADLINE_MESSAGE = 400;

export const fitsHeadline = (finding: VerdictFinding): boolean =>
  !locationOf(finding) && `${finding.message}${finding.fix}`.length < MAX_HEADLINE_MESSAGE;

/** The warning that the headline gives. Exceptions and untested functions have their own lines. */
export function leadingWarning(verdict: Verdict): VerdictFinding | undefined {
  if (verdict.override || findingsAt(verdict, "block").length > 0) return undefined;
  return findingsAt(verdict, "warn").find(
    (finding) => finding.rule !== "exception" && !listsFunctions(finding, verdict.functions),
  );
}

/** The verdict and its reason, what ran, what was proven, and what the author only declared. */
export function renderHeadline(verdict: Verdict): string {
  const isComplete = verdict.rules === "all";
  const lines = [
    reasonLine(verdict),
    functionsLine(verdict),
    verifiedLine(verdict),
    isComplete ? proofLine(verdict) : "",
    isComplete ? unrecordedLine(verdict) : "",
    isComplete ? declaredLine(verdict) : "",
  ];
  return `### ${title(verdict)}\n${list(lines.filter(Boolean))}`;
}

function title(verdict: Verdict): string {
  const blocks = findingsAt(verdict, "block").length;
  const warnings = findingsAt(verdict, "warn").length;
  const scope = describeScope(verdict);
  if (blocks > 0 && verdict.mode === "advise")
    return `⚠️ This check only advises: it would have blocked on ${plural(blocks, "problem")}`;
  if (blocks > 0) return `❌ Do not merge: blocked by ${plural(blocks, "problem")}`;
  const [icon, toReview] = warnings > 0 ? ["⚠️", `, with ${thingsToReview(warnings)}`] : ["✅", ""];
  if (scope) return `${icon} This part of the check passed${toReview}: ${scope}`;
  if (verdict.override) {
    return `⚠️ This check passed only because ${text(verdict.override.by)} overrode it`;
  }
  return `${icon} This check passed${toReview}`;
}

function reasonLine(verdict: Verdict): string {
  const { override, findings, head } = verdict;
  const [block, ...otherBlocks] = findingsAt(verdict, "block");
  const parts: string[] = [];
  if (override) {
    const lifted = plural(findings.filter((finding) => finding.overridden).length, "problem");
    parts.push(
      `**Override:** ${text(override.by)} accepted ${lifted}, for commit`,
      `${code(shortCommit(head))} only. The reason given: ${sentence(override.reason)}`,
    );
  }
  if (block) {
    const more = otherBlocks.length > 0 ? ` (${otherBlocks.length} more below.)` : "";
    const why = `**Why:** ${sentence(explainMutants(block.message))}${more}`;
    parts.push(`${why}<br>**Fix:** ${sentence(block.fix)} <sub>${block.rule}</sub>`);
  }
  const warning = leadingWarning(verdict);
  if (warning) {
    const fix = `**What to do:** ${sentence(warning.fix)} <sub>${warning.rule}</sub>`;
    parts.push(`**Warning:** ${sentence(explainMutants(warning.message))}<br>${fix}`);
  }
  return parts.join(" ");
}

function functionsLine({ functions }: Verdict): string {
  const summary = summariseFunctions(functions);
  if (summary.total === 0) return "";
  const counts = `**${describeCounts(summary)}**`;
  if (summary.notChecked.length === summary.total) return `${counts}.`;
  const meaning = "Tested means that a test failed when CI broke or undid one changed line";
  return `${counts} (verified). ${meaning}.`;
}

function verifiedLine({ runs, approval, roborev }: Verdict): string {
  const suites = runs.filter((run) => run.isSuite).slice(0, 3);
  const commands = suites.map((run) => {
    const result = run.outcome === "passed" ? describeResult(run) : `**${describeResult(run)}**`;
    return `the full test suite, ${code(clip(run.command, 80))} (${result})`;
  });
  const perTask = runs.filter((run) => !run.isSuite);
  if (perTask.length > 0) {
    const failed = perTask.filter((run) => run.outcome !== "passed").length;
    const passed = perTask.length > 1 ? "all passed" : "passed";
    const result = failed > 0 ? `**${failed} did not pass**` : passed;
    commands.push(`${plural(perTask.length, "per-task command")} (${result})`);
  }
  return joinSentences(
    commands.length > 0
      ? `**Ran in CI** (verified): ${commands.join(" and ")}.`
      : "**Not checked:** CI ran no tests.",
    approval && `**Reviewed** (verified): ${text(approval.by)} approved this commit.`,
    roborev?.standing === "verified" && `**roborev** (verified): ${sentence(roborev.summary)}`,
  );
}

const UNRECORDED_PROOFS: Record<JudgedTask["proof"], string> = {
  proven: "**Proven** (verified)",
  partial: "**Partly proven** (verified)",
  weak: "**Weak proof**",
  failed: "**Not proven**",
  exempt: "**No proof needed**",
  "not-checked": "**Not checked**",
};

/** A change with no ledger has no table of tasks, so this line says all about its proof. */
function unrecordedLine({ tasks, works }: Verdict): string {
  const task = tasks.find(({ work }) => work === null);
  if (!task) return "";
  const part = works.length > 0 ? " for the changes that no task recorded" : "";
  return `${UNRECORDED_PROOFS[task.proof]}${part}: ${sentence(explainMutants(task.proofNote))}`;
}

function proofLine({ tasks, works }: Verdict): string {
  const done = tasks.filter((task) => task.work !== null && task.status === "done");
  const idsWith = (proof: JudgedTask["proof"]) =>
    done.filter((task) => task.proof === proof).map((task) => task.id);
  const name = (proof: JudgedTask["proof"]) => {
    const ids = idsWith(proof);
    if (ids.length === 0) return "";
    // Task numbers repeat when a pull request has more than one work.
    if (works.length > 1) return plural(ids.length, "task");
    return `${ids.length > 1 ? "Tasks" : "Task"} ${listOf(ids)}`;
  };
  const [proven, failed, weak] = [name("proven"), name("failed"), name("weak")];
  const [partial, notChecked, exempt] = [name("partial"), name("not-checked"), name("exempt")];
  const count = idsWith("proven").length;
  const share = count < done.length ? `${count} of ${done.length} tasks` : describeAll(count);
  return joinSentences(
    proven &&
      `**Proven** (verified): for ${share}, at least one test fails without the change, or ` +
        "catches a small bug that CI added. Some changed lines may still be untested.",
    partial && `**Partly proven:** the tests of ${partial} notice only some of the change.`,
    failed && `**Not proven:** the tests of ${failed} do not show that the change works.`,
    weak && `**Weak proof:** the tests of ${weak} may not catch a bug.`,
    notChecked && `**Not checked:** whether the tests of ${notChecked} would catch a bug.`,
    exempt && `**No proof needed** for ${exempt}.`,
  );
}

function describeAll(count: number): string {
  return ["the task", "both tasks"][count - 1] ?? `all ${count} tasks`;
}

function declaredLine(verdict: Verdict): string {
  const { tasks, approval, roborev } = verdict;
  const done = tasks.filter((task) => task.work !== null && task.status === "done");
  const statement = (words: string, isTrueOf: (task: JudgedTask) => boolean) => {
    const count = done.filter(isTrueOf).length;
    if (count === 0) return [];
    return count < done.length ? `${words} (${count} of ${done.length} tasks)` : words;
  };
  const reviewedBy = (by: string) => (task: JudgedTask) => !approval && task.review?.by === by;
  const statements = [
    statement("the tests were written first", (task) => task.testFirst === "test-first"),
    statement("the tests were replayed on the old code", (task) => task.testFirst === "replayed"),
    statement("a person reviewed the work", reviewedBy("user")),
    statement("another agent reviewed the work", reviewedBy("agent")),
    statement("the author reviewed their own work", reviewedBy("self")),
  ].flat();
  const exceptions = findingsAt(verdict, "warn").filter(({ rule }) => rule === "exception");
  const label = exceptions.length > 1 ? `Exception 1 of ${exceptions.length}` : "Exception";
  return joinSentences(
    statements.length > 0 &&
      `**Only declared** by the author, and not confirmed by CI: ${statements.join("; ")}.`,
    roborev &&
      roborev.standing !== "verified" &&
      `**roborev** (${roborev.standing.replace("-", " ")}): ${sentence(roborev.summary)}`,
    exceptions[0] && `**${label}:** ${sentence(exceptions[0].message)}`,
  );
}

function explainMutants(message: string): string {
  return message.replace(/(?<= )mutants?(?![\w-])/, "$& (small bugs that CI added on purpose)");
}

function sentence(words: string): string {
  return `${prose(clip(words, MAX_HEADLINE_MESSAGE))}${/[.!?…]$/.test(words) ? "" : "."}`;
}

function joinSentences(...sentences: (string | false | null | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}
