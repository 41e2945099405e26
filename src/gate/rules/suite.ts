import { CONFIG } from "../../fs/layout.ts";
import type { Work } from "../../ledger/work.ts";
import { type Finding, workFlag } from "../../model/finding.ts";
import { type CommandReport, ranTests } from "../../proof/results.ts";
import { listOf, quotedList } from "../../text.ts";
import type { Facts } from "../facts.ts";
import { proposedSuite, type RunPlan } from "../plan.ts";
import { controlProblem } from "./control.ts";
import { aboutBase, judgeExcused } from "./excused.ts";
import { judgeBaseTests, judgeSkippedReds } from "./old-tests.ts";

type SuiteFacts = Pick<Facts, "base" | "config" | "proposed" | "tree" | "checkout">;
type Reports = ReadonlyMap<string, CommandReport>;

/** Whether the full suite passes, and whether it is still the suite that the base has. */
export function judgeSuites(facts: SuiteFacts, plan: RunPlan, results: Reports): Finding[] {
  const isPlanned = (command: string) => plan.commands.includes(command);
  const main = results.get(plan.suites[0] as string);
  return [
    ...plan.suites.filter(isPlanned).flatMap((command) => failedSuite(facts, command, results)),
    ...judgeExcused(facts.base.name, [...results.values()]),
    ...(main && !plan.controlOnly
      ? [
          ...facts.tree.works.flatMap((work) => finishWithoutTests(facts, work, main, results)),
          ...hiddenTests(facts, main, results),
          ...judgeBaseTests(facts.base.name, main),
          ...judgeSkippedReds(plan.checks, main),
        ]
      : []),
  ];
}

function failedSuite(facts: SuiteFacts, command: string, results: Reports): Finding[] {
  const result = results.get(command);
  const problem = controlProblem(command, result?.control, "suite-failed");
  if (!problem) return [];
  const replacement =
    command === facts.config.testCommand ? results.get(proposedSuite(facts) as string) : undefined;
  if (result && replacement?.control.outcome === "passed") {
    return [
      {
        rule: "rules-weakened",
        level: "block",
        message:
          `This change replaces ${facts.base.name}'s suite with \`${replacement.command}\`, ` +
          `which passes; the old one, \`${command}\`, ${problem.message}`,
        fix:
          `Keep \`${command}\` passing until the new \`testCommand\` is merged, or have a ` +
          "maintainer override the gate",
        path: CONFIG,
        details: problem.details,
      },
    ];
  }
  // A project may have no tests yet, and a change that touches no code did not take them away.
  const touchesCode = facts.checkout.changes.some(
    ({ kind }) => kind === "source" || kind === "test",
  );
  const isHarmless =
    problem.rule === "no-tests-ran" && !touchesCode && !ranTests(result?.baseConfig?.run);
  return [
    {
      ...problem,
      level: isHarmless ? "warn" : "block",
      message: `The suite, \`${command}\`, ${problem.message}${aboutBase(facts.base.name, result)}`,
    },
  ];
}

function finishWithoutTests(
  { tree }: SuiteFacts,
  { id, plan, finished }: Work,
  main: CommandReport,
  results: Reports,
): Finding[] {
  if (
    !finished ||
    finished.cmd === main.command ||
    finished.counts !== null ||
    !ranTests(main.control)
  )
    return [];
  // A shard that did not run the finish's command goes by whether the suite gives counts.
  const again = results.get(finished.cmd)?.control;
  if (again ? ranTests(again) : main.control.counts === null) return [];
  const flag = workFlag(tree.works, id);
  const inPlan =
    finished.cmd === plan.testCommand
      ? `Put the plan's Test command back, run \`sp sync${flag}\`, then run`
      : "Run";
  return [
    {
      rule: "rules-weakened",
      level: "block",
      message:
        `"${plan.title}" was finished with \`${finished.cmd}\`, which shows no tests, in place ` +
        `of the suite, \`${main.command}\``,
      fix: `${inPlan} \`sp finish${flag}\`, and commit the ledger`,
      work: id,
    },
  ];
}

function hiddenTests(
  { base }: SuiteFacts,
  { command, baseConfig }: CommandReport,
  results: Reports,
): Finding[] {
  if (!baseConfig) return [];
  const { files, run, leftOut, passing, unread } = baseConfig;
  const finding = (level: Finding["level"], what: string): Finding[] => [
    {
      rule: "tests-hidden",
      level,
      message: `This change edits ${listOf(files)}, and ${what}`,
      fix:
        `Use ${base.name}'s ${listOf(files)}, run \`${command}\`, and fix what fails. If a ` +
        "test is no longer wanted, edit or delete the test itself",
      path: files[0],
      details: run.why,
    },
  ];
  const under = `under ${base.name}'s configuration`;
  if (leftOut.length > 0)
    return finding("block", `the suite now leaves out what fails ${under}: ${quotedList(leftOut)}`);
  if (unread.length > 0)
    return finding("block", `the suite now passes whatever is in ${listOf(unread)}`);
  if (passing.length === 0) return [];
  // Updating a fixture along with the source is honest, but a hook that turns failures into passes
  // is not. With such a hook, no run can fail an assertion.
  const canFail = [...results.values()].some(
    ({ old, targets }) =>
      old?.asserts ||
      targets.some(({ mutants }) => mutants.some(({ status }) => status === "killed")),
  );
  return finding(
    run.asserts && !canFail ? "block" : "warn",
    `tests that it did not edit fail ${under}: ${quotedList(passing)}`,
  );
}
