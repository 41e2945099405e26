import { classifier, scopeOf } from "../../languages/file-kinds.ts";
import { riskAssessor } from "../../ledger/rules/risk.ts";
import { type Finding, workFlag } from "../../model/finding.ts";
import { AS_BASE } from "../../model/fingerprint.ts";
import type { Facts } from "../facts.ts";

/** Whether every changed file is as some closed task left it. */
export function judgeFiles({
  tree,
  config,
  damaged,
  unrecorded,
}: Pick<Facts, "tree" | "config" | "damaged" | "unrecorded">): Finding[] {
  // With no ledger, or one that cannot be read, every file would be untraced, and that is said once
  // elsewhere.
  if (tree.works.length === 0 || damaged.length > 0) return [];
  const kindOf = classifier(config);
  const isInScope = scopeOf(config);
  const late = new Set(unrecorded.paths);
  const assess = riskAssessor(tree.works, config);
  return tree.open.flatMap(([path, fingerprint]): Finding[] => {
    const kind = kindOf(path);
    const claim = tree.claims.get(path);
    if (kind === "ignored" || !isInScope(path)) return [];
    if (!claim || claim.fingerprint === AS_BASE) {
      const isCode = kind !== "support" && late.has(path);
      if (unrecorded.harmless.has(path)) return [];
      return [
        {
          rule: "untraced-file",
          level: isCode ? "block" : "warn",
          message: `${path} changed, and no closed task claims it`,
          fix:
            'Run `sp reopen <task>` for the task that it belongs to, or `sp quick "<what ' +
            'changed>"`, and follow its steps',
          path,
        },
      ];
    }
    const { work, task } = claim;
    const { risk } = assess(task);
    const command = work.abandoned
      ? 'sp quick "<what changed>"'
      : `sp reopen ${task.id}${workFlag(tree.works, work.id)}`;
    const isNewCode = kind === "source" && !unrecorded.harmless.has(path);
    const what = fingerprint === AS_BASE ? "went back to what the base has" : "changed";
    return [
      {
        rule: "stale-review",
        level: risk !== "low" ? "block" : isNewCode ? "warn" : "note",
        message:
          `${path} ${what} after Task ${task.id} ` +
          `${risk === "low" ? "closed" : "was reviewed and closed"}`,
        fix: `Run \`${command}\`, and follow its steps`,
        work: work.id,
        task: task.id,
        path,
      },
    ];
  });
}
