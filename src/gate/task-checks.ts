import type { Change } from "../git/changes.ts";
import type { Claim } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import { isReplayed } from "../ledger/rules/proofs.ts";
import { lastVerify } from "../ledger/rules/runs.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import type { Task, TestRun, Work } from "../ledger/work.ts";
import { workFlag } from "../model/finding.ts";
import { blobOf } from "../model/fingerprint.ts";
import { type OwnTests, type Target, type TargetFile, UNKNOWN_TESTS } from "../proof/request.ts";
import type { Unrecorded } from "./facts.ts";
import { claimHistory, isGone, renames } from "./task-files.ts";

/** A task to check: the target that proof gets, and what else the ledger says about judging it. */
export interface TaskCheck {
  /** Null for the part of the change that no ledger records. */
  work: string | null;
  id: number;
  /** What a command needs after the task's number to find its work: "" or " --work <id>". */
  workFlag: string;
  /** Only `sp prove` checks a task that is still open. */
  isOpen: boolean;
  /** Why it needs no proof, or null. */
  exemption: string | null;
  target: Target & { ownTests: OwnTests };
  /** Whether a task that closed later claimed a test file, and so may have renamed its tests. */
  testsClaimedSince: boolean;
  /** Its test files that were deleted or reverted after the last task to claim them closed. */
  lostTests: string[];
  /**
   * How many tests were skipped in the ledger's latest run of its Verify. Null if that is not
   * known, or if that run did not see the tests as they are now.
   */
  skippedThen: number | null;
  /** Every test that failed in one of its failing runs. */
  redTests: string[];
  /** The commands that change a task refuse one whose work was abandoned. */
  isAbandoned: boolean;
  mutantsAccepted: string | null;
}

/** A check for each of these tasks that is done. */
export function checksOf(summaries: TaskSummary[], tree: Tree, changes: Change[]): TaskCheck[] {
  const closed = closedTasks(summaries, tree, changes);
  const changedSince = new Map(tree.open);
  const ofAllTargets = new Set(closed.flatMap(({ summary }) => summary.ownTests));
  const withSource = closed.filter(({ source }) => source.length > 0);
  const ownerCounts = new Map<string, number>();
  for (const name of withSource.flatMap(({ summary }) => summary.ownTests)) {
    ownerCounts.set(name, (ownerCounts.get(name) ?? 0) + 1);
  }
  const withOwnTests = new Set(
    withSource.filter(({ summary }) => summary.ownTests.length > 0).map(({ task }) => task),
  );
  const lastTestClaim = Math.max(
    ...closed
      .filter(({ summary }) => summary.files.test.length > 0)
      .map(({ closedAt }) => closedAt),
  );
  const kinds = new Map(changes.map(({ path, kind }) => [path, kind]));
  const hasEditedSupport = tree.open.some(([path]) => kinds.get(path) === "support");
  return closed.map(({ summary, task, rules, green, closedAt, source, tests, isAbandoned }) => {
    const sameVerify = closed.filter((other) => other.summary.verify === summary.verify);
    const lastClaimers = summary.files.test.map((path) => (tree.claims.get(path) as Claim).task);
    const editedFiles = summary.files.test.filter((path) => changedSince.has(path));
    const latestGreen = latest(sameVerify.flatMap((other) => other.green ?? []));
    // A task with no test file has its tests in its source, or uses older ones.
    const hasOwnFiles = summary.files.test.length > 0;
    const files = hasOwnFiles ? summary.files.test : summary.files.source;
    const changedBy = (other: (typeof closed)[number]) =>
      files.some((path) => tree.claims.get(path)?.task === other.task) ||
      (!hasOwnFiles && other.summary.files.test.length > 0);
    const sawTestsAsTheyAre = (run: TestRun | undefined) =>
      run !== undefined &&
      !hasEditedSupport &&
      !tree.open.some(
        ([path]) => files.includes(path) || (!hasOwnFiles && kinds.get(path) === "test"),
      ) &&
      closed.filter(changedBy).every((other) => other.green === run || other.closedAt < run.n);
    const ownTests: OwnTests = {
      names: summary.ownTests,
      shared: summary.ownTests.filter((name) => (ownerCounts.get(name) as number) > 1),
      ofAllTargets,
      areCertain: green?.namesEveryPass === true,
      failedFirst: summary.testFirst === "test-first",
      // A test that was added after the code has no failing run. `sp prove` makes it count.
      othersCount: isReplayed(task, rules),
      sharesCommand: sameVerify.some((other) => other.task !== task && other.source.length > 0),
      mayBeReplaced: lastClaimers.some((other) => other !== task && withOwnTests.has(other)),
      editedFiles,
      areUnchanged: sawTestsAsTheyAre(green),
      passedThen: latestGreen?.counts?.passed ?? 0,
    };
    const { id, mutantsAccepted } = summary;
    const work = summary.work as string;
    const command = summary.verify as string;
    return {
      work,
      id,
      workFlag: workFlag(tree.works, work),
      isOpen: false,
      exemption: exemptionOf(summary, source),
      target: { key: `${work} ${id}`, label: `Task ${id}`, command, source, tests, ownTests },
      testsClaimedSince: lastTestClaim > closedAt,
      lostTests: editedFiles.filter((path) => isGone(changedSince.get(path))),
      skippedThen: sawTestsAsTheyAre(latestGreen) ? (latestGreen?.counts?.skipped ?? null) : null,
      redTests: [...new Set(task.evidence.runs.flatMap(({ failed }) => failed))],
      isAbandoned,
      mutantsAccepted,
    };
  });
}

/** The check for what no ledger records. Any test that is not a recorded task's may prove it. */
export function unrecordedCheck(
  { task, exemption }: Unrecorded,
  { claims }: Tree,
  changes: Change[],
  recorded: TaskCheck[],
): TaskCheck | undefined {
  if (!task?.verify) return undefined;
  const filesOf = (paths: string[]) => {
    const wanted = new Set(paths);
    return changes
      .filter(({ path }) => wanted.has(path))
      .map(({ path, fingerprint }): TargetFile => {
        const claimed = claims.get(path)?.fingerprint;
        const found = claimed === undefined || isGone(claimed) ? null : blobOf(claimed);
        return { path, found, left: blobOf(fingerprint), isShared: found !== null };
      });
  };
  const ownTests: OwnTests = {
    ...UNKNOWN_TESTS,
    ofAllTargets: recorded[0]?.target.ownTests.ofAllTargets ?? new Set(),
    // A failure may be that of a recorded task whose tests have no known names.
    sharesCommand: recorded.some(
      ({ target }) => target.source.length > 0 && target.ownTests.names.length === 0,
    ),
  };
  const source = exemption === null ? filesOf(task.files.source) : [];
  const tests = filesOf(task.files.test);
  return {
    ...{ work: null, id: task.id, workFlag: "", isOpen: false, isAbandoned: false },
    ...{ testsClaimedSince: false, lostTests: [], skippedThen: null, mutantsAccepted: null },
    exemption: exemption ?? exemptionOf(task, source),
    redTests: [],
    target: {
      key: "unrecorded",
      label: "This change",
      command: task.verify,
      source,
      tests,
      ownTests,
    },
  };
}

/** Each done task, with those of its files that still differ from the base's. */
function closedTasks(summaries: TaskSummary[], tree: Tree, changes: Change[]) {
  const changed = new Set(changes.flatMap(({ path, isGenerated }) => (isGenerated ? [] : path)));
  const history = claimHistory(tree);
  const followRenames = renames(tree);
  const done = summaries.filter(({ work, status, verify }) => work && status === "done" && verify);
  return done.map((summary) => {
    const work = tree.works.find(({ id }) => id === summary.work) as Work;
    const task = work.tasks[summary.id - 1] as Task;
    const files = history.get(task) as Map<string, TargetFile>;
    const stillChanged = (paths: string[]) =>
      paths
        .map((path) => followRenames(files.get(path) as TargetFile))
        .filter(({ path }) => changed.has(path));
    return {
      summary,
      task,
      rules: work.rules,
      isAbandoned: work.abandoned !== null,
      green: lastVerify(task),
      closedAt: Math.max(...task.closes.map(({ n }) => n)),
      source: stillChanged(summary.files.source),
      tests: stillChanged(summary.files.test),
    };
  });
}

function latest(runs: TestRun[]): TestRun | undefined {
  return runs.toSorted((a, b) => a.n - b.n).at(-1);
}

function exemptionOf({ testFirst, files }: TaskSummary, source: TargetFile[]): string | null {
  if (source.length > 0) return testFirst === "off" ? "test-first is off" : null;
  return files.source.length > 0
    ? "its source is generated, or is no longer part of the change"
    : "it changes no source";
}
