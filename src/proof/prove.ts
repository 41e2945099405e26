import { withoutResultCaches } from "../languages/installed.ts";
import { listOf } from "../text.ts";
import { checkTarget } from "./check-target.ts";
import type { Checkout, ProofRequest, RunSettings, Target } from "./request.ts";
import { type CommandReport, hasPassed, type RunResult } from "./results.ts";
import { SandboxPool } from "./sandbox/pool.ts";
import { auditSuite } from "./suite-audit.ts";
import { TestRunner } from "./test-runner.ts";
import { Versions } from "./versions.ts";

/** Runs the commands, and finds out whether each target's tests notice its change. */
export async function prove(
  checkout: Checkout,
  request: ProofRequest,
  settings: RunSettings,
): Promise<CommandReport[]> {
  const { commands, targets, suite, shouldProve = (_, control) => hasPassed(control) } = request;
  if (commands.length === 0) return [];
  const env = withoutResultCaches(settings.env);
  return SandboxPool.with(checkout, { ...settings, env }, async (pool) => {
    const runner = new TestRunner(pool, request, checkout.root);
    const controls = await runner.runControls(
      commands.map((command) => ({
        command,
        label: `${labelOf(targets, command)}, on the new code`,
      })),
    );
    const reports = commands.map(
      (command, index): CommandReport => ({
        command,
        control: controls[index] as RunResult,
        targets: [],
      }),
    );
    const byCommand = new Map(reports.map((report) => [report.command, report]));
    const reportOf = ({ command }: Target) => byCommand.get(command) as CommandReport;
    const versions = await Versions.of(checkout.repo, checkout.changes, pool.first.root);
    const provable = targets.filter((target) => shouldProve(target, reportOf(target).control));
    await runOldCode(runner, versions, provable, [...new Set(provable.map(reportOf))]);
    await inLanes(provable, settings.jobs, async (target) => {
      const { control, old, targets: results } = reportOf(target);
      results.push(await checkTarget(runner, versions, target, control, old as RunResult));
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
    return reports;
  });
}

async function runOldCode(
  runner: TestRunner,
  versions: Versions,
  targets: Target[],
  reports: CommandReport[],
): Promise<void> {
  if (reports.length === 0) return;
  const variant = { swap: await versions.oldSource() };
  await Promise.all(
    reports.map(async (report) => {
      const { command, control } = report;
      const label = `${labelOf(targets, command)}, on the old code`;
      // The old code may be slower, since that is what some changes are for, but not without end.
      const timeoutSeconds = 60 + control.ms / 50;
      report.old = await runner.run(variant, { command, label, timeoutSeconds });
    }),
  );
}

/** Works through the items, `count` at a time. */
async function inLanes<Item>(items: Item[], count: number, work: (item: Item) => Promise<void>) {
  const waiting = items.values();
  const lane = async () => {
    for (const item of waiting) await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(count, items.length) }, lane));
}

function labelOf(targets: Target[], command: string): string {
  const labels = targets.filter((target) => target.command === command).map(({ label }) => label);
  return labels.length > 0 ? listOf(labels) : "The suite";
}
