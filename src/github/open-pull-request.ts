import { UsageError } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import type { Pull } from "../gate/rules/pull.ts";
import { commitOf, tipsOf } from "../git/refs.ts";
import { openRepo } from "../git/repo.ts";
import { shortCommit } from "../report/wording.ts";
import { Api, ApiError } from "./api.ts";
import { getPullRequest, readPull, unreadPull } from "./pull-request.ts";
import { accessFrom } from "./remote.ts";
import { refuseStaleMerge } from "./test-merge.ts";

export interface OpenedPull {
  base?: string;
  /** The pull request's head, if GitHub's test merge of it is what is checked out. */
  head?: string;
  description?: string;
  read: (facts: Facts, isNeeded: boolean) => Promise<Pull>;
}

/** Opens the pull request of `sp gate --pr`. If GitHub fails, only the rules that need it fail. */
export async function openPull(
  cwd: string,
  number: number,
  warn: (message: string) => void,
): Promise<OpenedPull> {
  const repo = openRepo(cwd);
  const access = accessFrom(repo, process.env);
  const api = new Api(access);
  const found = await getPullRequest(api, number).catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    if (error.status !== 404) return error;
    throw new UsageError(
      "no-such-pull-request",
      `${access.owner}/${access.repo} has no pull request ${number} that this token can see`,
      "check the number, and that the token may read the repository",
    );
  });
  if (found instanceof ApiError) {
    warn(`pull request ${number} could not be read: ${found.message}`);
    return { read: async () => unreadPull(found.message) };
  }
  const { sha } = found.head;
  const isMerge = commitOf(repo, "HEAD^2") === sha;
  const { ref, sha: baseSha } = found.base;
  const tips = tipsOf(repo, ref).map(({ commit }) => commit);
  // A clone that lacks the base branch gets an error of its own.
  if (tips.length > 0) refuseStaleMerge(repo, sha, ref, baseSha ? [...tips, baseSha] : tips);
  const isSame = isMerge || commitOf(repo, "HEAD") === sha;
  if (!isSame)
    warn(
      `pull request ${number} is at ${shortCommit(sha)} but this checkout is not; ` +
        "push your commits, or check that one out",
    );
  return {
    base: found.base.ref,
    head: isMerge ? sha : undefined,
    description: found.body ?? "",
    read: async (facts, isNeeded) => {
      api.isEssential = isNeeded;
      const { pull } = await readPull(api, found, facts);
      if (pull.problem !== null)
        warn(`approvals and overrides could not all be read: ${pull.problem}`);
      return pull;
    },
  };
}
