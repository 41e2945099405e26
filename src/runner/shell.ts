import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { UsageError } from "../errors.ts";

const WINDOWS = process.platform === "win32";

/** The shell that runs commands. */
export function findShell(env: NodeJS.ProcessEnv): string {
  if (env.SP_SHELL) {
    const shell = candidates(env.SP_SHELL, env).find(isProgram);
    if (shell) return shell;
    throw new UsageError(
      "shell-not-found",
      `SP_SHELL is "${env.SP_SHELL}", which cannot be run`,
      "set it to the path of a shell, or unset it",
    );
  }
  if (!WINDOWS) return "/bin/sh";
  // The bash.exe that Windows itself ships starts WSL, which has other paths and other tools.
  const onPath = candidates("bash", env).filter(
    (path) => !/\\(System32|WindowsApps)\\/i.test(path),
  );
  const besideGit = candidates("git", env).map((git) => resolve(git, "../../bin/bash.exe"));
  return (
    [env.CLAUDE_CODE_GIT_BASH_PATH ?? "", ...onPath, ...besideGit].find(isProgram) ??
    env.ComSpec ??
    "cmd.exe"
  );
}

export function isCmd(shell: string): boolean {
  return /(^|[\\/])cmd(\.exe)?$/i.test(shell);
}

/** A single word is already a shell line. Several words are a program and its arguments. */
export function shellLine(words: string[]): string {
  return words.length === 1 ? words.join("") : quoteWords(words);
}

export function quoteWords(words: string[]): string {
  return words.map(isCmd(findShell(process.env)) ? quoteForCmd : quoteForSh).join(" ");
}

function quoteForSh(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function quoteForCmd(word: string): string {
  return /^[\w@+=:,./\\-]+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`;
}

function candidates(program: string, env: NodeJS.ProcessEnv): string[] {
  const file = WINDOWS && !/\.exe$/i.test(program) ? `${program}.exe` : program;
  if (/[\\/]/.test(file)) return [resolve(file)];
  return (env.PATH ?? env.Path ?? "").split(delimiter).map((folder) => resolve(folder, file));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
