import { type Finding, LEVELS } from "../model/finding.ts";
import type { CommandReport } from "../proof/results.ts";
import type { ListedFinding } from "../roborev/findings/policy.ts";
import type { Facts } from "./facts.ts";
import type { RunPlan, Scope, Shard } from "./plan.ts";
import type { RoborevVerdict } from "./roborev-check.ts";
import { judgeConfig } from "./rules/config.ts";
import { judgeExceptions } from "./rules/exceptions.ts";
import { judgeFiles } from "./rules/files.ts";
import { judgeLedgers } from "./rules/ledger.ts";
import { withLevels } from "./rules/levels.ts";
import { judgePull, type Pull, type PullVerdict } from "./rules/pull.ts";
import { type JudgedFunction, type JudgedRun, type JudgedTask, judgeRuns } from "./rules/runs.ts";
import { judgeTraceability, tasksToCome } from "./rules/traceability.ts";

/** What `sp gate --json` prints. Its findings are blocks first, then warnings, then notes. */
export interface Verdict extends PullVerdict {
  version: 1;
  /** In `advise` mode it is always a pass, and the findings show what would have blocked. */
  verdict: "pass" | "blocked";
  mode: Facts["config"]["gate"]["mode"];
  base: Facts["base"];
  head: string;
  /**
   * Which rules were applied: all, or only those about commands, in a `run` job or a merge queue.
   */
  rules: "all" | "commands" | "queue";
  /** Set when only this share of the commands ran. */
  shard: Shard | null;
  works: {
    id: string;
    title: string;
    requirements: { id: string; text: string }[];
    /** The plan's tasks that are left for a later pull request. */
    toCome?: { id: number; title: string }[];
  }[];
  tasks: JudgedTask[];
  /** The changed functions of the tasks that were checked. */
  functions: JudgedFunction[];
  runs: JudgedRun[];
  roborev: (Pick<RoborevVerdict, "standing" | "summary"> & { findings: ListedFinding[] }) | null;
}

export interface Observations extends Scope {
  plan: RunPlan;
  results: CommandReport[];
  /** Why results that other jobs should have handed over are not among them. */
  lost?: string[];
  /** Leaves the ledger, roborev and approvals to another job. */
  commandsOnly?: boolean;
  roborev: RoborevVerdict | null;
  pull?: Pull | null;
}

const LEDGER_RULES = [judgeLedgers, judgeTraceability, judgeFiles, judgeConfig, judgeExceptions];

export function judge(facts: Facts, observed: Observations): Verdict {
  const { plan, results, lost = [], roborev, pull = null } = observed;
  const rules = observed.queue ? "queue" : observed.commandsOnly ? "commands" : "all";
  const { findings: ofRuns, tasks, functions, runs } = judgeRuns(facts, plan, results);
  const ofLedgers =
    rules === "all" && facts.isInScope ? LEDGER_RULES.flatMap((rule) => rule(facts)) : [];
  const all = withLevels(facts.config, [
    ...lost.map(lostResults),
    ...ofRuns,
    ...ofLedgers,
    ...(roborev?.findings ?? []),
  ]);
  const { findings, approval, override } =
    rules === "all" && facts.isInScope
      ? judgePull(facts, all, pull)
      : { findings: all, approval: null, override: null };
  const { mode } = facts.config.gate;
  const isBlocked = mode === "enforce" && findings.some(({ level }) => level === "block");
  return {
    version: 1,
    verdict: isBlocked ? "blocked" : "pass",
    mode,
    base: facts.base,
    head: facts.head.commit,
    rules,
    shard: observed.shard ?? null,
    findings: LEVELS.flatMap((level) => findings.filter((finding) => finding.level === level)),
    approval,
    override,
    works: facts.ledgers.map((ledger) => {
      const { id, plan } = ledger.work;
      const toCome = tasksToCome(ledger).map(({ id, title }) => ({ id, title }));
      return {
        id,
        title: plan.title,
        requirements: plan.spec?.requirements ?? [],
        ...(toCome.length > 0 && { toCome }),
      };
    }),
    tasks,
    functions,
    runs,
    roborev: roborev && {
      standing: roborev.standing,
      summary: roborev.summary,
      findings: roborev.reviewed,
    },
  };
}

function lostResults(message: string): Finding {
  const fix =
    "Read the log of the job that runs the commands, fix what stopped it, and re-run all jobs";
  return { rule: "not-checked", level: "block", message, fix };
}
