import { CONFIG } from "../../fs/layout.ts";
import { classifier, isCode } from "../../languages/file-kinds.ts";
import { gapsAtClose } from "../../ledger/rules/closing.ts";
import { isLower, riskAssessor } from "../../ledger/rules/risk.ts";
import { looserThan } from "../../ledger/rules/sync.ts";
import type { Work } from "../../ledger/work.ts";
import { type Finding, workFlag } from "../../model/finding.ts";
import { listOf } from "../../text.ts";
import type { Facts } from "../facts.ts";

type ConfigFacts = Pick<Facts, "base" | "config" | "isFirstConfig" | "proposed" | "tree"> & {
  head: Pick<Facts["head"], "changes">;
};

/** Whether the work followed rules at least as strict as the base's config. */
export function judgeConfig(facts: ConfigFacts): Finding[] {
  return [
    ...changedRules(facts),
    ...facts.tree.works.flatMap((work) => weakenedRules(work, facts)),
  ];
}

/** Whether a first config excuses code in its own pull request that the defaults would judge. */
function excusesOwnCode({ config, head }: ConfigFacts): boolean {
  const usualKind = classifier({ docsDir: "docs", paths: { tests: [], support: [], ignore: [] } });
  const code = head.changes.filter(({ path }) => isCode(path) && usualKind(path) === "source");
  const isLax =
    config.gate.mode === "advise" ||
    !config.tdd ||
    Object.entries(config.gate.rules).some(([id, level]) => id !== "no-ledger" && level === "note");
  return code.some(({ kind }) => isLax || kind !== "source");
}

function changedRules(facts: ConfigFacts): Finding[] {
  const { base, isFirstConfig, proposed } = facts;
  const finding = (level: Finding["level"], message: string, fix: string): Finding[] => [
    { rule: "rules-changed", level, message, fix, path: CONFIG },
  ];
  if (proposed && "problem" in proposed) {
    return finding(
      "block",
      `The config would be unreadable once merged: ${proposed.problem}`,
      "Fix it until `sp config` prints it",
    );
  }
  if (isFirstConfig)
    return finding(
      excusesOwnCode(facts) ? "warn" : "note",
      `${base.name} has no config yet, so this change is judged by its own`,
      "Review the config",
    );
  if (proposed)
    return finding(
      "note",
      `This change edits the config; it is judged by the one on ${base.name}`,
      "Review the config",
    );
  return [];
}

function weakenedRules(work: Work, { base, config, tree }: ConfigFacts): Finding[] {
  const closed = work.tasks.filter((task) => task.status === "done" && task.closes.length > 0);
  const weakened = (message: string, task?: number): Finding => {
    const flag = workFlag(tree.works, work.id);
    const redo = task === undefined ? "" : `, then \`sp reopen ${task}${flag}\``;
    const fix = `Use ${base.name}'s ${CONFIG}, run \`sp sync${flag}\`${redo}, and follow its steps`;
    return { rule: "rules-weakened", level: "block", message, fix, work: work.id, task };
  };
  const looser = closed.length > 0 ? looserThan(work.rules, config) : [];
  const [followed, demanded] = [
    riskAssessor(tree.works, work.rules),
    riskAssessor(tree.works, config),
  ];
  const [ownGaps, baseGaps] = [gapsAtClose([work], work.rules), gapsAtClose(tree.works, config)];
  return [
    ...(looser.length > 0
      ? [weakened(`"${work.plan.title}" ran with ${listOf(looser)}; ${base.name} demands more`)]
      : []),
    ...closed.flatMap((task) => {
      const { risk, because } = demanded(task);
      if (isLower(followed(task).risk, risk)) {
        return weakened(
          `Task ${task.id} closed as ${followed(task).risk} risk, but is ${risk}: ${because}`,
          task.id,
        );
      }
      const own = ownGaps(task).map((gap) => gap.kind);
      return baseGaps(task)
        .filter((gap) => !own.includes(gap.kind))
        .map((gap) =>
          weakened(
            `Task ${task.id} could not close under ${base.name}'s rules: ${gap.message}`,
            task.id,
          ),
        );
    }),
  ];
}
