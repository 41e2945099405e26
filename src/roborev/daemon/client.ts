import * as z from "zod/mini";
import { type Connection, connect, type RoborevSource } from "./connect.ts";
import { addressOf, send, Unavailable } from "./http.ts";
import {
  CommentsReply,
  EnqueueReply,
  ErrorReply,
  type Job,
  type JobComment,
  JobPage,
  ReviewReply,
} from "./schemas.ts";

const REQUEST_TIMEOUT_MS = 30_000;
const PAGE_SIZE = 10_000;

export type JobFilter = Partial<
  Record<"repo" | "git_ref" | "branch" | "branch_include_empty" | "job_type" | "status", string>
>;

/** A client for the HTTP API of roborev's daemon. */
export class Daemon {
  readonly connection: Connection;
  private readonly deadline: AbortSignal | undefined;

  /** A deadline applies to all requests together. Without one, each has its own timeout. */
  static async open(source: RoborevSource = {}, deadline?: AbortSignal): Promise<Daemon> {
    return new Daemon(await connect(source), deadline);
  }

  private constructor(connection: Connection, deadline: AbortSignal | undefined) {
    this.connection = connection;
    this.deadline = deadline;
  }

  async newestJobs(filter: JobFilter, limit: number): Promise<{ jobs: Job[]; hasMore: boolean }> {
    const { jobs, has_more } = await this.page({ ...filter, limit });
    return { jobs: jobs ?? [], hasMore: has_more ?? false };
  }

  async allJobs(filter: JobFilter): Promise<Job[]> {
    const all = new Map<number, Job>();
    for (let position = {}; ; ) {
      const page = await this.page({ ...filter, limit: PAGE_SIZE, ...position });
      const countBefore = all.size;
      for (const job of page.jobs ?? []) all.set(job.id, job);
      if (!page.has_more) return [...all.values()];
      if (all.size === countBefore) throw this.unreadable("/api/jobs");
      position = page.next_cursor
        ? { cursor: page.next_cursor }
        : { before: page.jobs?.at(-1)?.id };
    }
  }

  async job(id: number): Promise<Job | undefined> {
    // The remote reader answers 403 for an unknown id, as it does for another repository's job.
    const notFound = [403, 404];
    const page = await this.call(JobPage, `/api/jobs?id=${id}&omit_prompt=true`, { notFound });
    return page?.jobs?.find((job) => job.id === id);
  }

  review(job: number): Promise<ReviewReply | undefined> {
    return this.call(ReviewReply, `/api/review?job_id=${job}`, { notFound: [404] });
  }

  async mayHaveReviewed(commit: string): Promise<boolean> {
    return (await send(this.connection, `/api/review?sha=${commit}`, this.signal())).status !== 404;
  }

  async comments(job: number): Promise<JobComment[]> {
    return (await this.call(CommentsReply, `/api/comments?job_id=${job}`))?.responses ?? [];
  }

  /** Returns the new job, or the daemon's reason for not creating one. */
  async enqueue(checkout: string, commit: string, minSeverity?: string): Promise<Job | string> {
    const body = { repo_path: checkout, git_ref: commit, min_severity: minSeverity };
    const reply = await this.call(EnqueueReply, "/api/enqueue", { body });
    return reply && "id" in reply ? reply : (reply?.reason ?? "no reason given");
  }

  async comment(job: number, comment: string): Promise<void> {
    const body = { job_id: job, commenter: "sp", comment };
    await this.call(z.unknown(), "/api/comment", { body });
  }

  async setClosed(job: number, closed: boolean): Promise<void> {
    await this.call(z.unknown(), "/api/review/close", { body: { job_id: job, closed } });
  }

  /** Like `Array.map` for requests, with a limit on how many run at once. */
  async map<In, Out>(items: In[], request: (item: In) => Promise<Out>): Promise<Out[]> {
    const results: Out[] = [];
    const queue = [...items.entries()].reverse();
    const worker = async () => {
      for (let next = queue.pop(); next; next = queue.pop())
        results[next[0]] = await request(next[1]);
    };
    try {
      await Promise.all(Array.from({ length: this.connection.isSigned ? 4 : 8 }, worker));
    } finally {
      // Stops the other workers after a failure.
      queue.length = 0;
    }
    return results;
  }

  private async page(query: Record<string, string | number | undefined>): Promise<JobPage> {
    // Older daemons ignore this parameter.
    const search = new URLSearchParams({ omit_prompt: "true" });
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) search.set(name, String(value));
    return (await this.call(JobPage, `/api/jobs?${search}`)) ?? { jobs: null };
  }

  /** Returns undefined if the reply has one of the `notFound` statuses. */
  private async call<Value>(
    schema: z.ZodMiniType<Value>,
    path: string,
    { body, notFound = [] }: { body?: unknown; notFound?: number[] } = {},
  ): Promise<Value | undefined> {
    const { status, json } = await send(this.connection, path, this.signal(), body);
    if (notFound.includes(status)) return undefined;
    const route = path.replace(/\?.*/, "");
    if (status < 200 || status > 299) {
      const { error, detail } = ErrorReply.safeParse(json).data ?? {};
      const reason = (error ?? detail)?.slice(0, 300);
      const problem = `roborev refused ${route} (HTTP ${status}${reason ? `: ${reason}` : ""})`;
      throw new Unavailable("roborev-refused", problem, fixFor(status, route));
    }
    const parsed = schema.safeParse(json);
    if (!parsed.success) throw this.unreadable(route);
    return parsed.data;
  }

  private signal(): AbortSignal {
    return this.deadline ?? AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  }

  private unreadable(route: string): Unavailable {
    const daemon = `roborev ${this.connection.version} at ${addressOf(this.connection)}`;
    const problem = `the reply to ${route} from ${daemon} cannot be read`;
    const fix = "update sp or roborev: this sp supports roborev 0.55 to 0.76";
    return new Unavailable("roborev-unreadable", problem, fix);
  }
}

function fixFor(status: number, route: string): string {
  if (status === 401) return "check the key, or `auth_key` in roborev's config.toml";
  if (status === 403) return "grant the key `history:read` on this repository";
  if (route !== "/api/enqueue") return "see `roborev status`";
  return "set it up for this repository with `roborev init`, and see `roborev check-agents`";
}
