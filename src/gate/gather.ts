import { resolveBase } from "../config/base-branch.ts";
import { parseConfig } from "../config/parse.ts";
import { Refusal, UsageError } from "../errors.ts";
import { CONFIG } from "../fs/layout.ts";
import { findRoot } from "../fs/root.ts";
import { changedFiles } from "../git/changes.ts";
import { isShallow } from "../git/fetch.ts";
import { peekTextAt, readTextAt } from "../git/objects.ts";
import { commitOf, mergeBase } from "../git/refs.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { classifier } from "../languages/file-kinds.ts";
import { filesOf } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import { summariser } from "../ledger/summary.ts";
import { isOpen, type Task } from "../ledger/work.ts";
import type { Config } from "../model/config.ts";
import { compareTree } from "../workspace/tree.ts";
import type { Facts, Ledger, Range } from "./facts.ts";
import { readLedgers } from "./ledgers.ts";

export interface GateTarget {
  cwd: string;
  /** A branch or commit. Default: the team's base branch. */
  base?: string;
  /** The pull request's own head, where a test merge is checked out. Default: HEAD. */
  head?: string;
}

export function gather(named: GateTarget): Facts {
  // A change that deletes the config is still judged by the base's.
  const root = findRoot(named.cwd) ?? named.cwd;
  const repo = openRepo(root);
  const checkedOut = commitOf(repo, "HEAD");
  if (!checkedOut)
    throw new UsageError(
      "no-commit",
      "the gate judges commits, and this branch has none",
      "commit your work first",
    );
  const headCommit = named.head === undefined ? checkedOut : commitOf(repo, named.head);
  if (!headCommit)
    throw new UsageError(
      "unknown-commit",
      `this clone does not have commit ${named.head}`,
      "fetch it",
    );
  const base = resolveBase(root, repo, headCommit, named.base);
  const baseText = peekTextAt(repo, base.commit, CONFIG);
  const text = baseText ?? readTextAt(repo, headCommit, CONFIG);
  if (text === undefined) {
    throw new UsageError(
      "no-config",
      `neither ${base.name} nor this branch has ${CONFIG} committed`,
      "run `sp init`, and commit it",
    );
  }
  const config = parseConfig(text, baseText === undefined ? CONFIG : `${base.name}:${CONFIG}`);
  const head = rangeOf({ root, repo }, headCommit, base, config);
  const { ledgers, damaged } = readLedgers(repo, head);
  const works = ledgers.map((ledger) => ledger.work);
  const summarise = summariser(works, config);
  const tree = compareTree(repo, head.mergeBase, head.changes, works);
  return {
    root,
    repo,
    base,
    head,
    checkout: checkedOut === headCommit ? head : rangeOf({ root, repo }, checkedOut, base, config),
    config,
    isFirstConfig: baseText === undefined,
    proposed:
      baseText !== undefined && head.changes.some(({ path }) => path === CONFIG)
        ? proposedConfig(repo, headCommit)
        : null,
    ledgers,
    damaged,
    tree,
    tasks: ledgers.flatMap((ledger) =>
      tasksToJudge(ledger, tree).map((task) => summarise(ledger.work, task)),
    ),
  };
}

function tasksToJudge({ work, merged }: Ledger, { claims }: Tree): Task[] {
  return work.tasks.filter((task) => {
    if (task.ruling?.kind === "defer") return !merged.has(task.ruling.id);
    // Abandoned work cannot be reopened, so its tasks are judged only while they still claim a
    // file.
    if (work.abandoned) return filesOf(task).some((path) => claims.get(path)?.task === task);
    return isOpen(task) || task.closes.length > 0;
  });
}

function rangeOf(
  { root, repo }: Pick<Facts, "root" | "repo">,
  commit: string,
  base: Facts["base"],
  config: Config,
): Range {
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
  const kindOf = classifier(config);
  const changes = changedFiles(repo, shared, commit).map((file) => ({
    ...file,
    kind: kindOf(file.path),
  }));
  return { root, repo, commit, mergeBase: shared, changes };
}

function proposedConfig(repo: Repo, commit: string): Facts["proposed"] {
  try {
    return parseConfig(readTextAt(repo, commit, CONFIG) ?? "");
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.message };
    throw error;
  }
}
