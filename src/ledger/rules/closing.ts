import { classifier } from "../../languages/file-kinds.ts";
import type { Rules } from "../../model/events.ts";
import { type Content, differences, unseen } from "../../model/fingerprint.ts";
import { listOf } from "../../text.ts";
import { type Close, openDependencies, type Task, type Work } from "../work.ts";
import { type Claim, filesOf, isAnothers } from "./claims.ts";
import { acceptance, approves, isCapped, mayReview, rulingAdvice } from "./reviews.ts";
import { type Assessment, assessor } from "./risk.ts";
import { isGreen, isMatched, isRed, isReplayed, lastVerify, pairedReds, verifyOf } from "./runs.ts";

/** Something that a task lacks, and the command that supplies it. */
export interface Gap {
  kind: "green" | "red" | "review";
  message: string;
}

/** A task as it is, or was, when it closes. */
interface Closing extends Assessment {
  task: Task;
  /** The counter of the closing event. */
  at: number;
  rules: Rules;
  changesSource: boolean;
  /** The files that are not as a run or review saw them. */
  changedSince: (saw: { n: number; seen: Content }) => string[];
}

/** The branch as it is now. */
export interface Tree {
  works: Work[];
  claims: Map<string, Claim>;
  open: Content;
  /** For a claimed file that the base has since renamed, its new path. */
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

/** What a task would claim if it closed now, at what risk, and all that stands in its way. */
export function tryClose(
  work: Work,
  task: Task,
  tree: Tree,
): Assessment & { claims: Content; gaps: Gap[] } {
  const anothers = isAnothers(work, task);
  const claims = tree.open.filter(([path]) => !anothers(path));
  const paths = new Set(claims.map(([path]) => path));
  const kindOf = classifier(work.rules);
  const assessment = assessor(tree.works, work.rules)(task, [...paths]);
  const closing: Closing = {
    ...assessment,
    task,
    at: work.clock + 1,
    rules: work.rules,
    changesSource: [...paths, ...filesOf(task)].some((path) => kindOf(path) === "source"),
    changedSince: ({ n, seen }) =>
      differences(seen, claims).filter((path) => {
        const claimedSince = (tree.claims.get(path)?.n ?? 0) > n;
        return paths.has(path) || !(anothers(path) || claimedSince);
      }),
  };
  return { ...assessment, claims, gaps: gaps(closing) };
}

/** What a done task lacked for the files that it claimed when it last closed, under these rules. */
export function gapsAtClose(works: Work[], rules: Rules): (task: Task) => Gap[] {
  const assess = assessor(works, rules);
  const kindOf = classifier(rules);
  return (task) => {
    const close = task.closes.at(-1) as Close;
    return gaps({
      ...assess(task),
      task,
      at: close.n,
      rules,
      changesSource: filesOf(task).some((path) => kindOf(path) === "source"),
      changedSince: ({ seen }) => unseen(seen, close.claims),
    });
  };
}

function gaps(closing: Closing): Gap[] {
  const found = [
    ["red", redGap(closing)],
    ["green", greenGap(closing)],
    ["review", reviewGap(closing)],
  ] as const;
  return found.flatMap(([kind, message]) => (message ? [{ kind, message }] : []));
}

function greenGap({ task, changedSince }: Closing): string | null {
  const verify = verifyOf(task);
  const run = `run \`sp test ${task.id} --expect pass${verify === null ? " -- <command>" : ""}\``;
  const green = lastVerify(task);
  const latest = task.evidence.runs.at(-1);
  if (!latest) return `it has no passing run; ${run}`;
  if (!isGreen(latest)) return `its latest run is not a counted pass; ${run}`;
  if (!green || !isGreen(green)) {
    return `its own Verify, \`${verify}\`, has not passed${task.reopenedAt ? " since it was reopened" : ""}; ${run}`;
  }
  const changed = changedSince(green);
  if (changed.length === 0) return null;
  const before = task.evidence.runs.at(-2);
  const keepsChanging =
    before &&
    isGreen(before) &&
    differences(before.seen, latest.seen).some((path) => changed.includes(path));
  return `${listOf(changed)} changed after the last passing run; ${keepsChanging ? "git-ignore what the tests themselves write, and " : ""}${run}`;
}

function redGap({ task, rules, changesSource }: Closing): string | null {
  if (
    !rules.tdd ||
    !task.testFirst ||
    !changesSource ||
    isReplayed(task) ||
    pairedReds(task).length > 0
  )
    return null;
  const replay = `if the code is already written, run \`sp prove ${task.id}\``;
  const red = task.evidence.runs.findLast(isRed);
  if (!red) {
    return `it changes source and has no failing run; write the test, then run \`sp test ${task.id} --expect fail\`, or ${replay}`;
  }
  // The green that will answer it may simply be still to come, and has a gap of its own.
  if (!task.evidence.runs.some((run) => run.n > red.n && isGreen(run))) return null;
  const needs = isMatched(red) ? "" : ` that prints "${red.match}"`;
  return `its failing run, \`${red.cmd}\`, pairs with no pass: that takes a change to a file, then a pass${needs} of the same command or of a test that it failed; ${replay}`;
}

function reviewGap({ task, at, rules, risk, because, changedSince }: Closing): string | null {
  const review = task.evidence.reviews.at(-1);
  const accepted = acceptance(task, risk, rules);
  const level = `it is ${risk} risk${because ? ` (${because})` : ""}`;
  const record = `\`sp review ${task.id} --verdict ...${risk === "high" ? " --by agent" : ""}\``;
  if (accepted) {
    const changed = changedSince(accepted);
    if (changed.length === 0) return null;
    return `${listOf(changed)} changed after its findings were accepted; ${rulingAdvice(task, risk)}`;
  }
  if (!review)
    return risk === "low" ? null : `${level} and has no review; record one with ${record}`;
  if (isCapped(task, rules, at) || !mayReview(task, rules, review)) {
    return `its reviews reached the limit of ${rules.maxReviewRounds} rounds with changes still asked for; ${rulingAdvice(task, risk)}`;
  }
  if (!approves(review))
    return `its latest review asks for changes; make them, then record another with ${record}`;
  if (risk === "low") return null;
  if (risk === "high" && review.by === "self") {
    return `${level}, so its author cannot approve it; have it reviewed, and record that with ${record}`;
  }
  const changed = changedSince(review);
  if (changed.length === 0) return null;
  return `${listOf(changed)} changed after the approval; have \`sp diff ${task.id}\` reviewed again, and record that with ${record}`;
}
