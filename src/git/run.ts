import { spawn, spawnSync } from "node:child_process";
import { codeOf, Refusal, UsageError } from "../errors.ts";
import type { Repo } from "./repo.ts";

const MAX_OUTPUT_MB = 500;
const SETTINGS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  LC_ALL: "C",
  // A git hook that calls sp passes these on, and they would point git somewhere else or change its diffs.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_DIFF_OPTS: undefined,
};
let inherited: NodeJS.ProcessEnv | undefined;

function optionsFor(repo: Repo) {
  inherited ??= { ...process.env, ...SETTINGS };
  return {
    cwd: repo.top,
    env: repo.env ? { ...inherited, ...repo.env } : inherited,
    windowsHide: true,
  };
}

function spawnGit(repo: Repo, args: string[], input?: string | Buffer) {
  const result = spawnSync("git", args, {
    ...optionsFor(repo),
    input,
    maxBuffer: MAX_OUTPUT_MB * 2 ** 20,
  });
  const code = codeOf(result.error);
  if (code === "ENOENT")
    throw new UsageError("git was not found; install it, or put it on the PATH");
  if (code === "ENOBUFS") {
    throw new Refusal(
      `this change is over ${MAX_OUTPUT_MB} MB, the limit; git-ignore what is generated, or split it`,
    );
  }
  if (result.error && code !== "EPIPE") throw result.error;
  return result;
}

/** Runs git and returns its output. A failure is a refusal that carries git's own message. */
export function gitBytes(repo: Repo, args: string[], input?: string | Buffer): Buffer {
  const { status, stdout, stderr } = spawnGit(repo, args, input);
  if (status === 0) return stdout;
  throw new Refusal(
    `\`git ${args.find((arg) => /^[a-z][a-z-]*$/.test(arg))}\` failed: ${stderr.toString().trim()}`,
  );
}

export function git(repo: Repo, args: string[], input?: string | Buffer): string {
  return gitBytes(repo, args, input).toString();
}

/** Asks git a question to which "no" is an answer: the trimmed output, or undefined when git exits non-zero. */
export function askGit(repo: Repo, args: string[], input?: string): string | undefined {
  const { status, stdout } = spawnGit(repo, args, input);
  return status === 0 ? stdout.toString().trim() : undefined;
}

/** Starts git without waiting for it. The result is undefined if it fails, and `git` will then say why. */
export function startGit(repo: Repo, args: string[]): Promise<string | undefined> {
  const child = spawn("git", args, { ...optionsFor(repo), stdio: ["ignore", "pipe", "ignore"] });
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  return new Promise((resolve) => {
    child.on("error", () => resolve(undefined));
    child.on("close", (code) => resolve(code === 0 ? Buffer.concat(chunks).toString() : undefined));
  });
}
