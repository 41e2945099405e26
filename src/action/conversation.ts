import { messageOf } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import type { Pull } from "../gate/rules/pull.ts";
import { type Api, isDenial } from "../github/api.ts";
import { COMMENT_LIMIT, postComment } from "../github/comment.ts";
import { getPullRequest, readPull, unreadPull } from "../github/pull-request.ts";
import type { Comment, PullRequest } from "../github/schemas.ts";
import { log, warn } from "./log.ts";

/** The event's pull request on GitHub. */
export interface Thread {
  read: (facts: Facts, isNeeded: boolean) => Promise<Pull>;
  /** Best effort: the job's status is the gate. */
  post: (project: string, render: (limit: number) => string) => Promise<void>;
}

const NO_TOKEN = "the input `github-token` is empty";

export function openThread(api: Api | undefined, request: PullRequest): Thread {
  if (!api) {
    return {
      read: async () => unreadPull(NO_TOKEN),
      post: async () => warn(`The comment was not posted: ${NO_TOKEN}`),
    };
  }
  let comments: Comment[] | undefined;
  return {
    read: async (facts, isNeeded) => {
      api.patient = isNeeded;
      const read = await readPull(api, request, facts);
      comments = read.comments;
      if (read.pull.problem !== null)
        warn(`Approvals and overrides could not all be read: ${read.pull.problem}`);
      return read.pull;
    },
    post: async (project, render) => {
      const { number, head } = request;
      api.patient = false;
      try {
        const now = await getPullRequest(api, number).catch(() => request);
        if (now.head.sha !== head.sha)
          return log("The pull request has a newer commit, so its comment is left as it is.");
        await postComment(api, { number, project, comments, report: render(COMMENT_LIMIT) });
      } catch (error) {
        const remedy = isDenial(error)
          ? ". That needs `pull-requests: write`, which a fork's pull request never has"
          : "";
        warn(
          `The comment was not posted: ${messageOf(error)}${remedy}. The job's summary has the report.`,
        );
      }
    },
  };
}
