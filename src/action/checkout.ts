import { UsageError } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import { gather } from "../gate/gather.ts";
import { fetchWhole, isShallow } from "../git/fetch.ts";
import { commitOf, mergeBase, tipsOf } from "../git/refs.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { short } from "../report/wording.ts";
import type { Event } from "./event.ts";
import type { Inputs } from "./inputs.ts";
import { log } from "./log.ts";

interface Range {
  branch: string;
  /** The branch's tip when the event fired. */
  atEvent?: string;
  head?: string;
  /** Whether a local branch of the base's name may be the pull request's own, as from a fork's `main`. */
  isNamesake?: boolean;
}

/** The facts of the commits that the event is about, against the base branch as it is now. */
export function gatherEvent(event: Event, { cwd, base, token }: Inputs): Facts {
  const repo = findRepo(cwd);
  if (!repo)
    throw new UsageError(
      `${cwd} is not in a git repository; run actions/checkout before this step`,
    );
  const range = rangeOf(event);
  if (!range) return gather({ cwd, base });
  const { branch, head } = range;
  const checkedOut = commitOf(repo, "HEAD") ?? "";
  // Git deepens every commit at the clone's edge that the remote has, whichever it is asked for.
  const refspecs = [
    `+refs/heads/${branch}:refs/remotes/origin/${branch}`,
    ...(head && !commitOf(repo, head) ? [head] : []),
  ];
  const problem = fetchWhole(
    repo,
    refspecs,
    token === undefined ? undefined : { server: event.server, token },
  );
  const tip = tipOf(repo, range);
  if (
    !tip ||
    (head && !commitOf(repo, head)) ||
    (isShallow(repo) && !mergeBase(repo, head ?? checkedOut, [tip]))
  ) {
    throw new UsageError(
      `this clone is too shallow, or lacks ${branch}, and it could not be deepened; give actions/checkout \`fetch-depth: 0\`${problem ? ` (${problem})` : ""}`,
    );
  }
  if (problem)
    log(`${branch} could not be fetched, so its rules are taken from ${short(tip)}: ${problem}`);
  if (head && !holds(repo, checkedOut, head)) {
    throw new UsageError(
      `what is checked out (${short(checkedOut)}) does not hold the commit to judge (${short(head)}); give actions/checkout no \`ref\``,
    );
  }
  // By its id, since a pull request's author can make branches and tags of any name.
  return { ...gather({ cwd, base: tip, head }), base: { name: branch, commit: tip } };
}

function rangeOf({ pull_request: pull, merge_group: group, repository }: Event): Range | undefined {
  if (pull)
    return {
      branch: pull.base.ref,
      atEvent: pull.base.sha,
      head: pull.head.sha,
      isNamesake: pull.head.ref === pull.base.ref,
    };
  if (group) return { branch: group.base_ref.replace(/^refs\/heads\//, ""), head: group.head_sha };
  return repository?.default_branch ? { branch: repository.default_branch } : undefined;
}

function tipOf(repo: Repo, { branch, atEvent, isNamesake }: Range): string | undefined {
  const local = isNamesake ? [] : [`refs/heads/${branch}`];
  const tips = tipsOf(repo, branch);
  const [tip] = [`refs/remotes/origin/${branch}`, ...local].flatMap((name) =>
    tips.filter(({ ref }) => ref === name),
  );
  const known = atEvent && commitOf(repo, atEvent);
  // A ref that could not be fetched may be older than the event.
  return known && (!tip || holds(repo, known, tip.commit)) ? known : tip?.commit;
}

function holds(repo: Repo, commit: string, ancestor: string): boolean {
  return commit === ancestor || mergeBase(repo, commit, [ancestor]) === ancestor;
}
