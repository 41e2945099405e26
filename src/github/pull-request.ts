import * as z from "zod/mini";
import type { Facts } from "../gate/facts.ts";
import { approvers, overrideRequests, type Pull } from "../gate/rules/pull.ts";
import { type Api, ApiError, isDenied } from "./api.ts";
import { IssueComment, PullRequest, PullReview } from "./schemas.ts";

/** Anyone may approve or comment in a public repository, and each look-up uses up API quota. */
const MAX_LOOKUPS = 20;
const MEMBER_ASSOCIATIONS = ["OWNER", "MEMBER", "COLLABORATOR"];

export function getPullRequest(api: Api, number: number): Promise<PullRequest> {
  return api.read(
    "GET /repos/{owner}/{repo}/pulls/{pull_number}",
    { pull_number: number },
    PullRequest,
  );
}

export function listComments(api: Api, number: number): Promise<IssueComment[]> {
  return api.list(
    "GET /repos/{owner}/{repo}/issues/{issue_number}/comments",
    { issue_number: number },
    IssueComment,
  );
}

/** Stands in for a pull request that could not be read. */
export function unreadPull(problem: string): Pull {
  return { author: "", reviews: [], comments: [], mayWrite: new Map(), problem };
}

/** Reads the current reviews and comments. The comments are returned too, to find ours in. */
export async function readPull(
  api: Api,
  { number, user }: PullRequest,
  facts: Facts,
): Promise<{ pull: Pull; comments: IssueComment[] | undefined }> {
  const problems: string[] = [];
  const noteProblem = (error: unknown): undefined => {
    if (!(error instanceof ApiError)) throw error;
    problems.push(
      `${error.message}${isDenied(error) ? "; the token needs `pull-requests: read`" : ""}`,
    );
  };
  const reviews = await api
    .list(
      "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews",
      { pull_number: number },
      PullReview,
    )
    .catch(noteProblem);
  const comments = await listComments(api, number).catch(noteProblem);
  const pull: Pull = {
    author: user?.login ?? "",
    reviews: byPeople(reviews).map(({ by, state, commit_id }) => ({
      by,
      state,
      commit: commit_id,
    })),
    comments: byPeople(comments).map(({ by, body = "", created_at, updated_at }) => ({
      by,
      body,
      edited: created_at !== updated_at,
    })),
    mayWrite: new Map(),
    problem: null,
  };
  // The association only decides the order of the look-ups. It does not show who has access.
  const members = new Set(
    [...byPeople(reviews), ...byPeople(comments)].flatMap((item) =>
      MEMBER_ASSOCIATIONS.includes(item.author_association) ? item.by : [],
    ),
  );
  const overriders = overrideRequests(pull, facts).flatMap(({ by, flaw }) =>
    flaw === null ? by : [],
  );
  for (const logins of [approvers(pull, facts.head.commit), overriders]) {
    const membersFirst = [...new Set([...logins.filter((login) => members.has(login)), ...logins])];
    for (const login of membersFirst.slice(0, MAX_LOOKUPS)) {
      const hasAccess = pull.mayWrite.get(login) ?? (await mayWrite(api, login).catch(noteProblem));
      if (hasAccess !== undefined) pull.mayWrite.set(login, hasAccess);
      if (hasAccess) break;
    }
  }
  return { pull: { ...pull, problem: problems[0] ?? null }, comments };
}

/** Drops what bots wrote, since a pull request's workflow can make a bot say anything. */
function byPeople<Item extends PullReview | IssueComment>(
  all: Item[] = [],
): (Item & { by: string })[] {
  return all.flatMap((item) =>
    item.user && item.user.type !== "Bot" ? { ...item, by: item.user.login } : [],
  );
}

export async function mayWrite(api: Api, username: string): Promise<boolean> {
  try {
    const route = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
    const { permission } = await api.read(
      route,
      { username },
      z.object({ permission: z.string() }),
    );
    return permission === "admin" || permission === "write";
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return false;
    throw error;
  }
}
