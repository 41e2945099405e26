// A fake roborev daemon on loopback. It imitates 0.55 as observed, and 0.76 as its source suggests.
// It and its imports are JavaScript so that the benchmark, or you, can run it with plain Node:
//   node test/roborev/fake-daemon.mjs <data folder> [0.55|0.76] [folder of the reviewer's scripts]
// See reviewer.mjs for how to script a finding.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "smol-toml";
import { ENV } from "../../examples/scenario.mjs";
import { remoteReader } from "./remote-reader.mjs";
import { inMarkdown, review } from "./reviewer.mjs";

const now = () => new Date().toISOString().replace(/\.\d+/, "");
const git = (cwd, args, input) =>
  execFileSync("git", args, { cwd, env: ENV, input, encoding: "utf8" }).trim();
const settingsIn = (file) => (existsSync(file) ? parse(readFileSync(file, "utf8")) : {});
const PREFIX = "/history";

export class FakeDaemon {
  jobs = [];
  requests = [];
  /** Whether a ping needs the key too, as it does from 0.71. */
  guardsPing = true;
  /** A test can override a reply by returning [status, body] from this. */
  intercept = () => undefined;

  /** `signingKey` makes it a remote reader. With `panel`, two members review each commit. */
  static async start(
    dataDir,
    { version = "0.55", authKey, signingKey, socket, panel, config, scripts = dataDir } = {},
  ) {
    const daemon = Object.assign(new FakeDaemon(), {
      dataDir,
      scripts,
      version,
      authKey,
      panel,
      isModern: version !== "0.55",
    });
    daemon.admit = signingKey && remoteReader(signingKey);
    const listen = async (...where) => {
      const server = createServer((request, response) => daemon.serve(request, response)).listen(
        ...where,
      );
      await once(server, "listening");
      return server;
    };
    daemon.servers = [await listen(0, "127.0.0.1"), ...(socket ? [await listen(socket)] : [])];
    const { port } = daemon.servers[0].address();
    const [address, pid] = [`127.0.0.1:${port}`, process.pid];
    daemon.origin = `http://${address}`;
    daemon.url = `${daemon.origin}${signingKey ? PREFIX : ""}`;
    const metadata = socket && { alternate_network: "unix", alternate_address: socket };
    const runtime = daemon.isModern
      ? { address, service: "roborev", metadata }
      : { addr: address, port };
    daemon.runtimeFile = join(dataDir, daemon.isModern ? "runtime" : "", `daemon.${pid}.json`);
    mkdirSync(dirname(daemon.runtimeFile), { recursive: true });
    writeFileSync(daemon.runtimeFile, JSON.stringify({ pid, network: "tcp", version, ...runtime }));
    if (authKey)
      writeFileSync(join(dataDir, "config.toml"), `auth_key = '${authKey}' # kept private\n`);
    else if (config) writeFileSync(join(dataDir, "config.toml"), config);
    return daemon;
  }

  async stop() {
    for (const server of this.servers) server.close().closeAllConnections();
  }

  /** Adds a job without running it. With a `result` (findings or text), the job is done. */
  add({ result, ...fields }) {
    const job = {
      id: this.jobs.length + 1,
      uuid: randomUUID(),
      job_type: "review",
      enqueued_at: now(),
      ...fields,
    };
    this.jobs.push(Object.assign(job, { status: job.status ?? "queued", comments: [] }));
    if (result !== undefined) this.finish(job, result);
    return job;
  }

  finish(job, result) {
    const isText = typeof result === "string";
    const output = `${job.output_prefix ?? ""}${isText ? result : inMarkdown(result)}`;
    const passed = /^No issues/m.test(output) && !/Severity\W+\w/.test(output);
    job.review = { uuid: randomUUID(), job_id: job.id, created_at: now(), closed: false, output };
    job.review.verdict_bool = Number(passed);
    Object.assign(job, { status: "done", verdict: passed ? "P" : "F" });
    if (!this.isModern || isText) return;
    const verdict = passed ? "pass" : "fail";
    job.review.structured_output = {
      schema_version: 2,
      summary: "Reviewed.",
      verdict,
      findings: result,
    };
  }

  async run(job) {
    Object.assign(job, {
      status: "running",
      review: undefined,
      verdict: undefined,
      error: undefined,
    });
    try {
      const result = await review(job.prompt, this.scripts, job.repo_path);
      if (job.status !== "running") return;
      this.finish(job, result);
      for (const id of job.output_prefix?.match(/Original jobs: (.*)/)[1].split(", ") ?? []) {
        this.jobs[id - 1].review.closed = true;
      }
    } catch (error) {
      Object.assign(job, { status: "failed", error: error.message });
    }
  }

  enqueue({
    repo_path: cwd,
    git_ref: ref,
    custom_prompt: custom,
    job_type,
    output_prefix,
    min_severity,
    review_type,
  }) {
    const [gitDir, name] = git(cwd, [
      "rev-parse",
      "--git-common-dir",
      "--abbrev-ref",
      "HEAD",
    ]).split("\n");
    const common = { repo_path: dirname(realpathSync(resolve(cwd, gitDir))).replaceAll("\\", "/") };
    Object.assign(common, {
      branch: name === "HEAD" ? undefined : name,
      min_severity,
      review_type,
    });
    let fields = { git_ref: ref, job_type, output_prefix, prompt: custom };
    if (!custom) {
      const ends = git(cwd, ["rev-parse", ...ref.split("..")]).split("\n");
      const own = settingsIn(join(cwd, ".roborev.toml"));
      const skipped = own.excluded_commit_patterns ?? [];
      const message = skipped[0] && !ends[1] && git(cwd, ["log", "-1", "--format=%B", ends[0]]);
      if (message && skipped.some((text) => message.includes(text))) return undefined;
      const excluded = [own, settingsIn(join(this.dataDir, "config.toml"))]
        .flatMap((settings) => settings.exclude_patterns ?? [])
        .concat("package-lock.json")
        .flatMap((glob) => [`:(exclude,glob)**/${glob}`, `:(exclude,glob)**/${glob}/**`]);
      const shown = ends[1] ? ["diff", ...ends] : ["show", "--format=", ...ends];
      const diff = git(cwd, [...shown, "--", ".", ...excluded]);
      const patch_id = ends[1]
        ? undefined
        : git(cwd, ["patch-id", "--stable"], `${diff}\n`).split(" ")[0];
      fields = {
        git_ref: ends.join(".."),
        job_type: ends[1] ? "range" : "review",
        patch_id,
        prompt: `### Diff\n\n\`\`\`diff\n${diff}\n\`\`\`\n`,
      };
    }
    for (const _ of this.panel ? [1, 2] : [])
      this.run(this.add({ ...common, ...fields, panel_role: "member" }));
    const job = this.add({
      ...common,
      ...fields,
      ...(this.panel && { job_type: "synthesis", panel_role: "synthesis" }),
    });
    this.run(job);
    return job;
  }

  toJson({ review, comments, output_prefix, prompt, ...job }, query = {}) {
    const isOmitted = this.isModern && query.omit_prompt === "true" && job.status === "done";
    const listed = { ...job, closed: review?.closed, prompt: isOmitted ? undefined : prompt };
    if (this.isModern) return listed;
    return query.id
      ? { ...listed, uuid: undefined, closed: undefined, verdict: undefined }
      : listed;
  }

  list(query) {
    const { repo: repo_path, git_ref, branch, job_type, status } = query;
    const filters = Object.entries({ repo_path, git_ref, branch, job_type, status }).filter(
      ([, value]) => value,
    );
    const has = (job, name, value) =>
      job[name] === value || (name === "branch" && query.branch_include_empty && !job.branch);
    const before = Number(query.cursor ?? query.before ?? Number.POSITIVE_INFINITY);
    const all = query.id
      ? this.jobs.slice(query.id - 1, query.id)
      : this.jobs
          .filter((job) => job.id < before && job.panel_role !== "member")
          .filter((job) => filters.every(([name, value]) => has(job, name, value)))
          .reverse();
    const page = all.slice(0, Math.min(Number(query.limit ?? 50), 10_000) || all.length);
    const has_more = page.length < all.length;
    const next_cursor = this.isModern && has_more ? String(page.at(-1).id) : undefined;
    return {
      jobs: page.length > 0 ? page.map((job) => this.toJson(job, query)) : null,
      has_more,
      next_cursor,
    };
  }

  answer(route, query, body) {
    const ofCommit =
      query.sha && this.jobs.findLast(({ git_ref, review }) => git_ref === query.sha && review);
    const job = ofCommit ?? this.jobs[(query.job_id ?? body?.job_id) - 1];
    if (route === "/api/ping")
      return [200, { service: "roborev", version: `v${this.version}.0`, pid: process.pid }];
    if (route === "/api/jobs") return [200, this.list(query)];
    if (route === "/api/enqueue") {
      const queued = this.enqueue(body);
      return queued ? [201, this.toJson(queued)] : [200, { skipped: true, reason: "excluded" }];
    }
    if (route === "/api/remap") {
      const [{ old_sha, new_sha }] = body.mappings;
      for (const moved of this.jobs.filter(({ git_ref }) => git_ref === old_sha))
        moved.git_ref = new_sha;
      return [200, {}];
    }
    if (!job || (route.startsWith("/api/review") && !job.review))
      return [404, { detail: "not found" }];
    if (route === "/api/review") return [200, { ...job.review, prompt: job.prompt }];
    if (route === "/api/comments")
      return [200, { responses: job.comments.length > 0 ? job.comments : null }];
    if (route === "/api/comment") {
      job.comments.push({ responder: body.commenter, response: body.comment, created_at: now() });
    } else if (route === "/api/review/close") job.review.closed = body.closed;
    else if (route === "/api/job/cancel") job.status = "canceled";
    else if (route === "/api/job/rerun") this.run(job);
    else return [404, { detail: "no such route" }];
    return [200, { success: true }];
  }

  async serve(request, response) {
    const url = new URL(this.admit ? request.url.slice(PREFIX.length) : request.url, this.origin);
    const text = Buffer.concat(await request.toArray()).toString();
    const [route, query] = [url.pathname, Object.fromEntries(url.searchParams)];
    const lacksKey =
      this.authKey &&
      (route !== "/api/ping" || this.guardsPing) &&
      request.headers.authorization !== `Bearer ${this.authKey}`;
    const denied = lacksKey ? 401 : this.admit?.(request, `${this.origin}${request.url}`, url);
    const [status, body] =
      (await this.intercept(route, query)) ??
      (denied
        ? [denied, { error: "denied" }]
        : this.answer(route, query, text && JSON.parse(text)));
    const sent = typeof body === "string" ? body : JSON.stringify(body);
    this.requests.push({
      method: request.method,
      route,
      query,
      headers: request.headers,
      status,
      bytes: sent.length,
    });
    response.writeHead(status, { "Content-Type": "application/json" }).end(sent);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [dataDir, version, scripts] = process.argv.slice(2);
  if (!dataDir)
    throw new Error("name a scratch folder, and give sp the same one as ROBOREV_DATA_DIR");
  console.log((await FakeDaemon.start(dataDir, { version, scripts })).url);
}
