import { resolveBase } from "../../config/base-branch.ts";
import { Refusal, UsageError } from "../../errors.ts";
import { formerCommits, mainCheckout } from "../../git/commits.ts";
import { commitOf, defaultBranch, emptyTree, formerNames, mergeBase } from "../../git/refs.ts";
import type { Work } from "../../ledger/work.ts";
import type { Project } from "../../workspace/project.ts";
import type { WorkingTree } from "../../workspace/tree.ts";
import { readBranch } from "../coverage/branch.ts";
import type { Subject } from "../fetch-reviews.ts";
import { historyOf } from "../records/history.ts";

export interface OnWork {
  work: Work;
  tree: WorkingTree;
}

/** The branch that is checked out, with its work if it has any. It writes nothing, so it also serves a tree with no sp. */
export function localSubject(project: Project, on: OnWork | undefined, named?: string): Subject {
  const { root, repo, config, branch } = project;
  const head = commitOf(repo, "HEAD");
  if (!head)
    throw new Refusal("roborev reviews commits, and there is none yet; commit your work first");
  const base = on ? on.tree.snapshot.base : baseOf(project, head, named);
  if (on && named !== undefined && baseOf(project, head, named) !== base) {
    throw new UsageError(
      "a checkpoint covers all of the work, from the base that it was started on; leave out `--base`",
    );
  }
  const works = on?.tree.works ?? [];
  const history = historyOf(works);
  return {
    root,
    branch: readBranch(repo, base, head),
    history,
    leads: {
      checkout: mainCheckout(repo),
      isElsewhere: false,
      names: [branch, ...formerNames(repo, branch), history.branch ?? branch],
      since: works[0]?.start.ts,
      former: formerCommits(repo, branch, base, head),
    },
    policy: config.roborev,
    // A live gate will ask a daemon for every review, so here too only what a daemon has counts.
    acceptsRecorded: config.roborev.ci === "ledger",
    wantsNotes: true,
  };
}

function baseOf(
  { root, repo, config, branch, warn }: Project,
  head: string,
  named: string | undefined,
): string {
  const name = named ?? config.baseBranch ?? defaultBranch(repo);
  const base =
    name === undefined ? head : mergeBase(repo, head, [resolveBase(root, repo, head, name).commit]);
  if (!base)
    throw new UsageError(
      `this branch has no commit in common with ${name}; pass another \`--base <ref>\``,
    );
  if (base !== head || named !== undefined || (name !== undefined && name !== branch)) return base;
  warn(
    "there is no other branch to compare with, so only the last commit counts; `--base <ref>` takes in more",
  );
  return commitOf(repo, `${head}^`) ?? emptyTree(repo);
}
