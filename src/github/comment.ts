import * as z from "zod/mini";
import { type Api, ApiError, isDenied } from "./api.ts";
import { listComments } from "./pull-request.ts";
import type { IssueComment } from "./schemas.ts";

/** GitHub accepts 65,536 characters. The rest is kept for the marker. */
const COMMENT_LIMIT = 64_000;
const WORKFLOW_BOT = "github-actions[bot]";
const MEMORY = /\n<!-- sp memory: ([\w-]+) -->\n<!-- sp gate: \S+ -->\s*$/;

export interface CommentToPost {
  number: number;
  /** The project's folder. Each project of a monorepo has its own comment. */
  project: string;
  /** Renders the report in at most this many bytes. */
  render: (limit: number) => string;
  /** Text for later runs, which is hidden in the comment. Without it, the earlier text is kept. */
  memory?: string;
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
  const comments = post.comments ?? (await listComments(api, post.number));
  const own = await findOwnComment(api, comments, post.project);
  const memory = post.memory ?? memoryIn(own);
  const hidden = memory ? `\n<!-- sp memory: ${Buffer.from(memory).toString("base64url")} -->` : "";
  const body = `${post.render(COMMENT_LIMIT - hidden.length)}\n${hidden}${markerOf(post.project)}`;
  if (own && (own.body === body || (await update(api, own, body)))) return;
  await api.send("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", {
    issue_number: post.number,
    body,
    request: { retries: 0 },
  });
}

export async function readMemory(api: Api, number: number, project: string) {
  return memoryIn(await findOwnComment(api, await listComments(api, number), project));
}

function memoryIn(comment: IssueComment | undefined): string | undefined {
  const encoded = MEMORY.exec(comment?.body ?? "")?.[1];
  return encoded && Buffer.from(encoded, "base64url").toString();
}

function markerOf(project: string): string {
  return `\n<!-- sp gate: ${encodeURIComponent(project) || "."} -->`;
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
async function findOwnComment(
  api: Api,
  comments: IssueComment[],
  project: string,
): Promise<IssueComment | undefined> {
  const marked = comments.filter(({ body }) => body?.trimEnd().endsWith(markerOf(project)));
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
