import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { UsageError } from "../errors.ts";
import type { CommandResult, RunOptions } from "../model/run.ts";
import { exitCodeFor, Interrupted } from "./interrupted.ts";
import { openLog } from "./log-file.ts";
import { Output } from "./output.ts";
import { type ProcessTree, startTree } from "./process-tree.ts";
import { watchReports } from "./report-files.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const MEMORY_POLL_MS = 200;
const DRAIN_MS = 100;
/** Node treats a longer delay as 1 ms. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs a shell line to its end, leaves none of its processes behind, and reads what it printed. */
export async function runCommand(options: RunOptions): Promise<CommandResult> {
  const listReports = watchReports(options);
  const startedAt = Date.now();
  const log = options.logFile ? openLog(options.logFile) : undefined;
  const output = new Output(options);
  let tail: string[] = [];
  try {
    // A write can wait for the XML parser to load, and later writes must not overtake it.
    let written = Promise.resolve();
    const exit = await supervise(options, (chunk) => {
      options.onOutput?.(chunk);
      log?.write(chunk);
      written = written.then(() => output.write(chunk));
    });
    const ms = Date.now() - startedAt;
    await written;
    const reportFiles: string[] = [];
    for (const file of listReports()) {
      if (await output.addReportFile(createReadStream(file, "utf8"))) reportFiles.push(file);
    }
    const result = await output.end(exit);
    tail = result.tail;
    return { exit, ms, reportFiles, ...result };
  } finally {
    log?.close(tail);
  }
}

/** Resolves to the exit code, or to null when a limit ended the command. */
async function supervise(
  options: RunOptions,
  onChunk: (chunk: Buffer) => void,
): Promise<number | null> {
  if (options.command.includes("\0")) throw cannotStart(options, "the command has a NUL byte");
  const tree = startTree(options);
  let failure: unknown;
  let isOverLimit = false;
  const abort = (error: unknown) => {
    failure ??= error;
    tree.kill();
  };
  const stopListening = onSignal((signal) => abort(new Interrupted(signal)));
  options.signal?.addEventListener("abort", () => abort(options.signal?.reason));
  const timers = watchLimits(options, tree, () => {
    isOverLimit = true;
    tree.kill();
  });
  const closed = Promise.all(tree.outputs.map((output) => forward(output, onChunk, abort)));
  // Execa's promise also waits for the output to end, and a surviving child can keep that open.
  await Promise.race([tree.shell, new Promise((resolve) => tree.shell.once("exit", resolve))]);
  timers.forEach(clearTimeout);
  tree.kill();
  await drain(tree.outputs, closed);
  const { exitCode, signal, originalMessage } = await tree.shell;
  stopListening();
  if (failure) throw failure;
  if (isOverLimit) return null;
  const exit = signal ? exitCodeFor(signal) : exitCode;
  if (exit === undefined) throw cannotStart(options, originalMessage?.split("\n")[0]);
  return exit;
}

function forward(
  output: Readable,
  onChunk: (chunk: Buffer) => void,
  onError: (error: unknown) => void,
): Promise<void> {
  output.on("error", onError).on("data", (chunk: Buffer) => {
    try {
      onChunk(chunk);
    } catch (error) {
      onError(error);
    }
  });
  return new Promise((resolve) => output.on("close", resolve));
}

/**
 * A process that sp could not find may keep the pipe open. Everything that the command wrote is in
 * the pipe by now, and an immediate runs only after one more read, so closing it loses nothing.
 */
async function drain(outputs: Readable[], closed: Promise<unknown>): Promise<void> {
  const timer = setTimeout(
    () => setImmediate(() => outputs.map((output) => output.destroy())),
    DRAIN_MS,
  );
  await closed;
  clearTimeout(timer);
}

function cannotStart({ cwd }: RunOptions, reason = "no reason given"): UsageError {
  return new UsageError(
    "cannot-start-shell",
    `cannot start a shell in ${cwd} (${reason})`,
    "check the folder and the command",
  );
}

/** Execa's own timeout would kill the shell first, and Windows then cannot find its children. */
function watchLimits(options: RunOptions, tree: ProcessTree, onOver: () => void): NodeJS.Timeout[] {
  const { timeoutSeconds, memoryLimitMb } = options;
  const timers = [];
  if (timeoutSeconds) {
    timers.push(setTimeout(onOver, Math.min(timeoutSeconds * 1000, MAX_TIMER_MS)));
  }
  if (memoryLimitMb) {
    timers.push(setInterval(() => tree.memoryMb() > memoryLimitMb && onOver(), MEMORY_POLL_MS));
  }
  return timers;
}

const signalListeners = new Set<(signal: NodeJS.Signals) => void>();

function notifyAll(signal: NodeJS.Signals): void {
  for (const listener of signalListeners) listener(signal);
}

/** All runs share one handler, because Node warns about more than ten. Returns a way to stop. */
function onSignal(listener: (signal: NodeJS.Signals) => void): () => void {
  if (signalListeners.size === 0) for (const signal of SIGNALS) process.on(signal, notifyAll);
  signalListeners.add(listener);
  return () => {
    signalListeners.delete(listener);
    if (signalListeners.size === 0) for (const signal of SIGNALS) process.off(signal, notifyAll);
  };
}
