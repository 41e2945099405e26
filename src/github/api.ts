import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import * as z from "zod/mini";
import { messageOf } from "../errors.ts";

export interface Access {
  token: string;
  /** https://api.github.com, or https://HOST/api/v3 on GitHub Enterprise Server. */
  url: string;
  owner: string;
  repo: string;
  /** Default: Node's own. */
  fetch?: typeof fetch;
}

/** Its message says what GitHub answered. `status` is null when it did not. */
export class ApiError extends Error {
  readonly status: number | null;
  /** How long to wait before trying again, or null when trying again cannot help. */
  readonly waitMs: number | null;

  constructor(message: string, status: number | null, waitMs: number | null) {
    super(message);
    this.status = status;
    this.waitMs = waitMs;
  }
}

const ATTEMPTS = 3;
const TIMEOUT_MS = 10_000;
const BACKOFF_MS = 250;
const PATIENCE_MS = { short: 5_000, long: 150_000 };
const MAX_PAGES = 100;

const Failure = z.object({
  response: z.object({
    status: z.int(),
    headers: z.record(z.string(), z.unknown()),
    data: z.catch(z.object({ message: z.string() }), { message: "" }),
  }),
});

/** One repository on GitHub's REST API. A route's `{owner}` and `{repo}` are filled in. */
export class Api {
  /** Whether to sit out a rate limit: worth it only when the verdict needs the answer. */
  patient = false;
  readonly graphqlUrl: string;
  private readonly access: Access;
  private readonly octokit: Octokit;
  /** Once GitHub is out of reach or has said to stop, later calls fail at once. */
  private outage: ApiError | undefined;

  constructor(access: Access) {
    const quiet = () => {};
    const baseUrl = access.url.replace(/\/+$/, "");
    this.graphqlUrl = `${baseUrl.replace(/\/v3$/, "")}/graphql`;
    this.access = access;
    this.octokit = new Octokit({
      auth: access.token,
      baseUrl,
      userAgent: "superpowers-gate",
      request: { fetch: access.fetch },
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    });
  }

  /** A request that is safe to repeat. */
  async ask<Reply>(route: string, params: object, shape: z.ZodMiniType<Reply>): Promise<Reply> {
    return parse(route, shape, (await this.retrying(() => this.send(route, params))).data);
  }

  /** Every page of a list. */
  async list<Item>(route: string, params: object, shape: z.ZodMiniType<Item>): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const { data, headers } = await this.retrying(() =>
        this.send(route, { ...params, per_page: 100, page }),
      );
      items.push(...parse(route, z.array(shape), data));
      if (!headers.link?.includes('rel="next"')) return items;
    }
    throw new ApiError(`${route} lists over ${MAX_PAGES * 100} items, the limit`, null, null);
  }

  /** One request, never repeated. */
  async send(
    route: string,
    params: object,
  ): Promise<{ data: unknown; headers: { link?: string } }> {
    if (this.outage) throw this.outage;
    const { owner, repo } = this.access;
    const request = { signal: AbortSignal.timeout(TIMEOUT_MS) };
    try {
      return await this.octokit.request(route, {
        ...(route.includes("{repo}") && { owner, repo }),
        ...params,
        request,
      });
    } catch (error) {
      throw explain(error);
    }
  }

  async retrying<Result>(attempt: (isRepeat: boolean) => Promise<Result>): Promise<Result> {
    const deadline = Date.now() + PATIENCE_MS[this.patient ? "long" : "short"];
    for (let tries = 1; ; tries++) {
      try {
        return await attempt(tries > 1);
      } catch (error) {
        if (!(error instanceof ApiError) || error.waitMs === null || this.outage) throw error;
        const wait = Math.max(error.waitMs, BACKOFF_MS * tries ** 2 * (this.patient ? 2 : 1));
        if (tries === ATTEMPTS || Date.now() + wait > deadline) {
          if (error.status === null || error.status < 500) this.outage = error;
          throw error;
        }
        await sleep(wait);
      }
    }
  }
}

function parse<Reply>(route: string, shape: z.ZodMiniType<Reply>, data: unknown): Reply {
  const parsed = shape.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new ApiError(
    `the reply to ${route} is not what GitHub's API gives; check GITHUB_API_URL`,
    null,
    null,
  );
}

function explain(error: unknown): ApiError {
  const response = Failure.safeParse(error).data?.response;
  if (!response)
    return new ApiError(`GitHub's API cannot be reached (${messageOf(error)})`, null, 0);
  const { status, headers, data } = response;
  const said = `${status}${data.message && ` ${data.message.slice(0, 200)}`}`;
  const isSpent = headers["x-ratelimit-remaining"] === "0";
  const after = Number(headers["retry-after"]) * 1000;
  if (
    status === 429 ||
    (status === 403 && (after >= 0 || isSpent || /rate limit/i.test(data.message)))
  ) {
    const reset = isSpent ? Number(headers["x-ratelimit-reset"]) * 1000 - Date.now() : Number.NaN;
    const wait = Math.max(0, [after, reset].find(Number.isFinite) ?? 60_000);
    return new ApiError(
      `GitHub's rate limit holds for ${Math.ceil(wait / 1000)} more seconds (${said})`,
      status,
      wait,
    );
  }
  return new ApiError(`GitHub answered ${said}`, status, status >= 500 ? 0 : null);
}

/** Whether GitHub turned the token down, as opposed to failing. */
export function isDenial(error: unknown): error is ApiError {
  return (
    error instanceof ApiError &&
    error.waitMs === null &&
    [401, 403, 404].includes(error.status ?? 0)
  );
}
