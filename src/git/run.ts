import { type SpawnSyncReturns, spawn, spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, unlinkSync } from "node:fs";
import { codeOf, Refusal, UsageError } from "../errors.ts";
import type { Repo } from "./repo.ts";

const MAX_OUTPUT_MB = 500;
const SETTINGS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  LC_ALL: "C",
  // A git hook that calls sp sets these. They would point git elsewhere, or change its diffs.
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
    detached: repo.isUninterruptible && process.platform !== "win32",
  };
}

function spawnGit(repo: Repo, args: string[], input?: string | Buffer): SpawnSyncReturns<Buffer> {
  const result = spawnSync("git", args, {
    ...optionsFor(repo),
    input,
    maxBuffer: MAX_OUTPUT_MB * 2 ** 20,
  });
  // A signal can still reach git in the moment before it leaves our process group.
  const wasInterrupted =
    /^SIG(?:INT|TERM|HUP)$/.test(result.signal ?? "") && codeOf(result.error) !== "ENOBUFS";
  if (repo.isUninterruptible && wasInterrupted) return spawnGit(repo, args, input);
  const code = codeOf(result.error);
  if (code === "ENOENT") {
    throw new UsageError("git-not-found", "git was not found", "install it, or put it on the PATH");
  }
  if (code === "ENOBUFS") {
    throw new Refusal(
      "change-too-large",
      `this change is over the limit of ${MAX_OUTPUT_MB} MB`,
      "git-ignore generated files, or split the change",
    );
  }
  if (result.error && code !== "EPIPE") throw result.error;
  return result;
}

/** Runs git and returns its output. If git fails, it throws a refusal with git's message. */
export function gitBytes(repo: Repo, args: string[], input?: string | Buffer): Buffer {
  const { status, stdout, stderr } = spawnGit(repo, args, input);
  if (status === 0) return stdout;
  const subcommand = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  throw new Refusal("git-failed", `\`git ${subcommand}\` failed: ${stderr.toString().trim()}`, "");
}

export function git(repo: Repo, args: string[], input?: string | Buffer): string {
  return gitBytes(repo, args, input).toString();
}

/** Runs git where failure is an answer: returns the trimmed output, or undefined on failure. */
export function askGit(repo: Repo, args: string[], input?: string): string | undefined {
  const { status, stdout } = spawnGit(repo, args, input);
  return status === 0 ? stdout.toString().trim() : undefined;
}

/**
 * Like `git`, but it runs while this process does something else, and rejects without a message.
 * The output goes through a temporary `file`, because Node takes as long to set up its first pipe
 * as a short git command takes to run.
 */
export async function gitInBackground(repo: Repo, args: string[], file: string): Promise<string> {
  const fd = openSync(file, "wx", 0o600);
  try {
    const child = spawn("git", args, { ...optionsFor(repo), stdio: ["ignore", fd, "ignore"] });
    await new Promise((resolve, reject) => {
      child.on("error", reject).on("exit", (code) => (code === 0 ? resolve(code) : reject()));
    });
    return readFileSync(file, "utf8");
  } finally {
    closeSync(fd);
    unlinkSync(file);
  }
}
