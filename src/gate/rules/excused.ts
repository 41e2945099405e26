// Failures that are not the change's doing still have to be seen.

import type { Finding } from "../../model/finding.ts";
import type { CommandReport } from "../../proof/results.ts";
import { listOf, quotedList } from "../../text.ts";

export function judgeExcused(base: string, reports: CommandReport[]): Finding[] {
  const flaky = reports.filter((report) => report.flaky);
  const failing = reports.filter(
    (report) => report.base?.explainsAll || report.base?.failing.length,
  );
  const namesIn = (
    some: CommandReport[],
    namesOf: (report: CommandReport) => string[] | undefined,
  ) =>
    quotedList([...new Set(some.flatMap((report) => namesOf(report) ?? []))]) ||
    listOf(some.map(({ command }) => `\`${command}\``));
  const findings: Finding[] = [];
  if (flaky.length > 0) {
    findings.push({
      rule: "flaky",
      level: "warn",
      message:
        `${namesIn(flaky, (report) => report.flaky)} failed, and then passed on the same code. ` +
        "A flaky test neither blocks a change nor proves one",
      fix: "Check that this change did not make it unreliable, and have it fixed",
    });
  }
  if (failing.length > 0) {
    findings.push({
      rule: "base-failing",
      level: "warn",
      message:
        `${namesIn(failing, (report) => report.base?.failing)} failed here, and already fails on ` +
        `${base} without this change`,
      fix: `Have ${base} fixed. Until then, those tests cannot show what this change breaks`,
    });
  }
  return findings;
}

/** Why a failure that the base branch seems to share is still held against the change. */
export function aboutBase(base: string, report: CommandReport | undefined): string {
  if (!report?.base?.failsToo || report.base.failing.length > 0) return "";
  const { installed } = report.base;
  return installed.length > 0
    ? `. It fails with ${base}'s files too, but on what was installed for this change's ` +
        `${listOf(installed)}`
    : `. It fails on ${base} too, in a way that leaves this change unchecked`;
}
