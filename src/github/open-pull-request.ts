import { UsageError } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import type { Pull } from "../gate/rules/pull.ts";
import { commitOf } from "../git/refs.ts";
import { openRepo } from "../git/repo.ts";
import { short } from "../report/wording.ts";
import { Api, ApiError } from "./api.ts";
import { getPullRequest, readPull, unreadPull } from "./pull-request.ts";
import { accessFrom } from "./remote.ts";

export interface NamedPull {
  base?: string;
  /** Its head, where a test merge of it is checked out. */
  head?: string;
  read: (facts: Facts, isNeeded: boolean) => Promise<Pull>;
}

/** The pull request of `sp gate --pr`. When GitHub fails, only the rules that need it do. */
export async function openPull(
  cwd: string,
  number: number,
  warn: (message: string) => void,
): Promise<NamedPull> {
  const repo = openRepo(cwd);
  const access = accessFrom(repo, process.env);
  const api = new Api(access);
  const found = await getPullRequest(api, number).catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    if (error.status !== 404) return error;
    throw new UsageError(
      `${access.owner}/${access.repo} has no pull request ${number} that this token can see`,
    );
  });
  if (found instanceof ApiError) {
    warn(`pull request ${number} could not be read: ${found.message}`);
    return { read: async () => unreadPull(found.message) };
  }
  const { sha } = found.head;
  const isMerge = commitOf(repo, "HEAD^2") === sha;
  const isSame = isMerge || commitOf(repo, "HEAD") === sha;
  if (!isSame)
    warn(
      `pull request ${number} is at ${short(sha)} and this checkout is not; push, or check that commit out`,
    );
  return {
    base: found.base.ref,
    head: isMerge ? sha : undefined,
    read: async (facts, isNeeded) => {
      api.patient = isNeeded;
      const { pull } = await readPull(api, found, facts);
      if (pull.problem !== null)
        warn(`approvals and overrides could not all be read: ${pull.problem}`);
      return pull;
    },
  };
}
