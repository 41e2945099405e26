import { withoutResultCaches } from "../languages/installed.ts";
import { listOf } from "../text.ts";
import { compareWithBase } from "./base-failures.ts";
import { checkTarget, resultFor } from "./check-target.ts";
import { findDoubt } from "./doubts.ts";
import { checkFunctions } from "./functions/check-functions.ts";
import { inLanes } from "./lanes.ts";
import { OldCodeRunner } from "./readings.ts";
import type { Checkout, ProofRequest, RunSettings, Target } from "./request.ts";
import { type CommandReport, hasPassed, type RunResult } from "./results.ts";
import { SandboxPool } from "./sandbox/pool.ts";
import { auditSuite } from "./suite-audit.ts";
import { TestRunner } from "./test-runner.ts";
import { Versions } from "./versions.ts";
import { testsTouchedBy } from "./written.ts";

/** More tests than this seldom fail by chance in one run. */
const FEW_FAILURES = 3;

/** Runs the commands, and finds out whether each target's tests notice its change. */
export async function prove(
  checkout: Checkout,
  request: ProofRequest,
  settings: RunSettings,
): Promise<CommandReport[]> {
  const { commands, targets, suite, project } = request;
  const { shouldProve = (_, control) => hasPassed(control) } = request;
  if (commands.length === 0) return [];
  const env = withoutResultCaches(settings.env);
  return SandboxPool.with(checkout, { ...settings, env }, async (pool) => {
    const runner = new TestRunner(pool, request, checkout.root);
    const testFiles = targets.flatMap(({ tests }) => tests.slice(0, 3).map(({ path }) => path));
    const versions = await Versions.of(checkout.repo, checkout.changes, pool.first.root);
    const controls = await runner.runControls(
      commands.map((command) => ({
        command,
        label: `${labelOf(targets, command)}, on the new code`,
        // Many runners print the files that they load, though not the tests that pass.
        watchFor: project.suites.includes(command) ? testFiles : [],
      })),
      (failure) => compareWithBase(pool, versions, checkout, failure),
    );
    const reports = controls.map(
      (control, index): CommandReport => ({
        command: commands[index] as string,
        ...control,
        targets: [],
      }),
    );
    const byCommand = new Map(reports.map((report) => [report.command, report]));
    const reportOf = ({ command }: Target) => byCommand.get(command) as CommandReport;
    const provable = targets.filter((target) => shouldProve(target, reportOf(target).control));
    const oldSource = provable.length > 0 ? await versions.oldSource() : new Map();
    const oldCode = new OldCodeRunner(runner, versions, oldSource, project);
    await runOldCode(oldCode, versions, provable, [...new Set(provable.map(reportOf))]);
    const { functions } = request;
    const checked = targets.filter((one) => functions?.shouldCheck(one, reportOf(one).control));
    const withReports = new Map(checked.map((target) => [target, reportOf(target)]));
    const found =
      functions &&
      (await checkFunctions(runner, versions, withReports, { ...functions, ...project }));
    for (const target of checked.filter((one) => !provable.includes(one))) {
      reportOf(target).targets.push(resultFor(target, found?.get(target)));
    }
    await inLanes(provable, settings.jobs, async (target) => {
      const { control, old: usual, targets: results } = reportOf(target);
      const other = await oldCode.tryOtherReadings(target, control, usual as RunResult);
      const old = other.readings?.old ?? (usual as RunResult);
      const result = {
        ...(await checkTarget(runner, versions, target, control, old, found?.get(target))),
        ...other,
      };
      const isSettled = result.isInert || result.runsOtherCode || result.doubt;
      const context = { runner, oldCode, versions, project, target, control, old };
      if (!isSettled)
        result.doubt = await findDoubt({
          ...context,
          isUsual: old === usual,
          functions: result.functions,
        });
      results.push(result);
    });
    const report = suite && byCommand.get(suite.command);
    if (
      report &&
      !report.control.inBuild &&
      ["passed", "no-tests"].includes(report.control.outcome)
    ) {
      Object.assign(
        report,
        await auditSuite({ ...suite, control: report.control, runner, versions }),
      );
    }
    return reports.map((one) => ({ ...one, flaky: runner.flakyIn(one.command) }));
  });
}

async function runOldCode(
  oldCode: OldCodeRunner,
  versions: Versions,
  targets: Target[],
  reports: CommandReport[],
): Promise<void> {
  await Promise.all(
    reports.map(async (report) => {
      const { command, control } = report;
      const label = `${labelOf(targets, command)}, on the old code`;
      report.old = await oldCode.run(oldCode.usual, command, control, label);
      // A test that the change did not write may have failed by chance.
      const { failed } = report.old;
      const isWritten = failed.length > 0 ? await testsTouchedBy(versions, true) : () => true;
      const hasNewTests = versions.changes.some(
        (change) => versions.isTest(change) && change.after,
      );
      const loaded = report.old.outcome !== "did-not-load";
      const isDoubtful =
        failed.length <= FEW_FAILURES &&
        (failed.length > 0 ? !failed.some(({ name }) => isWritten(name)) : !hasNewTests && loaded);
      if (isDoubtful) report.old = await oldCode.confirm(command, control, label);
    }),
  );
}

function labelOf(targets: Target[], command: string): string {
  const labels = targets.filter((target) => target.command === command).map(({ label }) => label);
  return labels.length > 0 ? listOf(labels) : "The suite";
}
