import { type AuditedChange, audit } from "../../gate/audit.ts";
import { auditHeading, auditRow, auditSummary } from "../../report/audit.ts";
import { plural } from "../../text.ts";
import type { Run } from "../call.ts";
import { paint, say, sayJson, showProgress, warn } from "../output.ts";

const DEFAULT_CHANGES = 20;

export const run: Run = async ({ cwd, flags }) => {
  const { testCommand, count, rows } = audit({
    cwd,
    last: flags.last ?? DEFAULT_CHANGES,
    testCommand: flags.testCmd,
    unconfined: flags.unconfined ?? false,
    onNotice: warn,
    onProgress: showProgress,
  });
  warn(`judging the last ${plural(count, "change")} with \`${testCommand}\`, in a copy`);
  if (!flags.json) say(auditHeading(paint));
  const changes: AuditedChange[] = [];
  try {
    for await (const change of rows) {
      changes.push(change);
      showProgress("");
      if (!flags.json) say(auditRow(change, paint));
    }
  } finally {
    showProgress("");
  }
  if (flags.json) sayJson({ changes });
  else say(`\n${auditSummary(changes)}\n\`sp audit --json\` has each finding, with its fix.`);
  const failure = changes.find(({ verdict }) => verdict === "not-checked")?.findings[0];
  if (failure)
    warn([`${failure.message}. ${failure.fix}`, ...(failure.details ?? [])].join("\n  "));
  return 0;
};
