// Builds real git repositories and runs the real sp in them. The demo, the tests and the benchmarks
// all use this file, so it must need nothing but Node.
import { spawn, spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
export const DIST = process.env.SP_TEST_DIST ?? join(here, "..", "dist");

/** Variables from the caller's git settings, CI job or test runner must not reach a scenario. */
const HIDDEN_PREFIXES = /^(GIT_|GITHUB_|GH_|INPUT_|RUNNER_|ACTIONS_|VITEST|ROBOREV_DATA|npm_)/;
const HIDDEN_NAMES = ["NODE_EXTRA_CA_CERTS", "NODE_OPTIONS", "NODE_ENV", "CI", "FORCE_COLOR"];

export const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !HIDDEN_PREFIXES.test(name) && !HIDDEN_NAMES.includes(name),
    ),
  ),
  GIT_CONFIG_GLOBAL: join(here, "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
};

/** Whether sp can confine mutants here: on Linux, where this user may mount an overlay. */
export const CAN_CONFINE =
  process.platform === "linux" &&
  spawnSync("unshare", ["-rm", "mount", "-t", "overlay", "-o", "lowerdir=/etc:/usr", "sp", "/etc"])
    .status === 0;

/** Scenarios mutate only our own harmless examples, so they do that on any machine. */
function spArguments(args) {
  const unconfined = !CAN_CONFINE && ["gate", "prove"].includes(args[0]) ? ["--unconfined"] : [];
  return [join(DIST, "sp.cjs"), ...args.map(String), ...unconfined];
}

export function scratchFolder() {
  return realpathSync(mkdtempSync(join(process.env.SP_TEST_TMP ?? tmpdir(), "sp-")));
}

export class Scenario {
  /** `env` is added to the environment of everything that runs here. */
  constructor(dir, env = {}) {
    this.dir = dir;
    this.env = env;
  }

  /** A repository on `main` with these files, and no commit yet. */
  static empty(files = {}) {
    const scenario = new Scenario(scratchFolder()).write(files);
    scenario.git("init", "-q", "--template=");
    return scenario;
  }

  /** These files and sp's config, committed on `main`, with a branch `work` checked out. */
  static create(files, config = "testCommand: node --test\n") {
    const scenario = Scenario.empty({ ".superpowers/config.yml": config, ...files });
    scenario.write({ ".superpowers/.gitattributes": "ledger/*/* merge=union\n" }).commit("Start");
    scenario.git("switch", "-qc", "work");
    return scenario;
  }

  /** Writes files; null deletes one. */
  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      if (content === null) rmSync(this.path(path), { recursive: true, force: true });
      else writeFileSync(this.path(path), content);
    }
    return this;
  }

  path(...parts) {
    return join(this.dir, ...parts);
  }

  read(path) {
    return readFileSync(this.path(path), "utf8");
  }

  edit(path, from, to) {
    const text = this.read(path);
    if (text.replace(from, to) === text) throw new Error(`${path} does not contain ${from}`);
    return this.write({ [path]: text.replace(from, to) });
  }

  /** The same repository, seen from a folder inside it or with more environment. */
  at(folder, env = {}) {
    return new Scenario(this.path(folder), { ...this.env, ...env });
  }

  run(program, args, options = {}) {
    const env = { ...ENV, ...this.env };
    const ran = spawnSync(program, args, {
      cwd: this.dir,
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      ...options,
    });
    if (ran.error) throw ran.error;
    return {
      code: ran.status,
      stdout: ran.stdout,
      stderr: ran.stderr,
      output: `${ran.stdout}${ran.stderr}`,
    };
  }

  git(...args) {
    return succeeded(this.run("git", args), `git ${args.join(" ")}`).stdout.trim();
  }

  commit(message = "Work") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  /** A fresh clone, on the same branch, whose remote's default branch is `main`. */
  clone() {
    const clone = new Scenario(scratchFolder(), this.env);
    clone.git("clone", "-q", "--template=", this.dir, ".");
    clone.git("remote", "set-head", "origin", "main");
    return clone;
  }

  /** An exact copy in another folder, which is faster than building the same repository again. */
  copy() {
    const copy = new Scenario(scratchFolder(), this.env);
    cpSync(this.dir, copy.dir, { recursive: true, verbatimSymlinks: true });
    return copy;
  }

  /** Runs sp, whatever its exit code. */
  sp(...args) {
    return this.run(process.execPath, spArguments(args));
  }

  /** Runs sp, and throws unless it exits 0. */
  must(...args) {
    return succeeded(this.sp(...args), `sp ${args.join(" ")}`);
  }

  json(...args) {
    const ran = this.sp(...args, "--json");
    if (!ran.stdout.trim()) succeeded({ ...ran, code: ran.code || -1 }, `sp ${args.join(" ")}`);
    return JSON.parse(ran.stdout);
  }

  /** Starts sp without waiting, for parallel runs and for servers in the caller's own process. */
  start(...args) {
    const env = { ...ENV, ...this.env };
    const child = spawn(process.execPath, spArguments(args), {
      cwd: this.dir,
      env,
    });
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        seen[name] += text;
      });
    }
    const ended = new Promise((resolve) => {
      child.on("close", (code) => resolve({ code, ...seen, output: seen.stdout + seen.stderr }));
    });
    return Object.assign(ended, { child, seen });
  }

  /** The gate's JSON, plus `blocks` and `warnings`: the distinct rule ids at those levels. */
  gate(...args) {
    const verdict = this.json("gate", ...args);
    const at = (level) =>
      [...new Set(verdict.findings.filter((f) => f.level === level).map((f) => f.rule))].sort();
    return { ...verdict, blocks: at("block"), warnings: at("warn") };
  }

  /** Does a task test-first: writes `tests`, then `source`, then has it approved and closed. */
  doTask(id, tests, source) {
    this.write(tests).must("test", id, "--expect", "fail");
    this.write(source).must("test", id, "--expect", "pass");
    this.must("review", id, "--verdict", "approve", "--by", "agent");
    this.must("done", id);
    return this;
  }

  finish() {
    this.must("finish");
    return this.commit("Finish");
  }

  /** The paths of the committed ledgers. */
  ledgers() {
    return readdirSync(this.path(".superpowers/ledger")).map(
      (id) => `.superpowers/ledger/${id}/events.jsonl`,
    );
  }
}

function succeeded(ran, command) {
  if (ran.code !== 0) throw new Error(`\`${command}\` exited ${ran.code}:\n${ran.output}`);
  return ran;
}
