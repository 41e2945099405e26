import * as z from "zod/mini";
import { type Api, ApiError, isDenial } from "./api.ts";
import { listComments } from "./pull-request.ts";
import type { Comment } from "./schemas.ts";

/** GitHub takes 65,536 characters; the rest is for the marker. */
export const COMMENT_LIMIT = 64_000;
const WORKFLOW_BOT = "github-actions[bot]";

export interface Post {
  number: number;
  /** The project's folder: each project of a monorepo has its own comment. */
  project: string;
  report: string;
  /** The pull request's comments, if they have just been read. */
  comments?: Comment[];
}

/** Creates the pull request's one comment, or updates it in place. */
export async function postComment(
  api: Api,
  { number, project, report, comments }: Post,
): Promise<void> {
  const marker = `\n<!-- sp gate: ${encodeURIComponent(project) || "."} -->`;
  const body = `${report}\n${marker}`;
  // A request that failed may still have made the comment, so each new try looks again first.
  await api.retrying(async (isRepeat) => {
    const all = (!isRepeat && comments) || (await listComments(api, number));
    const marked = all.filter((comment) => comment.body?.trimEnd().endsWith(marker));
    const own = await ownComment(api, marked);
    if (own && (own.body === body || (await update(api, own, body)))) return;
    await api.send("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", {
      issue_number: number,
      body,
    });
  });
}

/** False when the comment has been deleted in the meantime. */
async function update(api: Api, { id }: Comment, body: string): Promise<boolean> {
  try {
    await api.send("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", {
      comment_id: id,
      body,
    });
    return true;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return false;
    throw error;
  }
}

/** Anyone can paste the marker, so the writer must be the token's owner, or the workflow's own token before it. */
async function ownComment(api: Api, marked: Comment[]): Promise<Comment | undefined> {
  const by = (login: string | undefined) => marked.find(({ user }) => user && user.login === login);
  const others = marked.filter(({ user }) => user?.login !== WORKFLOW_BOT);
  const bot = others.find(({ user }) => user?.type === "Bot");
  const person = others.some(({ user }) => user?.type !== "Bot")
    ? by(await personOf(api))
    : undefined;
  if (person || !bot) return person ?? by(WORKFLOW_BOT);
  const app = await appOf(api);
  return app === undefined ? (by(WORKFLOW_BOT) ?? bot) : (by(app) ?? by(WORKFLOW_BOT));
}

/** Undefined for an App's token, which may not ask this. */
async function personOf(api: Api): Promise<string | undefined> {
  return (await api.ask("GET /user", {}, z.object({ login: z.string() })).catch(unlessDenied))
    ?.login;
}

/** Only the GraphQL API tells an App its own name. */
async function appOf(api: Api): Promise<string | undefined> {
  const shape = z.object({
    data: z.nullish(z.object({ viewer: z.object({ login: z.string() }) })),
  });
  const reply = await api
    .ask(`POST ${api.graphqlUrl}`, { query: "{ viewer { login } }" }, shape)
    .catch(unlessDenied);
  return reply?.data?.viewer.login;
}

function unlessDenied(error: unknown): undefined {
  if (!isDenial(error)) throw error;
}
