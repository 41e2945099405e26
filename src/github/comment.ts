import * as z from "zod/mini";
import { type Api, ApiError, isDenied } from "./api.ts";
import { listComments } from "./pull-request.ts";
import type { IssueComment } from "./schemas.ts";

/** GitHub accepts 65,536 characters. The rest is kept for the marker. */
export const COMMENT_LIMIT = 64_000;
const WORKFLOW_BOT = "github-actions[bot]";

export interface CommentToPost {
  number: number;
  /** The project's folder. Each project of a monorepo has its own comment. */
  project: string;
  report: string;
  /** The pull request's comments, if they have just been read. */
  comments?: IssueComment[];
}

/** Creates the pull request's one comment, or updates it in place. */
export async function postComment(api: Api, post: CommentToPost): Promise<void> {
  try {
    await createOrUpdate(api, post);
  } catch (error) {
    if (!(error instanceof ApiError) || (error.status ?? 0) < 500) throw error;
    // GitHub may have created the comment before it failed, so list the comments again first.
    await createOrUpdate(api, { ...post, comments: undefined });
  }
}

async function createOrUpdate(api: Api, post: CommentToPost): Promise<void> {
  const marker = `\n<!-- sp gate: ${encodeURIComponent(post.project) || "."} -->`;
  const body = `${post.report}\n${marker}`;
  const comments = post.comments ?? (await listComments(api, post.number));
  const marked = comments.filter((comment) => comment.body?.trimEnd().endsWith(marker));
  const own = await findOwnComment(api, marked);
  if (own && (own.body === body || (await update(api, own, body)))) return;
  await api.send("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", {
    issue_number: post.number,
    body,
    request: { retries: 0 },
  });
}

/** Returns false if the comment has been deleted in the meantime. */
async function update(api: Api, { id }: IssueComment, body: string): Promise<boolean> {
  try {
    const route = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}";
    await api.send(route, { comment_id: id, body });
    return true;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return false;
    throw error;
  }
}

/**
 * Anyone can paste the marker, so a comment is ours only if the token's owner wrote it, or the
 * workflow's default token did on an earlier run.
 */
async function findOwnComment(api: Api, marked: IssueComment[]): Promise<IssueComment | undefined> {
  const writtenBy = (login: string | undefined) =>
    marked.find(({ user }) => user && user.login === login);
  const others = marked.filter(({ user }) => user?.login !== WORKFLOW_BOT);
  const byAnotherBot = others.find(({ user }) => user?.type === "Bot");
  const byTokenUser = others.some(({ user }) => user?.type !== "Bot")
    ? writtenBy(await userLogin(api))
    : undefined;
  if (byTokenUser || !byAnotherBot) return byTokenUser ?? writtenBy(WORKFLOW_BOT);
  const app = await appLogin(api);
  return app === undefined
    ? (writtenBy(WORKFLOW_BOT) ?? byAnotherBot)
    : (writtenBy(app) ?? writtenBy(WORKFLOW_BOT));
}

/** Undefined for a GitHub App's token, which may not use this route. */
async function userLogin(api: Api): Promise<string | undefined> {
  const user = await api.read("GET /user", {}, z.object({ login: z.string() })).catch(ignoreDenied);
  return user?.login;
}

/** Only the GraphQL API tells a GitHub App its own name. */
async function appLogin(api: Api): Promise<string | undefined> {
  const schema = z.object({
    data: z.nullish(z.object({ viewer: z.object({ login: z.string() }) })),
  });
  const reply = await api
    .read(`POST ${api.graphqlUrl}`, { query: "{ viewer { login } }" }, schema)
    .catch(ignoreDenied);
  return reply?.data?.viewer.login;
}

function ignoreDenied(error: unknown): undefined {
  if (!isDenied(error)) throw error;
}
