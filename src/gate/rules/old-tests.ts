// Rules about tests that were once required: they may change or go, but a reviewer must see it.

import type { Finding } from "../../model/finding.ts";
import type { CommandReport } from "../../proof/results.ts";
import { titleOf } from "../../proof/written.ts";
import { listOf, plural, quotedList } from "../../text.ts";
import type { TaskCheck } from "../task-checks.ts";
import { inTask, nameOf } from "./remedies.ts";

export function judgeBaseTests(base: string, { command, baseTests }: CommandReport): Finding[] {
  if (!baseTests) return [];
  const { files, run, changed, removed, fewer, focusedIn } = baseTests;
  const findings: Finding[] = [];
  if (changed) {
    const names = changed.length > 0 ? `: ${quotedList(changed)}` : "";
    findings.push({
      rule: "old-tests-changed",
      level: "warn",
      message: focusedIn
        ? `${focusedIn} marks tests as the only ones to run, and ${base}'s tests fail without ` +
          `that${names}`
        : `This change edits or deletes tests in ${listOf(files)}, and as ${base} has them ` +
          `they fail on the new code${names}`,
      fix:
        `Decide whether the old behaviour was meant to change; \`${command}\` with ${base}'s ` +
        "tests shows it",
      path: files[0],
      details: run.why,
    });
  }
  const what = [
    focusedIn && `${focusedIn} marks tests as the only ones to run, which switches others off`,
    removed.length > 0 &&
      `This change deletes or skips ${quotedList(removed)}, though the tested code stays`,
    fewer > 0 &&
      !changed &&
      `${plural(fewer, "test")} of ${base} no longer ran, though the tested code stays`,
  ].find(Boolean);
  if (what) {
    const fix = "Bring the tests back, or tell the reviewer why they are no longer needed";
    findings.push({
      rule: "tests-removed",
      level: "warn",
      message: what,
      fix,
      path: focusedIn ?? files[0],
    });
  }
  return findings;
}

/** A test that failed in a task's failing run, and that was skipped rather than made to pass. */
export function judgeSkippedReds(
  checks: TaskCheck[],
  { skippedTitles = [] }: CommandReport,
): Finding[] {
  return checks.flatMap((check): Finding[] => {
    const skipped = check.redTests.filter((name) => skippedTitles.includes(titleOf(name)));
    if (skipped.length === 0) return [];
    return [
      {
        rule: "tests-removed",
        level: "warn",
        message: `${nameOf(check)} skips ${quotedList(skipped)}, which failed in its failing run`,
        fix: inTask(check, "make the test pass, or delete it if it was wrong"),
        ...{ work: check.work, task: check.id, path: check.target.tests[0]?.path },
      },
    ];
  });
}
