import { resolveBase } from "../../config/base-branch.ts";
import { Refusal, UsageError } from "../../errors.ts";
import type { FileChange } from "../../git/changes.ts";
import { formerCommits, mainCheckout } from "../../git/commits.ts";
import {
  commitOf,
  defaultBranch,
  emptyTree,
  formerNames,
  mergeBase,
  tipsOf,
} from "../../git/refs.ts";
import type { Repo } from "../../git/repo.ts";
import { readStatus } from "../../git/status.ts";
import { belongsToOtherTask } from "../../ledger/rules/claims.ts";
import type { Task, Work } from "../../ledger/work.ts";
import type { Config } from "../../model/config.ts";
import { needsReview } from "../content.ts";
import { readBranch } from "../coverage/branch.ts";
import type { ReviewQuery } from "../fetch-reviews.ts";
import { historyOf } from "../records/history.ts";

/** The checkout that a command runs in. It need not have had `sp init`. */
export interface LocalCheckout {
  root: string;
  repo: Repo;
  config: Config;
  branch: string;
  warn: (message: string) => void;
}

/** The work on the checked-out branch, and the parts of the working tree that roborev needs. */
export interface CurrentWork {
  work: Work;
  tree: {
    works: Work[];
    snapshot: { base: string; changes: FileChange[]; status: { uncommitted: string[] } };
  };
}

/** The files that must be committed before a checkpoint. Those of other tasks may wait. */
export function uncommittedFiles({ repo }: LocalCheckout, current?: CurrentWork, task?: Task) {
  const isOtherTasks = current && task ? belongsToOtherTask(current.work, task) : () => false;
  return (current?.tree.snapshot.status ?? readStatus(repo)).uncommitted
    .map((path) => path.slice(repo.prefix.length))
    .filter((path) => needsReview(path) && !isOtherTasks(path));
}

/** The query for the checked-out branch. `baseFlag` is the value of `--base`. */
export function localQuery(
  checkout: LocalCheckout,
  current?: CurrentWork,
  baseFlag?: string,
): ReviewQuery {
  const { root, repo, config, branch } = checkout;
  const head = commitOf(repo, "HEAD");
  if (!head) {
    const problem = "roborev reviews commits, and there is none yet";
    throw new Refusal("no-commits", problem, "commit your work first");
  }
  const base = current ? current.tree.snapshot.base : findBase(checkout, head, baseFlag);
  if (current && baseFlag !== undefined && findBase(checkout, head, baseFlag) !== base) {
    const problem = "a checkpoint covers all of the work, from the base that it was started on";
    throw new UsageError("base-mismatch", problem, "leave out `--base`");
  }
  const works = current?.tree.works ?? [];
  const history = historyOf(works);
  return {
    root,
    branch: readBranch(repo, base, head),
    history,
    hints: {
      checkout: mainCheckout(repo),
      pathMayDiffer: false,
      names: [branch, ...formerNames(repo, branch), history.branch ?? branch],
      since: works[0]?.start.ts,
      formerCommits: formerCommits(repo, branch, base, head),
    },
    policy: config.roborev,
    // A live gate will ask a daemon for every review, so a checkpoint must not accept less.
    trustsLedger: config.roborev.ci !== "live",
    showing: { paths: config.paths, docsDir: config.docsDir, baseTip: baseTipOf(checkout) ?? base },
  };
}

/** Where the team's own roborev settings are. */
function baseTipOf({ repo, config }: LocalCheckout): string | undefined {
  const name = config.baseBranch ?? defaultBranch(repo);
  return name === undefined ? undefined : tipsOf(repo, name)[0]?.commit;
}

function findBase(checkout: LocalCheckout, head: string, baseFlag: string | undefined): string {
  const { root, repo, config, branch, warn } = checkout;
  const name = baseFlag ?? config.baseBranch ?? defaultBranch(repo);
  if (name !== undefined) {
    const base = mergeBase(repo, head, [resolveBase(root, repo, head, name).commit]);
    if (!base) {
      const problem = `this branch has no commit in common with ${name}`;
      throw new UsageError("no-merge-base", problem, "pass another `--base <ref>`");
    }
    if (base !== head || baseFlag !== undefined || name !== branch) return base;
  }
  warn("there is no other branch to compare with, so only the last commit counts; use `--base`");
  return commitOf(repo, `${head}^`) ?? emptyTree(repo);
}
