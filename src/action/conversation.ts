import { messageOf } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import type { Pull } from "../gate/rules/pull.ts";
import { type Api, isDenied } from "../github/api.ts";
import { postComment, readMemory } from "../github/comment.ts";
import { getPullRequest, readPull, unreadPull } from "../github/pull-request.ts";
import type { IssueComment, PullRequest } from "../github/schemas.ts";
import { log, warn } from "./log.ts";

/** The reviews and comments of the event's pull request. */
export interface Conversation {
  read: (facts: Facts, isNeeded: boolean) => Promise<Pull>;
  /** A failure to post is only a warning, because the job's status is what blocks a merge. */
  post: (project: string, render: (limit: number) => string, memory?: string) => Promise<void>;
  /** The `memory` that an earlier run left in the comment. */
  recall: (project: string) => Promise<string | undefined>;
}

const NO_TOKEN = "the input `github-token` is empty";

export function openConversation(api: Api | undefined, request: PullRequest): Conversation {
  if (!api) {
    return {
      read: async () => unreadPull(NO_TOKEN),
      post: async () => warn(`The comment was not posted: ${NO_TOKEN}`),
      recall: async () => undefined,
    };
  }
  let comments: IssueComment[] | undefined;
  return {
    read: async (facts, isNeeded) => {
      api.isEssential = isNeeded;
      const read = await readPull(api, request, facts);
      comments = read.comments;
      if (read.pull.problem !== null)
        warn(`Approvals and overrides could not all be read: ${read.pull.problem}`);
      return read.pull;
    },
    recall: (project) =>
      readMemory(api, request.number, project).catch((error): undefined => {
        warn(`The findings of earlier runs could not be read: ${messageOf(error)}`);
      }),
    post: async (project, render, memory) => {
      const { number, head } = request;
      api.isEssential = false;
      try {
        const current = await getPullRequest(api, number).catch(() => request);
        if (request.state === "closed" || current.state === "closed")
          return log("The pull request is closed, so its comment is left as it is.");
        if (current.head.sha !== head.sha)
          return log("The pull request has a newer commit, so its comment is left as it is.");
        await postComment(api, { number, project, comments, render, memory });
      } catch (error) {
        const hint = isDenied(error)
          ? ". Posting needs `pull-requests: write`, which a fork's pull request never has"
          : "";
        warn(`The comment was not posted: ${messageOf(error)}${hint}. See the job's summary.`);
      }
    },
  };
}
