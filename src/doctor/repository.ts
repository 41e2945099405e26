import { CONFIG, HOME, LOCAL, ledgerPath } from "../fs/layout.ts";
import { isShallow } from "../git/fetch.ts";
import { gitVersion, mergesByUnion, requireUsableRepo, tracksFilesIn } from "../git/inspect.ts";
import { peekTextAt } from "../git/objects.ts";
import { commitOf, defaultBranch, tipsOf } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { type Check, failure, ok, warning } from "../model/check.ts";
import type { Config } from "../model/config.ts";
import { ignoreProblem } from "../workspace/ignored.ts";

/** The first version whose `rev-parse` accepts `--end-of-options`. */
const OLDEST_GIT = "2.30";

export function checkGit(repo: Repo): Check[] {
  const version = gitVersion(repo);
  if (version.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0)
    return [failure(`git ${version} is too old`, `install git ${OLDEST_GIT} or later`)];
  requireUsableRepo(repo);
  return isShallow(repo)
    ? [
        warning(
          "this clone is shallow, so the merge base may be missing",
          "run `git fetch --unshallow`",
        ),
      ]
    : [ok(`git ${version}`)];
}

export function checkSettings(config: Config, repo: Repo | undefined): Check[] {
  const results: Check[] = [];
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

function checkBase({ baseBranch }: Config, repo: Repo): Check[] {
  const setIt = "run `sp config baseBranch <name>`";
  if (baseBranch === null)
    return defaultBranch(repo)
      ? []
      : [warning("there is no main, master or default branch to compare with", setIt)];
  if (tipsOf(repo, baseBranch).length > 0 || commitOf(repo, baseBranch)) return [];
  return [
    failure(
      `this clone has no branch "${baseBranch}", which baseBranch names`,
      `fetch it, or ${setIt}`,
    ),
  ];
}

export function checkIgnores(repo: Repo): Check[] {
  const ignored = ignoreProblem(repo);
  const results = ignored ? [failure(ignored.problem, ignored.fix)] : [];
  if (tracksFilesIn(repo, LOCAL))
    results.push(
      failure(
        `git tracks files in ${LOCAL}, which contains full logs`,
        `run \`git rm -r --cached ${LOCAL}\``,
      ),
    );
  return results.length > 0 ? results : [ok("git can commit the config and the ledgers")];
}

export function checkAttributes(repo: Repo): Check[] {
  return mergesByUnion(repo, ledgerPath("work"))
    ? [ok("git merges ledgers without conflicts")]
    : [
        warning(
          "merging two branches that added to the same ledger will conflict",
          `run \`sp init\`, which writes ${HOME}/.gitattributes`,
        ),
      ];
}
