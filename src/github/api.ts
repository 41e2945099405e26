import { Octokit, type OctokitOptions } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { retry } from "@octokit/plugin-retry";
import * as z from "zod/mini";
import { messageOf } from "../errors.ts";

export interface ApiAccess {
  token: string;
  /** https://api.github.com, or https://HOST/api/v3 on GitHub Enterprise Server. */
  url: string;
  owner: string;
  repo: string;
  /** Defaults to Node's own. */
  fetch?: typeof fetch;
}

type ApiErrorKind = "unreachable" | "rate-limit" | "denied" | "other";

/** A failed request. `status` is null when GitHub gave no usable answer. */
export class ApiError extends Error {
  readonly kind: ApiErrorKind;
  readonly status: number | null;

  constructor(kind: ApiErrorKind, message: string, status: number | null = null) {
    super(message);
    this.kind = kind;
    this.status = status;
  }
}

/** Whether GitHub refused the token, as opposed to failing. */
export function isDenied(error: unknown): error is ApiError {
  return error instanceof ApiError && error.kind === "denied";
}

const RETRIES = 2;
export const TIMEOUT_MS = 10_000;
/** The retry plugin counts its delays in this unit. */
const BACKOFF_MS = 250;
const RATE_LIMIT_WAIT_MS = { usual: 5_000, essential: 150_000 };
const PAGE_SIZE = 100;
const MAX_PAGES = 100;

/**
 * The retry plugin handles server errors and lost connections, but it does not know how long a
 * rate limit lasts. This asks it to retry if the limit ends soon enough. It must come before that
 * plugin in the list, so that its hook runs after each attempt.
 */
function retryRateLimits(octokit: Octokit, options: OctokitOptions): void {
  octokit.hook.error("request", (error) => {
    const response = responseOf(error);
    const waitMs = response && rateLimitWaitMs(response);
    if (waitMs === undefined) throw error;
    const delay = Math.ceil(waitMs / BACKOFF_MS) || 1;
    const retries = Math.floor(options.maxWaitMs() / (delay * BACKOFF_MS));
    const { retryRequest } = (octokit as Octokit & ReturnType<typeof retry>).retry;
    const failed = error as Parameters<typeof retryRequest>[0];
    throw retryRequest(failed, Math.min(RETRIES, retries), delay);
  });
}

const Client = Octokit.plugin(retryRateLimits, retry, paginateRest);

/** One repository on GitHub's REST API. It fills in a route's `{owner}` and `{repo}`. */
export class Api {
  /** Set this when the verdict depends on the answers, so that a rate limit is waited out. */
  isEssential = false;
  readonly graphqlUrl: string;
  readonly #repository: { owner: string; repo: string };
  readonly #octokit: InstanceType<typeof Client>;
  /** Once GitHub is unreachable or rate-limited, later requests fail at once. */
  #outage: ApiError | undefined;

  constructor({ token, url, owner, repo, fetch: send = fetch }: ApiAccess) {
    const baseUrl = url.replace(/\/+$/, "");
    const quiet = () => {};
    // Octokit's `signal` option would be one deadline for all attempts together.
    const sendWithTimeout: typeof fetch = (target, init) =>
      send(target, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
    this.graphqlUrl = `${baseUrl.replace(/\/v3$/, "")}/graphql`;
    this.#repository = { owner, repo };
    this.#octokit = new Client({
      auth: token,
      baseUrl,
      userAgent: "superpowers-gate",
      request: { fetch: sendWithTimeout },
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
      retry: {
        retries: RETRIES,
        retryAfterBaseValue: BACKOFF_MS,
        doNotRetry: Array.from({ length: 100 }, (_, index) => 400 + index),
      },
      maxWaitMs: () => RATE_LIMIT_WAIT_MS[this.isEssential ? "essential" : "usual"],
    });
    this.#octokit.hook.wrap("request", async (request, options) => {
      if (this.#outage) throw this.#outage;
      try {
        // The plugin counts attempts in `request`, which all requests would otherwise share.
        options.request = { ...options.request };
        return await request(options);
      } catch (cause) {
        const error = toApiError(cause);
        if (error.kind === "unreachable" || error.kind === "rate-limit") this.#outage = error;
        throw error;
      }
    });
  }

  /** Sends a request and returns its reply, which must match the schema. */
  async read<Reply>(route: string, params: object, schema: z.ZodMiniType<Reply>): Promise<Reply> {
    return parse(route, schema, await this.send(route, params));
  }

  /** Reads every page of a list. */
  async list<Item>(route: string, params: object, schema: z.ZodMiniType<Item>): Promise<Item[]> {
    const pages: Item[][] = [];
    const query = { ...this.#repository, ...params, per_page: PAGE_SIZE };
    try {
      for await (const { data } of this.#octokit.paginate.iterator(route, query)) {
        if (pages.push(parse(route, z.array(schema), data)) > MAX_PAGES) {
          throw new ApiError("other", `${route} is over the limit of ${MAX_PAGES} pages`);
        }
      }
    } catch (error) {
      // The plugin throws a TypeError on a reply that is not JSON, such as a proxy's login page.
      throw error instanceof TypeError ? unexpectedReply(route) : error;
    }
    return pages.flat();
  }

  /** Pass `request: { retries: 0 }` if repeating the request after a server error is unsafe. */
  async send(route: string, params: object): Promise<unknown> {
    const repository = route.includes("{repo}") ? this.#repository : {};
    return (await this.#octokit.request(route, { ...repository, ...params })).data;
  }
}

function parse<Reply>(route: string, schema: z.ZodMiniType<Reply>, data: unknown): Reply {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw unexpectedReply(route);
}

function unexpectedReply(route: string): ApiError {
  return new ApiError("other", `the reply to ${route} is not GitHub's; check GITHUB_API_URL`);
}

const ErrorResponse = z.object({
  status: z.int(),
  headers: z.record(z.string(), z.unknown()),
  data: z.catch(z.object({ message: z.string() }), { message: "" }),
});
type ErrorResponse = z.infer<typeof ErrorResponse>;

function responseOf(error: unknown): ErrorResponse | undefined {
  return z.object({ response: ErrorResponse }).safeParse(error).data?.response;
}

/** How long GitHub asks us to wait, or undefined if the response is not about a rate limit. */
function rateLimitWaitMs({ status, headers, data }: ErrorResponse): number | undefined {
  const isUsedUp = headers["x-ratelimit-remaining"] === "0";
  const retryAfter = Number(headers["retry-after"]) * 1000;
  const mentionsLimit = retryAfter >= 0 || isUsedUp || /rate limit/i.test(data.message);
  if (status !== 429 && !(status === 403 && mentionsLimit)) return undefined;
  const untilReset = isUsedUp ? [Number(headers["x-ratelimit-reset"]) * 1000 - Date.now()] : [];
  return Math.max(0, [retryAfter, ...untilReset].find(Number.isFinite) ?? 60_000);
}

function toApiError(error: unknown): ApiError {
  const response = responseOf(error);
  if (!response) {
    return new ApiError("unreachable", `GitHub's API cannot be reached (${messageOf(error)})`);
  }
  const { status, data } = response;
  const answer = `${status} ${data.message.slice(0, 200)}`.trim();
  const waitMs = rateLimitWaitMs(response);
  if (waitMs !== undefined) {
    const message = `GitHub's rate limit lasts for ${Math.ceil(waitMs / 1000)} more seconds`;
    return new ApiError("rate-limit", `${message} (${answer})`, status);
  }
  const kind = [401, 403, 404].includes(status) ? "denied" : "other";
  return new ApiError(kind, `GitHub answered ${answer}`, status);
}
