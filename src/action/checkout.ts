import { UsageError } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import { gather } from "../gate/gather.ts";
import { fetchWhole, isShallow } from "../git/fetch.ts";
import { commitOf, mergeBase, tipsOf } from "../git/refs.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { refuseStaleMerge } from "../github/test-merge.ts";
import { shortCommit } from "../report/wording.ts";
import type { WorkflowEvent } from "./event.ts";
import type { ActionInputs } from "./inputs.ts";
import { log } from "./log.ts";

/** The commits that an event is about. */
interface EventRange {
  baseBranch: string;
  /** The base branch's tip when the event fired. */
  baseAtEvent?: string;
  head?: string;
  /** True for a pull request from a fork's `main`, where a local `main` may be the head. */
  hasBaseName?: boolean;
}

/** Gathers the facts about the event's commits, compared with the base branch as it is now. */
export async function gatherEvent(
  event: WorkflowEvent,
  { cwd, base, token }: ActionInputs,
): Promise<Facts> {
  const repo = findRepo(cwd);
  if (!repo) {
    throw new UsageError(
      "not-a-repository",
      `${cwd} is not in a git repository`,
      "run actions/checkout before this step",
    );
  }
  const range = rangeOf(event);
  if (!range) return gather({ cwd, base });
  const { baseBranch, head } = range;
  const checkedOut = commitOf(repo, "HEAD") ?? "";
  // Whichever ref it is asked for, git deepens every shallow commit that the remote has.
  const refspecs = [
    `+refs/heads/${baseBranch}:refs/remotes/origin/${baseBranch}`,
    ...(head && !commitOf(repo, head) ? [head] : []),
  ];
  const credentials = token === undefined ? undefined : { server: event.server, token };
  const fetchError = fetchWhole(repo, refspecs, credentials);
  const tip = baseTip(repo, range);
  if (
    !tip ||
    (head && !commitOf(repo, head)) ||
    (isShallow(repo) && !mergeBase(repo, head ?? checkedOut, [tip]))
  ) {
    const cause = fetchError ? ` (${fetchError})` : "";
    throw new UsageError(
      "shallow-clone",
      `this clone is too shallow or lacks ${baseBranch}, and fetching more failed${cause}`,
      "give actions/checkout `fetch-depth: 0`",
    );
  }
  if (fetchError) {
    log(
      `${baseBranch} could not be fetched, so its rules come from ` +
        `${shortCommit(tip)}: ${fetchError}`,
    );
  }
  if (head && !contains(repo, checkedOut, head)) {
    throw new UsageError(
      "wrong-checkout",
      `the checkout (${shortCommit(checkedOut)}) does not contain ` +
        `the commit to judge (${shortCommit(head)})`,
      "remove the `ref` input from actions/checkout",
    );
  }
  if (head) refuseStaleMerge(repo, head, baseBranch, [tip]);
  // The base is passed as a commit id, since a pull request's author can create refs of any name.
  const description = event.pull_request?.body ?? "";
  return {
    ...(await gather({ cwd, base: tip, head, description })),
    base: { name: baseBranch, commit: tip },
  };
}

function rangeOf(event: WorkflowEvent): EventRange | undefined {
  const { pull_request: pull, merge_group: group, repository } = event;
  if (pull) {
    return {
      baseBranch: pull.base.ref,
      baseAtEvent: pull.base.sha,
      head: pull.head.sha,
      hasBaseName: pull.head.ref === pull.base.ref,
    };
  }
  if (group) {
    return { baseBranch: group.base_ref.replace(/^refs\/heads\//, ""), head: group.head_sha };
  }
  return repository?.default_branch ? { baseBranch: repository.default_branch } : undefined;
}

function baseTip(repo: Repo, range: EventRange): string | undefined {
  const { baseBranch, baseAtEvent, hasBaseName } = range;
  const local = hasBaseName ? [] : [`refs/heads/${baseBranch}`];
  const tips = tipsOf(repo, baseBranch);
  const [tip] = [`refs/remotes/origin/${baseBranch}`, ...local].flatMap((name) =>
    tips.filter(({ ref }) => ref === name),
  );
  const atEvent = baseAtEvent && commitOf(repo, baseAtEvent);
  // A ref that could not be fetched may be older than the event.
  return atEvent && (!tip || contains(repo, atEvent, tip.commit)) ? atEvent : tip?.commit;
}

function contains(repo: Repo, commit: string, ancestor: string): boolean {
  return commit === ancestor || mergeBase(repo, commit, [ancestor]) === ancestor;
}
