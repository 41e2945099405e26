// What the gate would have said about the changes that a branch has already merged.

import { parseConfig } from "../config/parse.ts";
import { Refusal, UsageError } from "../errors.ts";
import { CONFIG } from "../fs/layout.ts";
import { type MergedChange, mergedChanges } from "../git/history.ts";
import { peekTextAt } from "../git/objects.ts";
import type { Finding } from "../model/finding.ts";
import { withoutSecrets } from "./environment.ts";
import { type Execution, execute } from "./execute.ts";
import type { Facts } from "./facts.ts";
import { configFor, factsOf, openProject } from "./gather.ts";
import { judge } from "./judge.ts";
import { planRuns } from "./plan.ts";
import { judgeExceptions } from "./rules/exceptions.ts";
import type { JudgedFunction, Proof } from "./rules/runs.ts";

/** One row of `sp audit --json`. */
export interface AuditedChange {
  commit: string;
  title: string;
  verdict: "pass" | "blocked" | "not-checked";
  proof: Proof;
  proofNote: string;
  functions: JudgedFunction[];
  findings: Finding[];
}

export interface AuditRequest extends Omit<Execution, "inPlace"> {
  cwd: string;
  last: number;
  testCommand?: string;
}

/** Judges the newest changes first, each as a pull request with no ledger. */
export function audit({ cwd, last, testCommand, ...execution }: AuditRequest) {
  const { root, repo, checkedOut } = openProject(cwd, testCommand);
  const text = peekTextAt(repo, checkedOut, CONFIG);
  const stored = text === undefined ? undefined : parseConfig(text);
  const own = configFor(root, stored?.testCommand || testCommand ? stored : undefined, testCommand);
  const config = { ...own, gate: { ...own.gate, mode: "enforce" as const } };
  const changes = mergedChanges(repo, checkedOut, last);
  if (changes.length === 0) {
    const fix = "merge some work first, or run `git fetch --unshallow` in a shallow clone";
    throw new UsageError(
      "nothing-to-audit",
      "this branch has no changes after its first commit",
      fix,
    );
  }
  const judgeChange = async ({ commit, parent, title }: MergedChange, position: string) => {
    const base = { name: "its parent", commit: parent };
    const commits = { root, repo, config, base, head: commit, checkedOut: commit };
    const onProgress = (line: string) =>
      execution.onProgress(`${position} ${commit.slice(0, 7)} ${line}`);
    const result = await factsOf({ ...commits, ignoresLedgers: true })
      .then((facts) => judgeFacts(facts, { ...execution, onProgress, inPlace: false }))
      .catch((error) => {
        if (error instanceof Refusal) return notChecked(error.message, []);
        throw error;
      });
    return withoutSecrets<AuditedChange>({ commit, title, ...result }, process.env);
  };
  async function* rows(): AsyncGenerator<AuditedChange> {
    for (const [index, change] of changes.entries())
      yield await judgeChange(change, `[${index + 1}/${changes.length}]`);
  }
  return { testCommand: config.testCommand as string, count: changes.length, rows: rows() };
}

type Result = Omit<AuditedChange, "commit" | "title">;

async function judgeFacts(facts: Facts, execution: Execution): Promise<Result> {
  const { task, exemption, paths } = facts.unrecorded;
  // The suite passed when this was merged, and today's run would use today's dependencies.
  if (!task || (exemption !== null && paths.length === 0)) {
    const proofNote = exemption ?? "it changes no source";
    return { verdict: "pass", proof: "exempt", proofNote, functions: [], findings: [] };
  }
  const plan = planRuns(facts, {});
  const results = await execute(facts.checkout, facts.config, plan, execution);
  const verdict = judge(facts, { plan, results, roborev: null, commandsOnly: true });
  // What fails before and after a merged change is most likely broken by today's dependencies.
  const findings = [...verdict.findings, ...judgeExceptions(facts)].map(
    (one): Finding => (one.rule === "base-failing" ? { ...one, level: "note" } : one),
  );
  const [run] = verdict.runs;
  if (run?.outcome !== "passed") {
    const failure = findings.filter(({ level }) => level === "block");
    return notChecked(
      "its suite does not pass here today",
      failure.map((one) => ({ ...one, rule: "not-checked", level: "warn" })),
    );
  }
  const { proof = "not-checked", proofNote = "" } = verdict.tasks[0] ?? {};
  return { verdict: verdict.verdict, proof, proofNote, functions: verdict.functions, findings };
}

function notChecked(proofNote: string, findings: Finding[]): Result {
  return { verdict: "not-checked", proof: "not-checked", proofNote, functions: [], findings };
}
