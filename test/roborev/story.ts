import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ENV, Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { gather } from "../../src/gate/gather.ts";
import { checkRoborev } from "../../src/gate/roborev-check.ts";
import { FakeDaemon } from "./fake-daemon.mjs";
import { startRealDaemon } from "./real-daemon.ts";

// Tests must never contact a daemon named in the developer's environment.
for (const name of ["URL", "KEY_ID", "KEY"])
  for (const env of [process.env, ENV]) delete env[`SP_ROBOREV_${name}`];

export const SUITE = "git --version";
export const LINES = Array.from(
  { length: 20 },
  (_, index) => `export const n${index} = ${index};\n`,
).join("");
export const flawed = (severity, problem = "the fee is never capped") =>
  `// REVIEW(${severity}): ${problem}\n`;

export const fake = (options) => (dataDir, more) =>
  FakeDaemon.start(dataDir, { ...options, ...more });
export const real = (options) => (dataDir, more) =>
  startRealDaemon(process.env.ROBOREV_BIN, dataDir, { ...options, ...more });

const templates = new Map();

/** A repository on a branch `work`, made once for each kind and then copied. */
function repository(kind, settings) {
  const key = `${kind} ${settings}`;
  if (!templates.has(key)) templates.set(key, makeRepository(kind, settings));
  return templates.get(key).copy();
}

function makeRepository(kind, settings) {
  const files = { "src/rates.js": LINES };
  if (kind === "no sp") {
    const bare = Scenario.empty(files).commit("Start");
    bare.git("switch", "-qc", "work");
    return bare;
  }
  const config = `tdd: false\ntestCommand: ${SUITE}\nroborev: { enabled: true, ${settings} }\n`;
  const scenario = Scenario.create({ ...files, ...(kind === "plan" && PLAN) }, config);
  if (kind !== "no work")
    scenario.must(...(kind === "plan" ? ["start", "docs/plan.md"] : ["quick", "Charge fees"]));
  return scenario;
}

const task = (id) =>
  `## Task ${id}: Part ${id}\n\nCovers: R1\nFiles: src/part${id}.js\n` +
  `Verify: ${SUITE}\nDone when: it is there\nRisk: low\n`;
const TASKS = [1, 2, 3].map(task).join("\n");
const PLAN = {
  "docs/spec.md":
    "# Fees\n\nStatus: approved\n\n## Goal\n\nFees.\n\n" +
    "## Requirements\n\n- R1: Late books cost.\n\n" +
    "## Acceptance\n\n- A1 (R1): A late book costs 20.\n",
  "docs/plan.md": [
    "# Plan: Fees\n\nStatus: approved\nSpec: spec.md",
    `Test command: ${SUITE}\n`,
    TASKS,
  ].join("\n"),
};

/** A repository, and a daemon of its own. `kind` is "quick", "plan", "no work" or "no sp". */
export class Story {
  static begin(context, start, { kind = "quick", settings = "", daemon } = {}) {
    return new Story(repository(kind, settings)).withDaemon(context, start, daemon);
  }

  constructor(repo, daemon) {
    this.repo = daemon
      ? repo.at(".", { ROBOREV_DATA_DIR: daemon.dataDir, HOME: daemon.dataDir })
      : repo;
    this.daemon = daemon;
  }

  /** The same repository, on a machine with another daemon. */
  async withDaemon({ onTestFinished }, start, options) {
    const story = new Story(this.repo, await start(scratchFolder(), options));
    onTestFinished(() => story.script("hold", null).daemon.stop());
    return story;
  }

  /** Another checkout on the same machine. */
  in(repo) {
    return new Story(repo, this.daemon);
  }

  /** A clone as CI would have it: without the commits that the branch no longer has. */
  pushed() {
    const clone = new Scenario(scratchFolder());
    clone.git("clone", "-q", "--no-local", "--template=", this.repo.dir, ".");
    clone.git("remote", "set-head", "origin", "main");
    return this.in(clone);
  }

  commit(files, message = "Work") {
    return this.repo.write(files).commit(message).git("rev-parse", "HEAD");
  }

  amend(files) {
    this.repo.write(files).git("commit", "-qa", "--amend", "--no-edit");
  }

  squash() {
    this.repo.git("reset", "-q", "--soft", this.repo.git("merge-base", "HEAD", "main"));
    this.repo.commit("All in one");
  }

  onMain(files) {
    this.repo.git("switch", "-q", "main");
    this.commit(files, "Meanwhile");
    this.repo.git("switch", "-q", "work");
  }

  /** Writes a control file for the scripted reviewer, or removes it if `text` is null. */
  script(name, text = "") {
    if (text === null) rmSync(join(this.daemon.dataDir, name), { force: true });
    else writeFileSync(join(this.daemon.dataDir, name), text);
    return this;
  }

  sp(...args) {
    return this.repo.start(...args);
  }

  async must(...args) {
    const ran = await this.sp(...args);
    if (ran.code !== 0)
      throw new Error(`\`sp ${args.join(" ")}\` exited ${ran.code}:\n${ran.output}`);
    return ran;
  }

  async json(...args) {
    const ran = await this.sp(...args, "--json");
    if (!ran.stdout) throw new Error(`\`sp ${args.join(" ")}\` exited ${ran.code}:\n${ran.output}`);
    return { code: ran.code, ...JSON.parse(ran.stdout) };
  }

  checkpoint(...args) {
    return this.json("checkpoint", ...args);
  }

  async close(id = 1) {
    await this.must("test", id, "--expect", "pass");
    return this.must("done", id);
  }

  /** Closes the only task, finishes, and commits the ledger. */
  async finish() {
    await this.close();
    await this.must("finish");
    this.repo.commit("Finish");
  }

  /** roborev's part of the gate, with `blocks`: the distinct rules that block. */
  async gate(source = {}) {
    const verdict = await checkRoborev(await gather({ cwd: this.repo.dir }), source);
    const blocks = verdict.findings
      .filter(({ level }) => level === "block")
      .map(({ rule }) => rule);
    return { ...verdict, blocks: [...new Set(blocks)] };
  }

  liveGate() {
    return this.gate({ url: this.daemon.url });
  }

  /** Calls the daemon as roborev's own commands and hook do. */
  async api(path, body) {
    const init = body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    };
    const reply = await fetch(`${this.daemon.url}/api/${path}`, init);
    if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
    return reply.json();
  }

  async jobs() {
    return ((await this.api("jobs?limit=0")).jobs ?? []).reverse();
  }

  async queue(ref = "HEAD", fields = {}) {
    return (await this.api("enqueue", { repo_path: this.repo.dir, git_ref: ref, ...fields })).id;
  }

  async ended(id) {
    await until(
      async () => !["queued", "running"].includes((await this.api(`jobs?id=${id}`)).jobs[0].status),
    );
    return id;
  }

  async review(ref, fields) {
    return this.ended(await this.queue(ref, fields));
  }

  async comments(id) {
    return ((await this.api(`comments?job_id=${id}`)).responses ?? []).map(
      ({ response }) => response,
    );
  }

  async isClosed(id) {
    return (await this.api(`review?job_id=${id}`)).closed;
  }
}

export async function until(condition) {
  while (!(await condition())) await sleep(20);
}
