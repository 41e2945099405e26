import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { completed, operationOf, replyErrors, requestErrors } from "./openapi.ts";

export const TOKEN = "Zq7-token-of-the-job-0427";
const REPO = "/repos/{owner}/{repo}";
const [CREATED, EDITED] = ["2030-01-01T00:00:00Z", "2030-01-02T00:00:00Z"];
const DENIED = { status: 403, reply: { message: "Resource not accessible by integration" } };

const user = (login) => ({ login, type: login.endsWith("[bot]") ? "Bot" : "User" });

/**
 * Serves pull request 7 of acme/library, by "author", on loopback. At the end, the test fails
 * unless every request and reply matched GitHub's OpenAPI description.
 */
export class FakeGitHub {
  /** Whose token it is. */
  login = "github-actions[bot]";
  readOnly = false;
  permissions = { author: "write", maintainer: "admin", colleague: "write", stranger: "read" };
  reviews = [];
  comments = [];
  runs = [];
  jobs = [];
  statuses = [];
  requests = [];
  #failures = [];
  #violations = [];

  /** `root` is the API's path: "/api/v3" on GitHub Enterprise Server. */
  static async start(pull, root = "") {
    const github = Object.assign(new FakeGitHub(), { pull, root });
    const server = createServer(async (request, response) => {
      const { status, headers, reply } = github.#serve(request, await text(request));
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(reply));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    github.server = `http://127.0.0.1:${server.address().port}`;
    github.env = { GITHUB_SERVER_URL: github.server, GITHUB_API_URL: github.server + root };
    github.stop = () => server.close().closeAllConnections();
    onTestFinished(() => {
      github.stop();
      expect(github.#violations).toEqual([]);
    });
    return github;
  }

  review(by, state, commit = this.pull.head.sha) {
    this.reviews.push({
      id: this.reviews.length + 1,
      user: by && user(by),
      state,
      commit_id: commit,
      author_association: "NONE",
    });
    return this;
  }

  comment(by, body, { edited = false } = {}) {
    const times = { created_at: CREATED, updated_at: edited ? EDITED : CREATED };
    this.comments.push({
      id: this.comments.length + 1,
      user: user(by),
      body,
      author_association: "NONE",
      ...times,
    });
    return this;
  }

  /** Fails the next `times` matching requests. With `after`, they still take effect first. */
  fail(pattern, status, { message = "Trouble", headers, times = Infinity, after = false } = {}) {
    this.#failures.push({ pattern, times, after, answer: { status, headers, reply: { message } } });
    return this;
  }

  #serve(request, sent) {
    const url = new URL(request.url, this.server);
    const line = `${request.method} ${url.pathname}`;
    this.requests.push(line);
    const body = sent ? JSON.parse(sent) : undefined;
    if (request.headers.authorization !== `token ${TOKEN}`)
      this.#violations.push(`${line}: no token`);
    // GraphQL is not in the OpenAPI description.
    if (
      line === `POST ${this.root.replace("/v3", "")}/graphql` &&
      body.query === "{ viewer { login } }"
    ) {
      return { status: 200, reply: { data: { viewer: { login: this.login } } } };
    }
    const path = url.pathname.startsWith(this.root) ? url.pathname.slice(this.root.length) : "";
    const operation = operationOf(request.method, path, Object.fromEntries(url.searchParams));
    if (!operation || (path !== "/user" && !path.startsWith("/repos/acme/library/"))) {
      this.#violations.push(`${line}: no such operation`);
      return { status: 404, reply: { message: "Not Found" } };
    }
    this.#violations.push(...requestErrors(operation, body));
    const failure = this.#failures.find(({ pattern, times }) => times > 0 && pattern.test(line));
    if (failure) failure.times--;
    const done = failure && !failure.after ? undefined : this.#handle(operation, body, url);
    const answer =
      failure?.answer ??
      (done.status
        ? done
        : { ...done, status: operation.status, reply: completed(operation.route, done.reply) });
    this.#violations.push(...replyErrors(operation.route, answer.status, answer.reply));
    return answer;
  }

  #handle({ route, params }, body, url) {
    const notFound = { status: 404, reply: { message: "Not Found" } };
    if (this.readOnly && !route.startsWith("GET")) return DENIED;
    if (body?.body?.length > 65_536)
      return { status: 422, reply: { message: "Validation Failed" } };
    if ((params.pull_number ?? params.issue_number ?? 7) !== 7) return notFound;
    switch (route.replace(REPO, "")) {
      case "GET /pulls/{pull_number}":
        return { reply: this.pull };
      case "GET /pulls/{pull_number}/reviews":
        return page(this.reviews, params, url);
      case "GET /issues/{issue_number}/comments":
        return page(this.comments, params, url);
      case "POST /issues/{issue_number}/comments":
        return { reply: this.comment(this.login, body.body).comments.at(-1) };
      case "PATCH /issues/comments/{comment_id}": {
        const comment = this.comments.find(({ id }) => id === params.comment_id);
        return { reply: Object.assign(comment, { body: body.body, updated_at: EDITED }) };
      }
      case "GET /collaborators/{username}/permission": {
        const permission = this.permissions[params.username];
        return permission ? { reply: { permission, role_name: permission } } : notFound;
      }
      case "GET /user":
        return this.login.endsWith("[bot]")
          ? DENIED
          : { reply: { login: this.login, two_factor_authentication: true } };
      case "GET /actions/workflows/{workflow_id}/runs": {
        const runs = this.runs.filter(
          (run) => run.head_sha === params.head_sha && run.event === params.event,
        );
        return params.workflow_id === "sp.yml"
          ? { reply: { total_count: runs.length, workflow_runs: runs } }
          : notFound;
      }
      case "GET /actions/runs/{run_id}/jobs": {
        const jobs = this.jobs.filter((job) => job.run_id === params.run_id);
        const { reply, headers } = page(jobs, params, url);
        const listed = structuredClone(reply);
        this.onJobsListed?.();
        return { headers, reply: { total_count: jobs.length, jobs: listed } };
      }
      case "POST /statuses/{sha}":
        this.statuses.push({ sha: params.sha, ...body });
        return { reply: {} };
      default:
        return { reply: {} };
    }
  }
}

function page(items, { page = 1, per_page = 30 }, url) {
  const size = Math.min(per_page, 100);
  url.searchParams.set("page", page + 1);
  const headers = page * size < items.length ? { link: `<${url}>; rel="next"` } : {};
  return { headers, reply: items.slice((page - 1) * size, page * size) };
}
