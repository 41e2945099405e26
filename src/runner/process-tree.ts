import { spawnSync } from "node:child_process";
import { closeSync, readdirSync, readFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { execa, type ResultPromise } from "execa";
import type { RunOptions } from "../model/run.ts";
import { openPipe } from "./pipe.ts";
import { findShell, isCmd } from "./shell.ts";

/** A command's shell and its descendants. Execa itself can end only the shell. */
export interface ProcessTree {
  shell: ResultPromise;
  outputs: Readable[];
  kill(): void;
  memoryMb(): number;
}

// The bundle has only the parts of execa that these calls need. See scripts/trim-execa.mjs.
const EXECA_OPTIONS = { extendEnv: false, buffer: false, reject: false } as const;

/**
 * Replaces itself with the user's shell, with no input and with stderr merged into stdout, so that
 * the two keep their order. It leaves a process reading the old stdin, which closes when sp dies,
 * and that process then kills the group. So the command ends even if sp gets SIGKILL.
 */
const LAUNCH_SCRIPT =
  'exec 3<&0 </dev/null 2>&1; ( (read _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec "$@" 3<&-';

let treesStarted = 0;

export function startTree(options: RunOptions): ProcessTree {
  // With NODE_TEST_CONTEXT set, `node --test` assumes that it is nested, runs nothing and exits 0.
  const { NODE_TEST_CONTEXT: _, ...given } = options.env ?? process.env;
  // Without the output of a test that aborted, a failed `assert` looks like any other crash.
  const env = { CTEST_OUTPUT_ON_FAILURE: "1", ...given };
  return process.platform === "win32" ? startOnWindows(options, env) : startOnPosix(options, env);
}

function startOnWindows({ command, cwd }: RunOptions, env: NodeJS.ProcessEnv): ProcessTree {
  const program = findShell(env);
  const options = { ...EXECA_OPTIONS, cwd, env, stdin: "ignore" } as const;
  const shell = isCmd(program)
    ? execa(command, { ...options, shell: program })
    : execa(program, ["-c", command], options);
  return {
    shell,
    outputs: [shell.stdout, shell.stderr],
    kill() {
      if (shell.exitCode !== null) return;
      spawnSync("taskkill", ["/pid", String(shell.pid), "/t", "/f"], { windowsHide: true });
    },
    memoryMb: () => 0,
  };
}

function startOnPosix(options: RunOptions, env: NodeJS.ProcessEnv): ProcessTree {
  const { command, cwd, launcher = [] } = options;
  // A process can leave the process group, but as a rule it keeps its environment.
  const marker = `SP_RUN_${process.pid}_${++treesStarted}`;
  const args = ["-c", LAUNCH_SCRIPT, "sh", ...launcher, findShell(env), "-c", command];
  const { shell, output } = launch(args, cwd, { ...env, [marker]: "1" });
  const startedAt = Date.now();
  const markedProcesses = () => {
    if (process.platform !== "linux") return [];
    // Process ids rise until they wrap around, so a short run need not look at older processes.
    const lowest = Date.now() - startedAt < 1000 ? (shell.pid ?? 0) : 0;
    return readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid >= lowest && readProc(pid, "environ").includes(`${marker}=`));
  };
  return {
    shell,
    outputs: output ? [output] : [],
    kill() {
      if (shell.pid === undefined) return;
      killQuietly(-shell.pid);
      markedProcesses().forEach(killQuietly);
    },
    memoryMb() {
      const sizes =
        process.platform === "linux" ? markedProcesses().map(residentKb) : groupKb(shell.pid);
      return sizes.reduce((sum, kb) => sum + kb, 0) / 1024;
    },
  };
}

function launch(args: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const pipe = openPipe();
  try {
    const shell: ResultPromise = execa("/bin/sh", args, {
      ...EXECA_OPTIONS,
      cwd,
      env,
      detached: true,
      // Execa takes any file descriptor, though its types list only the first ten.
      stdio: ["pipe", (pipe?.writer as 9 | undefined) ?? "pipe", "ignore"],
    });
    return { shell, output: pipe?.reader ?? shell.stdout };
  } finally {
    if (pipe) closeSync(pipe.writer);
  }
}

function residentKb(pid: number): number {
  return Number(/^VmRSS:\s*(\d+)/m.exec(readProc(pid, "status"))?.[1] ?? 0);
}

function groupKb(group: number | undefined): number[] {
  const { stdout } = spawnSync("/bin/ps", ["-o", "rss=", "-g", String(group)], {
    encoding: "utf8",
  });
  return (stdout?.match(/\d+/g) ?? []).map(Number);
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return ""; // The process has ended, or belongs to another user.
  }
}

function killQuietly(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // The process has ended, or belongs to another user.
  }
}
