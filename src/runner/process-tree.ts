import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { closeSync, readdirSync, readFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { openPipe } from "./pipe.ts";
import { findShell, isCmd } from "./shell.ts";

/** A command's shell, and all that it starts. */
export interface ProcessTree {
  shell: ChildProcess;
  outputs: Readable[];
  kill(): void;
  memoryMb(): number;
}

/**
 * Becomes the user's shell, with no input, and with both outputs in one stream so that they keep their order.
 * It leaves behind a watcher on the old stdin, which closes when we die: so even our SIGKILL ends the command.
 */
const LAUNCH =
  'exec 3<&0 </dev/null 2>&1; ( (read _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec "$@" 3<&-';

let started = 0;

export function startTree(
  command: string,
  cwd: string,
  outerEnv: NodeJS.ProcessEnv,
  launcher: string[] = [],
): ProcessTree {
  // Under NODE_TEST_CONTEXT, `node --test` takes itself for a nested call, runs nothing and exits 0.
  const { NODE_TEST_CONTEXT: _, ...env } = outerEnv;
  return (process.platform === "win32" ? startOnWindows : startOnPosix)(
    command,
    cwd,
    env,
    launcher,
  );
}

function startOnWindows(command: string, cwd: string, env: NodeJS.ProcessEnv): ProcessTree {
  const program = findShell(env);
  const shell = isCmd(program)
    ? spawn(command, { cwd, env, shell: program, windowsHide: true })
    : spawn(program, ["-c", command], { cwd, env, windowsHide: true });
  shell.stdin?.end();
  const kill = () => {
    if (shell.exitCode === null)
      spawnSync("taskkill", ["/pid", String(shell.pid), "/t", "/f"], { windowsHide: true });
  };
  return { shell, outputs: [shell.stdout, shell.stderr], kill, memoryMb: () => 0 };
}

function startOnPosix(
  command: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
  launcher: string[],
): ProcessTree {
  // A process can leave our group, but it keeps its environment.
  const mark = `SP_RUN_${process.pid}_${++started}`;
  const args = ["-c", LAUNCH, "sh", ...launcher, findShell(env), "-c", command];
  const { shell, outputs } = launch(args, cwd, { ...env, [mark]: "1" });
  const since = Date.now();
  const marked = () => {
    if (process.platform !== "linux") return [];
    // Ids rise until they wrap around, so after a short run there is no need to look at the older ones.
    const least = Date.now() - since < 1000 ? (shell.pid ?? 0) : 0;
    return readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid >= least && readProc(pid, "environ").includes(`${mark}=`));
  };
  return {
    shell,
    outputs,
    kill() {
      if (shell.pid === undefined) return;
      killQuietly(-shell.pid);
      marked().forEach(killQuietly);
    },
    memoryMb() {
      const sizes =
        process.platform === "linux" ? marked().map(residentKb) : residentKbOfGroup(shell.pid);
      return sizes.reduce((sum, kb) => sum + kb, 0) / 1024;
    },
  };
}

function launch(
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Pick<ProcessTree, "shell" | "outputs"> {
  const pipe = openPipe();
  try {
    const shell = spawn("/bin/sh", args, {
      cwd,
      env,
      detached: true,
      stdio: ["pipe", pipe?.writer ?? "pipe", "ignore"],
    });
    const output = pipe?.reader ?? shell.stdout;
    return { shell, outputs: output ? [output] : [] };
  } finally {
    if (pipe) closeSync(pipe.writer);
  }
}

function residentKb(pid: number): number {
  return Number(/^VmRSS:\s*(\d+)/m.exec(readProc(pid, "status"))?.[1] ?? 0);
}

function residentKbOfGroup(group: number | undefined): number[] {
  const { stdout } = spawnSync("/bin/ps", ["-o", "rss=", "-g", String(group)], {
    encoding: "utf8",
  });
  return (stdout?.match(/\d+/g) ?? []).map(Number);
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return ""; // It has ended, or is another user's.
  }
}

function killQuietly(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended, or is another user's.
  }
}
