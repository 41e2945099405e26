import { classifier } from "../../languages/file-kinds.ts";
import type { EventOf, Rules } from "../../model/events.ts";
import { AS_BASE, type Content, unseen } from "../../model/fingerprint.ts";
import type { Task } from "../work.ts";

// `sp prove` can replace a task's failing run, but only for the source that it ran on.

/**
 * The task's latest proof, if it succeeded. "exempt" means that the source changed only in
 * comments or types, so that no test could fail for it.
 */
export function latestProof(task: Task): EventOf<"prove"> | undefined {
  const latest = task.evidence.replays.at(-1);
  return latest && ["proven", "weak", "exempt"].includes(latest.proof) ? latest : undefined;
}

/**
 * The source files that the task has claimed since the proof, or is about to claim, with content
 * that the proof did not see. What the task had claimed before the proof was part of it.
 */
export function unprovenSource(
  task: Task,
  proof: EventOf<"prove">,
  rules: Rules,
  aboutToClaim: Content = [],
): string[] {
  const kindOf = classifier(rules);
  const closesSince = task.closes.filter((close) => close.n > proof.n);
  const claims = new Map([...closesSince.flatMap((close) => close.claims), ...aboutToClaim]);
  // A file that is back as the base branch has it leaves nothing to prove.
  const source = [...claims].filter(
    ([path, fingerprint]) => fingerprint !== AS_BASE && kindOf(path) === "source",
  );
  return unseen(proof.seen, source);
}

/** Whether a successful proof covers all the source that the task has claimed. */
export function isReplayed(task: Task, rules: Rules): boolean {
  const proof = latestProof(task);
  return proof !== undefined && unprovenSource(task, proof, rules).length === 0;
}
