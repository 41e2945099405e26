import * as z from "zod/mini";
import type { Facts } from "../gate/facts.ts";
import { approvers, overrideRequests, type Pull } from "../gate/rules/pull.ts";
import { type Api, ApiError, isDenial } from "./api.ts";
import { Comment, PullRequest, Review } from "./schemas.ts";

/** Anyone may approve or comment in a public repository, and each look-up spends some of the rate limit. */
const MAX_LOOKUPS = 20;
const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];

export function getPullRequest(api: Api, number: number): Promise<PullRequest> {
  return api.ask(
    "GET /repos/{owner}/{repo}/pulls/{pull_number}",
    { pull_number: number },
    PullRequest,
  );
}

export function listComments(api: Api, number: number): Promise<Comment[]> {
  return api.list(
    "GET /repos/{owner}/{repo}/issues/{issue_number}/comments",
    { issue_number: number },
    Comment,
  );
}

/** A pull request of which nothing could be read. */
export function unreadPull(problem: string): Pull {
  return { author: "", reviews: [], comments: [], mayWrite: new Map(), problem };
}

/** Reads reviews and comments as they are now. The comments also serve to find our own. */
export async function readPull(
  api: Api,
  { number, user }: PullRequest,
  facts: Facts,
): Promise<{ pull: Pull; comments: Comment[] | undefined }> {
  const problems: string[] = [];
  const tolerate = (error: unknown): undefined => {
    if (!(error instanceof ApiError)) throw error;
    problems.push(
      `${error.message}${isDenial(error) ? "; the token needs `pull-requests: read`" : ""}`,
    );
  };
  const reviews = await api
    .list("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", { pull_number: number }, Review)
    .catch(tolerate);
  const comments = await listComments(api, number).catch(tolerate);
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
  // The association only orders the look-ups: it is no proof of access, nor of its lack.
  const insiders = new Set(
    [...byPeople(reviews), ...byPeople(comments)].flatMap((one) =>
      INSIDERS.includes(one.author_association) ? one.by : [],
    ),
  );
  const askers = overrideRequests(pull, facts).flatMap(({ by, flaw }) => (flaw === null ? by : []));
  for (const logins of [approvers(pull, facts.head.commit), askers]) {
    const likely = [...new Set([...logins.filter((login) => insiders.has(login)), ...logins])];
    for (const login of likely.slice(0, MAX_LOOKUPS)) {
      const may = pull.mayWrite.get(login) ?? (await mayWrite(api, login).catch(tolerate));
      if (may !== undefined) pull.mayWrite.set(login, may);
      if (may) break;
    }
  }
  return { pull: { ...pull, problem: problems[0] ?? null }, comments };
}

/** A workflow can make a bot say anything, so a bot is never "someone else". */
function byPeople<Said extends Review | Comment>(all: Said[] = []): (Said & { by: string })[] {
  return all.flatMap((said) =>
    said.user && said.user.type !== "Bot" ? { ...said, by: said.user.login } : [],
  );
}

async function mayWrite(api: Api, username: string): Promise<boolean> {
  try {
    const route = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
    const { permission } = await api.ask(route, { username }, z.object({ permission: z.string() }));
    return permission === "admin" || permission === "write";
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return false;
    throw error;
  }
}
