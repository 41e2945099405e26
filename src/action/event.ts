import { existsSync, readFileSync } from "node:fs";
import * as z from "zod/mini";
import { messageOf, UsageError } from "../errors.ts";
import { Api } from "../github/api.ts";
import { CommitId, PullRequest, User } from "../github/schemas.ts";
import type { ActionInputs } from "./inputs.ts";
import { fetchThroughProxy } from "./proxy.ts";

/** These get the repository's write token and secrets, whoever wrote the pull request. */
const PRIVILEGED_EVENTS = ["pull_request_target", "workflow_run", "issue_comment"];

const Payload = z.object({
  pull_request: z.optional(PullRequest),
  merge_group: z.optional(z.object({ base_ref: z.string(), head_sha: CommitId })),
  action: z.optional(z.string()),
  sender: User,
  review: z.optional(z.object({ user: User, state: z.optional(z.string()) })),
  comment: z.optional(z.object({ user: User, body: z.nullish(z.string()) })),
  issue: z.optional(z.object({ number: z.int() })),
  repository: z.optional(z.object({ default_branch: z.optional(z.string()) })),
});

/** What started the job, and where. */
export interface WorkflowEvent extends z.infer<typeof Payload> {
  server: string;
  repositoryUrl: string | undefined;
  runUrl: string | undefined;
  /** Undefined when there is no token. */
  openApi: () => Promise<Api | undefined>;
}

function readPayload(): unknown {
  const path = process.env.GITHUB_EVENT_PATH;
  try {
    return path && existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  } catch (error) {
    throw new UsageError(
      "event-unreadable",
      `the runner's event cannot be read (${messageOf(error)})`,
      "re-run the job",
    );
  }
}

export async function readEvent({ mode, token, base }: ActionInputs): Promise<WorkflowEvent> {
  const { env } = process;
  const payload = readPayload();
  const name = env.GITHUB_EVENT_NAME ?? "";
  if ((mode === "all" || mode === "run") && PRIVILEGED_EVENTS.includes(name)) {
    throw new UsageError(
      "privileged-event",
      `sp will not run a pull request's code on \`${name}\`, ` +
        "where that code would get the repository's write token and secrets",
      "start this workflow on `pull_request`",
    );
  }
  if (mode === "review" && PRIVILEGED_EVENTS.includes(name)) {
    throw new UsageError(
      "privileged-event",
      `sp will not start a reviewer on \`${name}\`, where a fork's text could steer an agent ` +
        "that has the repository's secrets",
      "start this workflow on `pull_request`",
    );
  }
  const parsed = Payload.safeParse(base === undefined ? payload : {});
  const { pull_request, merge_group } = parsed.data ?? {};
  const namesNoCommit = base === undefined && !pull_request && !merge_group;
  const isAboutPull = PRIVILEGED_EVENTS.includes(name) || /^(pull_request|merge_group)/.test(name);
  // Judging the default branch instead of the pull request would pass anything.
  if (!parsed.success || (namesNoCommit && isAboutPull && mode !== "rerun")) {
    throw new UsageError(
      "event-without-commits",
      `this \`${name}\` event does not say which commits to judge`,
      "start the workflow on `pull_request`",
    );
  }
  const server = env.GITHUB_SERVER_URL ?? "https://github.com";
  const { GITHUB_RUN_ID: runId, GITHUB_REPOSITORY: repository } = env;
  const [owner = "", repo = ""] = repository?.split("/") ?? [];
  let api: Api | undefined;
  return {
    ...parsed.data,
    server,
    repositoryUrl: repository && `${server}/${repository}`,
    runUrl: repository && runId ? `${server}/${repository}/actions/runs/${runId}` : undefined,
    openApi: async () => {
      if (!token) return undefined;
      const url = env.GITHUB_API_URL ?? "https://api.github.com";
      api ??= new Api({ token, url, owner, repo, fetch: fetchThroughProxy });
      return api;
    },
  };
}
