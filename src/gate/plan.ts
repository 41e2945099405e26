import type { Claim } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import { isReplayed } from "../ledger/rules/proofs.ts";
import { lastVerify } from "../ledger/rules/runs.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import type { Task, TestRun, Work } from "../ledger/work.ts";
import { workFlag } from "../model/finding.ts";
import type { Change } from "../workspace/snapshot.ts";
import type { Facts } from "./facts.ts";
import { claimHistory, isGone, renames, type TaskFile } from "./rules/history.ts";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface Scope {
  /** Only this share of the distinct commands. */
  shard?: Shard;
  /** In a merge queue only Verify and the suite run again. */
  queue?: boolean;
}

/** A task to prove, with all that the ledger says about how to read its runs. */
export interface Trial {
  work: string;
  id: number;
  /** How commands name it: "2", or "2 --work <id>". */
  handle: string;
  command: string;
  /** Only `sp prove` tries a task that has not closed. */
  isOpen: boolean;
  /** Why it needs no proof, or null. */
  exemption: string | null;
  /** Whether it closed on a red of its own that its change turned to green. */
  claimsRed: boolean;
  /** Whether `sp prove` has passed for it, so that its tests need not be those of a red. */
  isReplayed: boolean;
  /** Its files that still differ from the base's. */
  source: TaskFile[];
  tests: TaskFile[];
  own: string[];
  /** Those of them that are another task's own too, and so may fail for the lack of that one's code. */
  coOwned: string[];
  /** Whether its last green named them as passing. If not, they may have been renamed since the red. */
  ownIsCertain: boolean;
  /** The own tests of all tasks. */
  owned: ReadonlySet<string>;
  sharesVerify: boolean;
  /** Whether an earlier task changed one of its source files. */
  mayMend: boolean;
  /** Whether a task that closed later claimed a test file, and so may have renamed or removed tests in plain sight. */
  testsClaimedSince: boolean;
  /** Whether a later task with source and tests of its own claimed one of its test files, and so may have replaced its tests. */
  testsHandedOn: boolean;
  /** Its test files that changed after the last task to claim them closed, and of those, the ones that are gone. */
  editedTests: string[];
  lostTests: string[];
  /** How many tests passed in the ledger's latest green of its Verify; 0 if it does not say. */
  passedThen: number;
  mutantsAccepted: string | null;
}

/** What the gate will run. It follows from the facts alone, so every job that has the same facts has the same plan. */
export interface RunPlan {
  /** Each once, suites first. */
  commands: string[];
  /** The full suites, of every shard; the base's comes first. */
  suites: string[];
  trials: Trial[];
  /** Whether to run no more than each command as it is. */
  controlOnly: boolean;
}

type Given = Pick<Facts, "config" | "proposed" | "tree" | "tasks" | "checkout">;

export function planRuns(facts: Given, { shard, queue = false }: Scope): RunPlan {
  const works = facts.tree.works.filter((work) => !work.abandoned);
  const finishes = works.flatMap((work) => work.finished ?? []);
  const named = [
    facts.config.testCommand,
    proposedSuite(facts),
    ...works.map((work) => work.plan.testCommand),
  ];
  const suites = distinct(named.some(Boolean) ? named : finishes.map(({ cmd }) => cmd));
  // The ledger cannot say whether a finish that gave no numbers ran tests; its output can.
  const doubted = queue
    ? []
    : finishes.filter(({ counts }) => counts === null).map(({ cmd }) => cmd);
  const trials = trialsOf(facts.tasks, facts.tree, facts.checkout.changes);
  const all = distinct([...suites, ...trials.map(({ command }) => command), ...doubted]);
  const commands = all.filter((_, index) => !shard || index % shard.count === shard.index - 1);
  return {
    commands,
    suites,
    trials: trials.filter(({ command }) => commands.includes(command)),
    controlOnly: queue,
  };
}

/** The suite that the change's own config names. */
export function proposedSuite({ proposed }: Pick<Facts, "proposed">): string | null {
  return proposed && "testCommand" in proposed ? proposed.testCommand : null;
}

function distinct(commands: (string | null)[]): string[] {
  return [...new Set(commands.filter((command) => command !== null))];
}

/** The trials of those of these tasks that are done. */
export function trialsOf(summaries: TaskSummary[], tree: Tree, changes: Change[]): Trial[] {
  const done = summaries.filter((task) => task.status === "done" && task.verify !== null);
  const changed = new Set(changes.map(({ path }) => path));
  const open = new Map(tree.open);
  const owned = new Set(done.flatMap((task) => task.ownTests));
  const history = claimHistory(tree.works);
  const whereNow = renames(tree);
  const closed = done.map((summary) => {
    const work = tree.works.find(({ id }) => id === summary.work) as Work;
    const task = work.tasks[summary.id - 1] as Task;
    const files = history.get(task) as Map<string, TaskFile>;
    const stillChanged = (paths: string[]) =>
      paths
        .map((path) => whereNow(files.get(path) as TaskFile))
        .filter(({ path }) => changed.has(path));
    const source = stillChanged(summary.files.source);
    const [green, at] = [lastVerify(task), Math.max(...task.closes.map(({ n }) => n))];
    return { summary, task, green, at, source, tests: stillChanged(summary.files.test) };
  });
  const withSource = closed.filter(({ source }) => source.length > 0);
  const owners = new Map<string, number>();
  for (const name of withSource.flatMap(({ summary }) => summary.ownTests))
    owners.set(name, (owners.get(name) ?? 0) + 1);
  const heirs = new Set(
    withSource.filter(({ summary }) => summary.ownTests.length > 0).map(({ task }) => task),
  );
  const lastTestClaim = Math.max(
    ...closed.filter(({ summary }) => summary.files.test.length > 0).map(({ at }) => at),
  );
  return closed.map(({ summary, task, green, at, source, tests }) => {
    const alike = closed.filter((other) => other.summary.verify === summary.verify);
    const lastClaimers = summary.files.test.map((path) => (tree.claims.get(path) as Claim).task);
    const editedTests = summary.files.test.filter((path) => open.has(path));
    return {
      work: summary.work,
      id: summary.id,
      handle: `${summary.id}${workFlag(tree.works, summary.work)}`,
      command: summary.verify as string,
      isOpen: false,
      exemption: exemptionOf(summary, source),
      claimsRed: summary.testFirst === "test-first",
      isReplayed: isReplayed(
        task,
        (tree.works.find(({ id }) => id === summary.work) as Work).rules,
      ),
      source,
      tests,
      own: summary.ownTests,
      coOwned: summary.ownTests.filter((name) => (owners.get(name) as number) > 1),
      ownIsCertain: green?.namesEveryPass === true,
      owned,
      sharesVerify: alike.some((other) => other.summary !== summary && other.source.length > 0),
      mayMend: source.some(({ found }) => found !== null),
      testsClaimedSince: lastTestClaim > at,
      testsHandedOn: lastClaimers.some((other) => other !== task && heirs.has(other)),
      editedTests,
      lostTests: editedTests.filter((path) => isGone(open.get(path))),
      passedThen: latest(alike.flatMap((other) => other.green ?? []))?.counts?.passed ?? 0,
      mutantsAccepted: summary.mutantsAccepted,
    };
  });
}

function latest(runs: TestRun[]): TestRun | undefined {
  return runs.toSorted((a, b) => a.n - b.n).at(-1);
}

function exemptionOf({ testFirst, files }: TaskSummary, source: TaskFile[]): string | null {
  if (source.length === 0)
    return files.source.length > 0
      ? "its source is no longer part of the change"
      : "it changes no source";
  return testFirst === "off" ? "test-first is off" : null;
}
