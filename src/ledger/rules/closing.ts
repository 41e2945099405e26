import { classifier } from "../../languages/file-kinds.ts";
import type { EventOf, Rules } from "../../model/events.ts";
import { type Content, differences, unseen } from "../../model/fingerprint.ts";
import { listOf } from "../../text.ts";
import { type Close, openDependencies, type Task, type Work } from "../work.ts";
import { belongsToOtherTask, type Claim, filesOf } from "./claims.ts";
import { latestProof, unprovenSource } from "./proofs.ts";
import { acceptance, approves, isCapped, mayReview, rulingAdvice } from "./reviews.ts";
import { type Assessment, riskAssessor } from "./risk.ts";
import { isGreen, isMatched, isRed, lastVerify, pairedReds, verifyOf } from "./runs.ts";

/** Evidence that a task lacks. The message ends with the command that supplies it. */
export interface Gap {
  kind: "green" | "red" | "review";
  message: string;
}

/** A task at the moment when it closes. */
interface Closing extends Assessment {
  task: Task;
  /** The counter of the closing event. */
  at: number;
  rules: Rules;
  claims: Content;
  /** The files that differ from how a run, a proof or a review saw them. */
  changedSince: (event: { n: number; seen: Content }) => string[];
}

/** A branch's changes, compared with what its tasks have claimed. */
export interface Tree {
  works: Work[];
  claims: Map<string, Claim>;
  /** The changes that no closed task has claimed with their current content. */
  open: Content;
  /** The new path of each claimed file that the base branch has since renamed. */
  moved: Map<string, string>;
}

/** The same branch, with one work replaced by its newer state. */
export function withWork<Branch extends Tree>(tree: Branch, work: Work): Branch {
  return { ...tree, works: tree.works.map((other) => (other.id === work.id ? work : other)) };
}

export function dependencyGap(work: Work, task: Task): string | undefined {
  const open = openDependencies(work, task);
  if (open.length === 0) return undefined;
  return `it depends on Task ${listOf(open)}; close that first (\`sp show ${open[0]}\`)`;
}

/** What a task would claim if it closed now, at what risk, and the evidence that it lacks. */
export function previewClose(
  work: Work,
  task: Task,
  tree: Tree,
): Assessment & { claims: Content; gaps: Gap[] } {
  const isOtherTasks = belongsToOtherTask(work, task);
  const claims = tree.open.filter(([path]) => !isOtherTasks(path));
  const paths = new Set(claims.map(([path]) => path));
  const assessment = riskAssessor(tree.works, work.rules)(task, [...paths]);
  const gaps = findGaps({
    ...assessment,
    task,
    at: work.clock + 1,
    rules: work.rules,
    claims,
    changedSince: ({ n, seen }) =>
      differences(seen, claims).filter((path) => {
        const isClaimedSince = (tree.claims.get(path)?.n ?? 0) > n;
        return paths.has(path) || !(isOtherTasks(path) || isClaimedSince);
      }),
  });
  return { ...assessment, claims, gaps };
}

/** The evidence that a done task lacked under these rules when it last closed. */
export function gapsAtClose(works: Work[], rules: Rules): (task: Task) => Gap[] {
  const assess = riskAssessor(works, rules);
  return (task) => {
    const { n, claims } = task.closes.at(-1) as Close;
    const changedSince = ({ seen }: { seen: Content }) => unseen(seen, claims);
    return findGaps({ ...assess(task), task, at: n, rules, claims, changedSince });
  };
}

function findGaps(closing: Closing): Gap[] {
  const found = [
    ["red", redGap(closing)],
    ["green", greenGap(closing)],
    ["review", reviewGap(closing)],
  ] as const;
  return found.flatMap(([kind, message]) => (message ? [{ kind, message }] : []));
}

function greenGap({ task, changedSince }: Closing): string | null {
  const verify = verifyOf(task);
  const fix = `run \`sp test ${task.id} --expect pass${verify === null ? " -- <command>" : ""}\``;
  const green = lastVerify(task);
  const latest = task.evidence.runs.at(-1);
  if (!latest) return `it has no passing run; ${fix}`;
  if (latest.expect === "fail") return `it has no passing run since its failing one; ${fix}`;
  if (!isGreen(latest)) return `its latest run did not count as a pass; ${fix}`;
  if (!green || !isGreen(green)) {
    const since = task.reopenedAt ? " since it was reopened" : "";
    return `its own Verify command, \`${verify}\`, has not passed${since}; ${fix}`;
  }
  const changed = changedSince(green);
  if (changed.length === 0) return null;
  // A file that differs after each passing run is probably written by the tests.
  const previous = task.evidence.runs.at(-2);
  const keepsChanging =
    previous &&
    isGreen(previous) &&
    differences(previous.seen, latest.seen).some((path) => changed.includes(path));
  const hint = keepsChanging ? "git-ignore what the tests themselves write, and " : "";
  return `${listOf(changed)} changed after the last passing run; ${hint}${fix}`;
}

function redGap(closing: Closing): string | null {
  const { task, rules, claims } = closing;
  if (!rules.tdd || !task.testFirst) return null;
  const kindOf = classifier(rules);
  const isSource = (path: string) => kindOf(path) === "source";
  const changesSource = [...claims.map(([path]) => path), ...filesOf(task)].some(isSource);
  if (!changesSource || pairedReds(task).length > 0) return null;

  const proof = latestProof(task);
  if (proof) {
    const changed = changedSinceProof(closing, proof).filter(isSource);
    if (changed.length === 0) return null;
    return `${listOf(changed)} changed after the proof; run \`sp prove ${task.id}\` again`;
  }
  const prove = `if the code is already written, run \`sp prove ${task.id}\``;
  const red = task.evidence.runs.findLast(isRed);
  if (!red) {
    return (
      "it changes source and has no failing run; write the test, then run " +
      `\`sp test ${task.id} --expect fail\`, or ${prove}`
    );
  }
  // The passing run may simply be still to come, and greenGap reports that.
  if (!task.evidence.runs.some((run) => run.n > red.n && isGreen(run))) return null;
  const printing = isMatched(red) ? "" : `, and print "${red.match}"`;
  return (
    `its failing run, \`${red.cmd}\`, has no matching passing run: after a file changes, ` +
    `the same command or one of the tests that failed must pass${printing}; ${prove}`
  );
}

/** Includes changes that the proof saw and that were then undone: it may have relied on them. */
function changedSinceProof(closing: Closing, proof: EventOf<"prove">): string[] {
  const { task, rules, claims, changedSince } = closing;
  const claimed = new Map(claims);
  const undone = changedSince(proof).filter((path) => !claimed.has(path));
  return [...new Set([...unprovenSource(task, proof, rules, claims), ...undone])];
}

function reviewGap({ task, at, rules, risk, because, changedSince }: Closing): string | null {
  const accepted = acceptance(task, risk, rules);
  if (accepted) {
    const changed = changedSince(accepted);
    if (changed.length === 0) return null;
    const problem = `${listOf(changed)} changed after its findings were accepted`;
    return `${problem}; ${rulingAdvice(task, risk)}`;
  }
  const review = task.evidence.reviews.at(-1);
  const level = `it is ${risk} risk${because ? ` (${because})` : ""}`;
  const command = `\`sp review ${task.id} --verdict ...${risk === "high" ? " --by agent" : ""}\``;
  if (!review) {
    return risk === "low" ? null : `${level} and has no review; record one with ${command}`;
  }
  if (isCapped(task, rules, at) || !mayReview(task, rules, review)) {
    return (
      `its reviews reached the limit of ${rules.maxReviewRounds} rounds, ` +
      `and the last still asks for changes; ${rulingAdvice(task, risk)}`
    );
  }
  if (!approves(review)) {
    return `its latest review asks for changes; make them, then record another with ${command}`;
  }
  if (risk === "low") return null;
  const record = `and record that with ${command}`;
  if (risk === "high" && review.by === "self") {
    return `${level}, so its author cannot approve it; have it reviewed, ${record}`;
  }
  const changed = changedSince(review);
  if (changed.length === 0) return null;
  return (
    `${listOf(changed)} changed after the approval; ` +
    `have \`sp diff ${task.id}\` reviewed again, ${record}`
  );
}
