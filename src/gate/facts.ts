import type { Repo } from "../git/repo.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import type { Work } from "../ledger/work.ts";
import type { Config } from "../model/config.ts";
import type { Event } from "../model/events.ts";
import type { FileKind } from "../model/file-kind.ts";
import type { Checkout } from "../proof/request.ts";

/** A commit, and how it differs from its merge base with the base branch. */
export interface Range extends Checkout {
  commit: string;
  kindOf: (path: string) => FileKind;
}

/** The part of a change that no ledger records. */
export interface Unrecorded {
  /** It as a task, unless it has no source or tests. */
  task: TaskSummary | null;
  /** Why that task has nothing to prove, or null. */
  exemption: string | null;
  /** The source and test files whose change a ledger should have recorded. */
  paths: string[];
  /** Those that need no record: generated files, and changes of comments or layout. */
  harmless: ReadonlySet<string>;
}

/** What the plan's files and the project's other ledgers say about a work's plan. */
export interface PlanFacts {
  /** How the plan that the work started with asks for less than an approved version before it. */
  cuts: string[];
  /** The tasks that other works have done, at the head or on the base branch. */
  shipped: Set<number>;
  /** Whether no later work in this pull request takes up the same plan. */
  isLatest: boolean;
  /** The tasks that have a ticked box. `isNew` says that the base branch has none for it. */
  ticked: { task: number; line: number; isNew: boolean }[];
  /** The files that its tasks list, and that the head does not have. */
  missing: Set<string>;
  /** The closed tasks that changed only comments or layout. */
  inert: Set<number>;
}

/** A ledger that the pull request adds to. */
export interface Ledger {
  /** Its tasks' `closes` are only those of this pull request. */
  work: Work;
  events: Event[];
  /** The ids of the events that the base already has. */
  merged: Set<string>;
  /** Why the plan or spec at the head is not the approved one in the ledger. */
  drift: string[];
  /** Absent for a quick task. */
  plan?: PlanFacts;
}

/** All that git says about a pull request. Gathering it runs none of the pull request's code. */
export interface Facts {
  root: string;
  repo: Repo;
  base: { name: string; commit: string };
  /** The pull request's own head: what the ledger and approvals are about. */
  head: Range;
  /** What commands run on: the head, or a test merge of it. */
  checkout: Range;
  /** The config at the base's tip, or the pull request's own if it is the first to add one. */
  config: Config;
  isFirstConfig: boolean;
  /**
   * The config as the pull request would leave it, or why it cannot be read; null if it leaves it
   * alone.
   */
  proposed: Config | { problem: string } | null;
  /** Oldest first. */
  ledgers: Ledger[];
  /** `isMerged` says that the base has that ledger too. */
  damaged: { path: string; message: string; isMerged: boolean }[];
  tree: Tree;
  /** The merged commit that the pull request reverts exactly. Its ledgers are then not read. */
  reverted: string | null;
  /** False if `paths.only` leaves out all that the pull request changes. */
  isInScope: boolean;
  unrecorded: Unrecorded;
  /**
   * The tasks of those ledgers under the base's rules, except those closed before this pull
   * request, and then the unrecorded one.
   */
  tasks: TaskSummary[];
}
