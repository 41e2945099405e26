import { resolveBase } from "../config/base-branch.ts";
import { detectSuite, detectTestFilesCommand } from "../config/detect.ts";
import { parseConfig } from "../config/parse.ts";
import { Refusal, UsageError } from "../errors.ts";
import { CONFIG, HOME } from "../fs/layout.ts";
import { findRoot, findWorktree } from "../fs/root.ts";
import { changedFiles } from "../git/changes.ts";
import { isShallow } from "../git/fetch.ts";
import { peekTextAt, readTextAt } from "../git/objects.ts";
import { commitOf, mergeBase } from "../git/refs.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { scopeOf } from "../languages/file-kinds.ts";
import { filesOf } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import { summariser } from "../ledger/summary.ts";
import { isComplete, isOpen, type Task } from "../ledger/work.ts";
import type { Config } from "../model/config.ts";
import { compareTree } from "../workspace/tree.ts";
import type { Facts, Ledger, Range } from "./facts.ts";
import { withKinds } from "./kinds.ts";
import { readLedgers } from "./ledgers.ts";
import { revertedChange } from "./revert.ts";
import { findUnrecorded } from "./unrecorded.ts";

export interface GateTarget {
  cwd: string;
  /** A branch or commit. Default: the team's base branch. */
  base?: string;
  /** The pull request's own head, where a test merge is checked out. Default: HEAD. */
  head?: string;
  /** The pull request's description. */
  description?: string;
  /** The full suite, in place of the config's or the detected one. */
  testCommand?: string;
}

/** Where the project is, and which commit is checked out. */
export function openProject(cwd: string, testCommand?: string) {
  // A change that deletes the config is still judged by the base's.
  const hasOwnTests = () => testCommand !== undefined || detectSuite(cwd).testCommand !== null;
  const root = findRoot(cwd) ?? (hasOwnTests() ? cwd : (findWorktree(cwd) ?? cwd));
  const repo = openRepo(root);
  const checkedOut = commitOf(repo, "HEAD");
  if (checkedOut) return { root, repo, checkedOut };
  throw new UsageError(
    "no-commit",
    "the gate judges commits, and this branch has none",
    "commit your work first",
  );
}

/** The rules for a project that has no config: its own test command, and no need of a ledger. */
export function configFor(root: string, stored: Config | undefined, given?: string): Config {
  if (stored && (given ?? stored.testCommand) === stored.testCommand) return stored;
  const { testCommand, testReports, build } =
    given === undefined ? detectSuite(root) : { testCommand: given, testReports: [], build: null };
  if (testCommand === null) {
    throw new UsageError(
      "no-test-command",
      `this project has no ${CONFIG} committed, and sp cannot tell how its tests are run`,
      'pass `--test-cmd "<command>"`, or run `sp init` and commit the config',
    );
  }
  const config = stored ?? parseConfig("gate: {rules: {no-ledger: note}}");
  return {
    ...config,
    testCommand,
    gate: { ...config.gate, build: config.gate.build ?? build },
    testReports: [...config.testReports, ...testReports],
    testFilesCommand: detectTestFilesCommand(root, testCommand) ?? null,
  };
}

export async function gather(named: GateTarget): Promise<Facts> {
  const { root, repo, checkedOut } = openProject(named.cwd, named.testCommand);
  const head = named.head === undefined ? checkedOut : commitOf(repo, named.head);
  if (!head)
    throw new UsageError(
      "unknown-commit",
      `this clone does not have commit ${named.head}`,
      "fetch it",
    );
  const base = resolveBase(root, repo, head, named.base);
  const baseText = peekTextAt(repo, base.commit, CONFIG);
  const text = baseText ?? readTextAt(repo, head, CONFIG);
  const where = baseText === undefined ? CONFIG : `${base.name}:${CONFIG}`;
  const config = configFor(
    root,
    text === undefined ? text : parseConfig(text, where),
    named.testCommand,
  );
  const { description } = named;
  const facts = await factsOf({ root, repo, base, head, checkedOut, config, description });
  const editsConfig =
    baseText !== undefined && facts.head.changes.some(({ path }) => path === CONFIG);
  return {
    ...facts,
    isFirstConfig: baseText === undefined && text !== undefined,
    proposed: editsConfig ? proposedConfig(repo, head) : null,
  };
}

interface Commits extends Pick<Facts, "root" | "repo" | "base" | "config"> {
  head: string;
  checkedOut: string;
  description?: string;
  /** Judges the change as if it had no ledger. */
  ignoresLedgers?: boolean;
}

/** The facts about one change under these rules, except for what it does to the rules. */
export async function factsOf(commits: Commits): Promise<Facts> {
  const { root, repo, base, config, checkedOut, description = "" } = commits;
  const head = rangeOf(commits, commits.head);
  const reverted = revertedChange(head)?.commit;
  const { ledgers, damaged } =
    reverted || commits.ignoresLedgers
      ? { ledgers: [], damaged: [] }
      : readLedgers(head, base.commit);
  const works = ledgers.map((ledger) => ledger.work);
  const summarise = summariser(works, config, head.kindOf);
  const tree = compareTree(repo, head.mergeBase, head.changes, works);
  const unrecorded = await findUnrecorded({ head, tree, config, description, reverted });
  const recorded = ledgers.flatMap((ledger) =>
    tasksToJudge(ledger, tree).map((task) => summarise(ledger.work, task)),
  );
  // What an open task or an unreadable ledger has not claimed is no change of its own.
  const isPending =
    damaged.length > 0 || recorded.some(({ status }) => status !== "done" && status !== "deferred");
  const task = isPending ? null : unrecorded.task;
  const isInScope = scopeOf(config);
  return {
    ...{ root, repo, base, head, config, ledgers, damaged, tree },
    checkout: checkedOut === commits.head ? head : rangeOf(commits, checkedOut),
    isFirstConfig: false,
    proposed: null,
    reverted: reverted ?? null,
    isInScope:
      head.changes.some(({ path }) => isInScope(path) && !path.startsWith(`${HOME}/ledger/`)) ||
      !config.paths.only.length,
    unrecorded: { ...unrecorded, task },
    tasks: task ? [...recorded, task] : recorded,
  };
}

function tasksToJudge({ work, merged }: Ledger, { claims }: Tree): Task[] {
  const isLeftForLater = isComplete(work);
  return work.tasks.filter((task) => {
    if (task.ruling?.kind === "defer") return !merged.has(task.ruling.id);
    // Abandoned work cannot be reopened, so its tasks are judged only while they still claim a
    // file.
    if (work.abandoned) return filesOf(task).some((path) => claims.get(path)?.task === task);
    return (isOpen(task) && !isLeftForLater) || task.closes.length > 0;
  });
}

function rangeOf({ root, repo, base, config }: Commits, commit: string): Range {
  const shared = mergeBase(repo, commit, [base.commit]);
  if (!shared) {
    throw isShallow(repo)
      ? new UsageError(
          "shallow-clone",
          `this clone is too shallow to show where the branch left ${base.name}`,
          "run `git fetch --unshallow` (for actions/checkout, set `fetch-depth: 0`)",
        )
      : new UsageError(
          "no-merge-base",
          `this branch has no commit in common with ${base.name}`,
          "pass `--base <ref>`",
        );
  }
  const files = changedFiles(repo, shared, commit);
  const kinds = withKinds(repo, { base: base.commit, head: commit }, config, files);
  return { root, repo, commit, mergeBase: shared, ...kinds };
}

function proposedConfig(repo: Repo, commit: string): Facts["proposed"] {
  try {
    return parseConfig(readTextAt(repo, commit, CONFIG) ?? "");
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.message };
    throw error;
  }
}
