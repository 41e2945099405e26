import { CONFIG } from "../../fs/layout.ts";
import type { Work } from "../../ledger/work.ts";
import { type Finding, workFlag } from "../../model/finding.ts";
import type { CommandResult, Seen } from "../../proof/results.ts";
import { listOf } from "../../text.ts";
import type { Facts } from "../facts.ts";
import { proposedSuite, type RunPlan } from "../plan.ts";
import { controlProblem, quoted } from "./control.ts";

type Given = Pick<Facts, "base" | "config" | "proposed" | "tree" | "checkout">;
type Results = ReadonlyMap<string, CommandResult>;

/** Whether the full suite passes, and whether it is still the suite that the base has. */
export function judgeSuites(facts: Given, plan: RunPlan, results: Results): Finding[] {
  const isPlanned = (command: string) => plan.commands.includes(command);
  const main = results.get(plan.suites[0] as string);
  return [
    ...plan.suites.filter(isPlanned).flatMap((command) => failedSuite(facts, command, results)),
    ...(main && !plan.controlOnly
      ? [
          ...facts.tree.works.flatMap((work) => hollowFinish(facts, work, main, results)),
          ...hiddenTests(facts, main, results),
          ...changedTests(facts, main),
        ]
      : []),
  ];
}

function failedSuite(facts: Given, command: string, results: Results): Finding[] {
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
        message: `This change replaces ${facts.base.name}'s suite with \`${replacement.command}\`, which passes; the old one, \`${command}\`, ${problem.message}`,
        fix: `Keep \`${command}\` passing until the new \`testCommand\` is merged, or have a maintainer override the gate`,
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
    problem.rule === "no-tests-ran" && !touchesCode && !ranTests(result?.baseConfig?.seen);
  return [
    {
      ...problem,
      level: isHarmless ? "warn" : "block",
      message: `The suite, \`${command}\`, ${problem.message}`,
    },
  ];
}

export function ranTests(seen: Seen | undefined): boolean {
  return seen?.showsTests === true && seen.outcome !== "no-tests";
}

function hollowFinish(
  { tree }: Given,
  { id, plan, finished }: Work,
  main: CommandResult,
  results: Results,
): Finding[] {
  if (
    !finished ||
    finished.cmd === main.command ||
    finished.counts !== null ||
    !ranTests(main.control)
  )
    return [];
  // In a shard that did not run the finish's command, a suite that gives numbers settles it.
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
      message: `"${plan.title}" was finished with \`${finished.cmd}\`, which shows no tests, in place of the suite, \`${main.command}\``,
      fix: `${inPlan} \`sp finish${flag}\`, and commit the ledger`,
      work: id,
    },
  ];
}

function hiddenTests(
  { base }: Given,
  { command, baseConfig }: CommandResult,
  results: Results,
): Finding[] {
  if (!baseConfig) return [];
  const { files, seen, leftOut, passing, unread } = baseConfig;
  const finding = (level: Finding["level"], what: string): Finding[] => [
    {
      rule: "tests-hidden",
      level,
      message: `This change edits ${listOf(files)}, and ${what}`,
      fix: `Take ${base.name}'s ${listOf(files)}, run \`${command}\`, and mend what fails; a test that is no longer wanted is to be edited or deleted in plain sight`,
      path: files[0],
      details: seen.why,
    },
  ];
  const under = `under ${base.name}'s configuration`;
  if (leftOut.length > 0)
    return finding("block", `the suite now leaves out what fails ${under}: ${quoted(leftOut)}`);
  if (unread.length > 0)
    return finding("block", `the suite now passes whatever is in ${listOf(unread)}`);
  if (passing.length === 0) return [];
  // A fixture that follows the source is honest, and a hook that turns failures into passes is not. With the second,
  // no run can fail an assertion.
  const canFail = [...results.values()].some(
    ({ old, trials }) =>
      old?.asserts || trials.some(({ mutants }) => mutants.some(({ fate }) => fate === "caught")),
  );
  return finding(
    seen.asserts && !canFail ? "block" : "warn",
    `tests that it did not edit fail ${under}: ${quoted(passing)}`,
  );
}

function changedTests({ base }: Given, { command, baseTests }: CommandResult): Finding[] {
  if (!baseTests || !["failed", "did-not-load", "unknown"].includes(baseTests.seen.outcome))
    return [];
  const { files, seen } = baseTests;
  const names = seen.failed.length > 0 ? `: ${quoted(seen.failed.map(({ name }) => name))}` : "";
  return [
    {
      rule: "old-tests-changed",
      level: "warn",
      message: `This change edits or deletes tests in ${listOf(files)}, and as ${base.name} has them they fail on the new source${names}`,
      fix: `Decide whether the old behaviour was meant to change; \`${command}\` with ${base.name}'s tests shows it`,
      path: files[0],
      details: seen.why,
    },
  ];
}
