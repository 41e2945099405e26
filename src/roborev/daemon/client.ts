import * as z from "zod/mini";
import { type Connection, connect, type RoborevSource } from "./connect.ts";
import { addressOf, send, Unavailable } from "./http.ts";
import {
  type Comment,
  Comments,
  Enqueued,
  type Job,
  JobPage,
  Problem,
  ReviewReply,
} from "./schemas.ts";

const REQUEST_MS = 30_000;
const PAGE = 10_000;

export type Filter = Partial<
  Record<"repo" | "git_ref" | "branch" | "branch_include_empty" | "job_type" | "status", string>
>;

export class Daemon {
  readonly connection: Connection;
  private readonly deadline: AbortSignal | undefined;

  /** With a deadline, every request ends by then. */
  static async open(source: RoborevSource = {}, deadline?: AbortSignal): Promise<Daemon> {
    return new Daemon(await connect(source), deadline);
  }

  private constructor(connection: Connection, deadline: AbortSignal | undefined) {
    this.connection = connection;
    this.deadline = deadline;
  }

  /** The newest jobs, and whether they are all. */
  async newestJobs(filter: Filter, limit: number): Promise<{ jobs: Job[]; isAll: boolean }> {
    const { jobs, has_more } = await this.page({ ...filter, limit });
    return { jobs: jobs ?? [], isAll: !has_more };
  }

  async allJobs(filter: Filter): Promise<Job[]> {
    const all = new Map<number, Job>();
    for (let from = {}; ; ) {
      const { jobs, has_more, next_cursor } = await this.page({ ...filter, limit: PAGE, ...from });
      const before = all.size;
      for (const job of jobs ?? []) all.set(job.id, job);
      if (!has_more) return [...all.values()];
      if (all.size === before) throw this.unreadable("/api/jobs");
      from = next_cursor ? { cursor: next_cursor } : { before: jobs?.at(-1)?.id };
    }
  }

  async job(id: number): Promise<Job | undefined> {
    // The remote reader denies an id that it does not have, just as one of another repository.
    const page = await this.call(JobPage, `/api/jobs?id=${id}&omit_prompt=true`, {
      absent: [403, 404],
    });
    return page?.jobs?.find((job) => job.id === id);
  }

  review(job: number): Promise<ReviewReply | undefined> {
    return this.call(ReviewReply, `/api/review?job_id=${job}`, { absent: [404] });
  }

  async mayHaveReviewed(commit: string): Promise<boolean> {
    return (await send(this.connection, `/api/review?sha=${commit}`, this.signal())).status !== 404;
  }

  async comments(job: number): Promise<Comment[]> {
    return (await this.call(Comments, `/api/comments?job_id=${job}`))?.responses ?? [];
  }

  /** The new job, or the daemon's reason for making none. */
  async enqueue(checkout: string, commit: string, minSeverity?: string): Promise<Job | string> {
    const body = { repo_path: checkout, git_ref: commit, min_severity: minSeverity };
    const reply = await this.call(Enqueued, "/api/enqueue", { body });
    return reply && "id" in reply ? reply : (reply?.reason ?? "no reason given");
  }

  async rerun(job: number): Promise<void> {
    await this.call(z.unknown(), "/api/job/rerun", { body: { job_id: job } });
  }

  async comment(job: number, commenter: string, comment: string): Promise<void> {
    await this.call(z.unknown(), "/api/comment", { body: { job_id: job, commenter, comment } });
  }

  async setClosed(job: number, closed: boolean): Promise<void> {
    await this.call(z.unknown(), "/api/review/close", { body: { job_id: job, closed } });
  }

  /** Maps items through requests, a few at a time. */
  async each<Item, Result>(items: Item[], ask: (item: Item) => Promise<Result>): Promise<Result[]> {
    const results: Result[] = [];
    const queue = [...items.entries()].reverse();
    const work = async () => {
      for (let next = queue.pop(); next; next = queue.pop()) results[next[0]] = await ask(next[1]);
    };
    try {
      await Promise.all(Array.from({ length: this.connection.isSigned ? 4 : 8 }, work));
    } finally {
      queue.length = 0;
    }
    return results;
  }

  private async page(
    query: Record<string, string | number | undefined>,
  ): Promise<z.infer<typeof JobPage>> {
    // A daemon too old for these two ignores them.
    const search = new URLSearchParams({ omit_prompt: "true", include_findings: "true" });
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) search.set(name, String(value));
    return (await this.call(JobPage, `/api/jobs?${search}`)) ?? { jobs: null };
  }

  /** Undefined for a status among `absent`. */
  private async call<Value>(
    schema: z.ZodMiniType<Value>,
    path: string,
    { body, absent = [] }: { body?: unknown; absent?: number[] } = {},
  ): Promise<Value | undefined> {
    const { status, json } = await send(this.connection, path, this.signal(), body);
    if (absent.includes(status)) return undefined;
    const route = path.replace(/\?.*/, "");
    if (status < 200 || status > 299) {
      const { error, detail } = Problem.safeParse(json).data ?? {};
      const said = (error ?? detail)?.slice(0, 300);
      throw new Unavailable(
        `roborev refused ${route} (HTTP ${status}${said ? `: ${said}` : ""}); ${remedy(status, route)}`,
      );
    }
    const parsed = schema.safeParse(json);
    if (!parsed.success) throw this.unreadable(route);
    return parsed.data;
  }

  private signal(): AbortSignal {
    return this.deadline ?? AbortSignal.timeout(REQUEST_MS);
  }

  private unreadable(route: string): Unavailable {
    const { connection } = this;
    return new Unavailable(
      `the reply to ${route} from roborev ${connection.version} at ${addressOf(connection)} cannot be read; sp reads roborev 0.55 to 0.76, so update one of the two`,
    );
  }
}

function remedy(status: number, route: string): string {
  if (status === 401) return "check the key, or `auth_key` in roborev's config.toml";
  if (status === 403) return "grant the key `history:read` on this repository";
  if (route === "/api/enqueue")
    return "set it up for this repository with `roborev init`, and see `roborev check-agents`";
  return "see `roborev status`";
}
