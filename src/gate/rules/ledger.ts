import { ledgerPath } from "../../fs/layout.ts";
import { gapsAtClose } from "../../ledger/rules/closing.ts";
import { reasonAfter } from "../../ledger/rules/sync.ts";
import { isComplete, isOpen, type Work } from "../../ledger/work.ts";
import { type Finding, workFlag } from "../../model/finding.ts";
import { listOf } from "../../text.ts";
import type { Facts } from "../facts.ts";

type LedgerFacts = Pick<Facts, "ledgers" | "damaged" | "unrecorded" | "config">;

/**
 * Whether there is a ledger, and whether it is intact, is finished, and follows its plan and its
 * own rules.
 */
export function judgeLedgers(facts: LedgerFacts): Finding[] {
  const works = facts.ledgers.map((ledger) => ledger.work);
  return [
    ...noLedger(facts),
    ...facts.damaged.map(
      ({ path, message, isMerged }): Finding => ({
        rule: "ledger-invalid",
        level: "block",
        message,
        fix: isMerged
          ? "Put it back as the base branch has it. Only an exact revert may remove a ledger"
          : "Restore the file from git history, or delete it and run `sp finish` where the " +
            "work was done, which writes it again from the journal",
        path,
      }),
    ),
    ...facts.ledgers.flatMap(({ work, drift, merged }) => [
      ...closedAgainstRules(work, works, merged),
      ...unfinished(work, works),
      ...drift.map(
        (problem): Finding => ({
          rule: "traceability",
          level: "block",
          message: `The committed plan is not the approved one that the ledger follows: ${problem}`,
          fix:
            "Commit the plan and spec that were followed; or fix them until `sp plan check " +
            `${work.plan.path}\` passes, then run \`sp sync${workFlag(works, work.id)}\``,
          work: work.id,
          path: work.plan.path as string,
        }),
      ),
    ]),
  ];
}

function noLedger({ config, unrecorded, ledgers, damaged }: LedgerFacts): Finding[] {
  const code = unrecorded.paths;
  if (code.length === 0 || ledgers.length > 0 || damaged.length > 0) return [];
  return [
    {
      rule: "no-ledger",
      level: "block",
      message: `${listOf(code)} changed, and no ledger records the work`,
      fix:
        config.gate.rules["no-ledger"] === "note"
          ? "Nothing is needed, since the change is judged as one task"
          : 'Commit .superpowers/ledger if the work was recorded; else run `sp quick "<what ' +
            'changed>"` and follow its steps',
    },
  ];
}

function closedAgainstRules(work: Work, works: Work[], merged: Set<string>): Finding[] {
  const invalid = (message: string, fix: string, task?: number): Finding => {
    return {
      rule: "ledger-invalid",
      level: "block",
      message,
      fix,
      work: work.id,
      task,
      path: ledgerPath(work.id),
    };
  };
  // Other work's claims are left out here. A risk that they raise is checked by `judgeConfig`.
  const gapsOf = gapsAtClose([work], work.rules);
  const closed = work.tasks.filter((task) => task.status === "done" && task.closes.length > 0);
  return [
    ...closed.flatMap((task) =>
      [
        ...task.closedBefore.map((id) => `Task ${id} was still open`),
        ...gapsOf(task).map((gap) => gap.message),
      ].map((gap) =>
        invalid(
          `Task ${task.id} was closed against the rules: ${gap}`,
          `Run \`sp reopen ${task.id}${workFlag(works, work.id)}\`, and close it again with ` +
            `\`sp done ${task.id}\``,
          task.id,
        ),
      ),
    ),
    ...work.syncs
      .filter((sync, index) => !merged.has(sync.id) && !sync.reason && !reasonAfter(work, index))
      .flatMap((sync) => sync.changes.filter((change) => change.easier))
      .map((change) =>
        invalid(
          `The work was made easier with no reason: ${change.text}`,
          `Run \`sp sync --reason "<why>"${workFlag(works, work.id)}\`, and commit the ledger`,
        ),
      ),
  ];
}

function unfinished(work: Work, works: Work[]): Finding[] {
  const open = work.tasks.filter(isOpen).map((task) => task.id);
  if (work.abandoned || isComplete(work)) return [];
  const finish = `\`sp finish${workFlag(works, work.id)}\`, and commit the ledger`;
  return [
    {
      rule: "unfinished",
      level: "block",
      message:
        `"${work.plan.title}" is not finished: ` +
        `${open.length > 0 ? `task ${listOf(open)} still open` : "`sp finish` has not passed"}`,
      fix:
        open.length > 0
          ? `Close every task (\`sp next\` shows how), run ${finish}. To ship only the closed ` +
            "tasks, add `--partial`"
          : `Run ${finish}`,
      work: work.id,
    },
  ];
}
