import type { RoborevVerdict } from "../roborev/gate.ts";
import type { Facts } from "./facts.ts";
import type { Finding } from "./finding.ts";
import type { RunPlan, Scope } from "./plan.ts";
import type { CommandResult } from "./results.ts";
import { judgeConfig } from "./rules/config.ts";
import { judgeExceptions } from "./rules/exceptions.ts";
import { judgeFiles } from "./rules/files.ts";
import { judgeLedgers } from "./rules/ledger.ts";
import { type JudgedRun, type JudgedTask, judgeRuns } from "./rules/runs.ts";

/** What `sp gate --json` prints. */
export interface Verdict {
  version: 1;
  verdict: "pass" | "blocked";
  base: Facts["base"];
  head: string;
  /** Blocks first, then warnings, then notes. */
  findings: Finding[];
  tasks: JudgedTask[];
  runs: JudgedRun[];
  roborev: Omit<RoborevVerdict, "findings"> | null;
}

export interface Observations extends Scope {
  plan: RunPlan;
  results: CommandResult[];
  roborev: RoborevVerdict | null;
}

const LEVELS: Finding["level"][] = ["block", "warn", "note"];

export function judge(facts: Facts, { plan, results, roborev, queue }: Observations): Verdict {
  const { findings: ofRuns, tasks, runs } = judgeRuns(facts, plan, results);
  const ofLedger = queue ? [] : [judgeLedgers, judgeFiles, judgeConfig, judgeExceptions].flatMap((rule) => rule(facts));
  const findings = [...ofLedger, ...ofRuns, ...(roborev?.findings ?? [])];
  findings.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  return {
    version: 1,
    verdict: findings.some((finding) => finding.level === "block") ? "blocked" : "pass",
    base: facts.base,
    head: facts.head.commit,
    findings,
    tasks,
    runs,
    roborev: roborev && { standing: roborev.standing, summary: roborev.summary },
  };
}
