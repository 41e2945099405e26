import { classifier } from "../languages/file-kinds.ts";
import type { Rules } from "../model/events.ts";
import type { Risk } from "../model/plan.ts";
import { fileListMatcher, filesOf } from "./rules/claims.ts";
import { isReplayed } from "./rules/proofs.ts";
import { acceptance, approves } from "./rules/reviews.ts";
import { riskAssessor } from "./rules/risk.ts";
import { ownTests, pairedReds, verifyOf } from "./rules/runs.ts";
import type { Review, Task, Work } from "./work.ts";

/** What the ledger says about a task. All of it is declared; only the gate verifies anything. */
export interface TaskSummary {
  /** Null for the part of a change that no ledger records, which the gate judges as a task. */
  work: string | null;
  id: number;
  title: string;
  /** What another tool's plan calls it. */
  label?: string;
  status: Task["status"];
  /** Its effective risk, which its files may have raised above the plan's. */
  risk: Risk;
  covers: string[];
  verify: string | null;
  files: { source: string[]; test: string[]; support: string[] };
  /** Source files that it claimed and that its `Files:` field does not list. */
  unlisted: string[];
  ownTests: string[];
  testFirst: "test-first" | "replayed" | "off" | "no-source" | "missing";
  /** Why test-first was off. */
  testFirstReason: string | null;
  /** The latest review. `accepted` is the reason given for leaving its findings unfixed. */
  review: { approved: boolean; by: Review["by"]; rounds: number; accepted: string | null } | null;
  deferred: string | null;
  /** Why it was closed although it changed no code. */
  noCodeReason?: string;
  mutantsAccepted: string | null;
}

/** Returns a function that summarises a task of `works`, under these rules. */
export function summariser(
  works: Work[],
  rules: Rules,
  kindOf = classifier(rules),
): (work: Work, task: Task) => TaskSummary {
  const assess = riskAssessor(works, rules);
  return (work, task) => {
    const files: TaskSummary["files"] = { source: [], test: [], support: [] };
    for (const path of filesOf(task)) {
      const kind = kindOf(path);
      if (kind !== "ignored") files[kind].push(path);
    }
    const { risk } = assess(task);
    const isListed = fileListMatcher(task.files);
    const review = task.evidence.reviews.at(-1);
    return {
      work: work.id,
      id: task.id,
      title: task.title,
      label: task.label,
      status: task.status,
      risk,
      covers: task.covers,
      verify: verifyOf(task),
      files,
      unlisted: listsFiles(work, task) ? files.source.filter((path) => !isListed(path)) : [],
      ownTests: ownTests(task),
      testFirst: testFirstOf(task, rules, files.source),
      testFirstReason: task.testFirst ? null : task.testFirstReason,
      review: review
        ? {
            approved: approves(review),
            by: review.by,
            rounds: task.tally.reviews,
            accepted: acceptance(task, risk, work.rules)?.reason ?? null,
          }
        : null,
      deferred: task.ruling?.kind === "defer" ? task.ruling.reason : null,
      noCodeReason: task.closes.at(-1)?.reason,
      mutantsAccepted: task.mutantsAccepted?.reason ?? null,
    };
  };
}

/** Whether a task has a list of its files. Most other tools' plans only mention some of them. */
export function listsFiles({ plan }: Work, task: Task): boolean {
  return task.files.length > 0 && (plan.format === undefined || plan.format === "superpowers");
}

function testFirstOf(task: Task, rules: Rules, source: string[]): TaskSummary["testFirst"] {
  if (source.length === 0) return "no-source";
  if (!rules.tdd || !task.testFirst) return "off";
  if (pairedReds(task).length > 0) return "test-first";
  return isReplayed(task, rules) ? "replayed" : "missing";
}
