import { CONFIG, HOME, LOCAL, ledgerPath } from "../fs/layout.ts";
import { isShallow } from "../git/fetch.ts";
import { peekTextAt } from "../git/objects.ts";
import { commitOf, defaultBranch, tipsOf } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { git } from "../git/run.ts";
import { fault, faultFrom, ok, type Result, warning } from "../model/check.ts";
import type { Config } from "../model/config.ts";
import { ignoreProblem } from "../workspace/ignored.ts";

/** The first whose `rev-parse` takes `--end-of-options`. */
const OLDEST_GIT = "2.30";

export function checkGit(repo: Repo): Result[] {
  const version = /\d+\.\d+(\.\d+)?/.exec(git(repo, ["version"]))?.[0] ?? "";
  if (version.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0)
    return [fault(`git ${version} is too old`, `install git ${OLDEST_GIT} or later`)];
  // Brings out git's own complaint about a damaged repository, or one that it does not trust.
  git(repo, ["rev-parse", "--git-dir"]);
  return isShallow(repo)
    ? [
        warning(
          "this clone is shallow, so the merge base may be missing",
          "run `git fetch --unshallow`",
        ),
      ]
    : [ok(`git ${version}`)];
}

export function checkSettings(config: Config, repo: Repo | undefined): Result[] {
  const results: Result[] = [];
  if (config.testCommand === null)
    results.push(
      warning(
        "no testCommand is set, so the gate has no full suite",
        'run `sp config testCommand "<command>"`',
      ),
    );
  const head = repo && commitOf(repo, "HEAD");
  if (repo && (!head || peekTextAt(repo, head, CONFIG) === undefined))
    results.push(warning(`${CONFIG} is not committed`, `commit the ${HOME} folder`));
  if (repo && head) results.push(...checkBase(config, repo));
  return results.length > 0
    ? results
    : [ok(`${CONFIG} is valid; the full suite is \`${config.testCommand}\``)];
}

function checkBase({ baseBranch }: Config, repo: Repo): Result[] {
  const setIt = "run `sp config baseBranch <name>`";
  if (baseBranch === null)
    return defaultBranch(repo)
      ? []
      : [warning("there is no main, master or default branch to compare with", setIt)];
  if (tipsOf(repo, baseBranch).length > 0 || commitOf(repo, baseBranch)) return [];
  return [
    fault(
      `this clone has no branch "${baseBranch}", which baseBranch names`,
      `fetch it, or ${setIt}`,
    ),
  ];
}

export function checkIgnores(repo: Repo): Result[] {
  const problem = ignoreProblem(repo);
  const results = problem ? [faultFrom(problem, "remove that rule")] : [];
  if (git(repo, ["ls-files", "--", repo.prefix + LOCAL]) !== "")
    results.push(
      fault(
        `git tracks files in ${LOCAL}, which holds full logs`,
        `run \`git rm -r --cached ${LOCAL}\``,
      ),
    );
  return results.length > 0 ? results : [ok("git can commit the config and the ledgers")];
}

export function checkAttributes(repo: Repo): Result[] {
  const merge = git(repo, ["check-attr", "merge", "--", repo.prefix + ledgerPath("work")]).trim();
  return merge.endsWith(": union")
    ? [ok("ledgers merge by union")]
    : [
        warning(
          "a ledger that two worktrees add to will conflict",
          `run \`sp init\`, which writes ${HOME}/.gitattributes`,
        ),
      ];
}
