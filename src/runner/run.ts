import type { Readable } from "node:stream";
import { messageOf, UsageError } from "../errors.ts";
import type { CommandResult, RunOptions } from "../model/run.ts";
import { readExit } from "./exit.ts";
import { exitCodeFor, Interrupted } from "./interrupted.ts";
import { openLog } from "./log-file.ts";
import type { Output } from "./output.ts";
import { type ProcessTree, startTree } from "./process-tree.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const MEMORY_POLL_MS = 200;
const DRAIN_MS = 100;
/** Node takes a longer delay than this for 1 ms. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs a shell line to its end, leaves none of its processes behind, and reads what it printed. */
export async function runCommand(options: RunOptions): Promise<CommandResult> {
  const since = Date.now();
  const log = options.logFile ? openLog(options.logFile) : undefined;
  let tail: string[] = [];
  try {
    // Loaded at the first byte, so that a silent command does not pay for the readers.
    let output: Promise<Output> | undefined;
    const exit = await supervise(options, (chunk) => {
      options.onOutput?.(chunk);
      log?.write(chunk);
      output ??= import("./output.ts").then(({ Output }) => new Output(options));
      output = output.then((reader) => reader.write(chunk).then(() => reader));
    });
    const ms = Date.now() - since;
    const read = (await (await output)?.end(exit)) ?? {
      found: [],
      tail,
      reading: readExit(exit, options.cwd),
    };
    tail = read.tail;
    return { exit, ms, ...read };
  } finally {
    log?.close(tail);
  }
}

/** Resolves to the exit code, or to null when a limit ended the command. */
async function supervise(
  options: RunOptions,
  onChunk: (chunk: Buffer) => void,
): Promise<number | null> {
  const tree = start(options);
  let failure: unknown;
  let overLimit = false;
  const abort = (error: unknown) => {
    failure ??= error;
    tree.kill();
  };
  const stopListening = onSignal((signal) => abort(new Interrupted(signal)));
  const timers = watchLimits(options, tree, () => {
    overLimit = true;
    tree.kill();
  });
  const closed = Promise.all(tree.outputs.map((output) => forward(output, onChunk, abort)));
  const exit = await new Promise<number | null>((resolve) => {
    tree.shell.on("exit", (code, signal) => resolve(signal ? exitCodeFor(signal) : code));
    tree.shell.on("error", (error) => {
      abort(cannotStart(options, error));
      resolve(null);
    });
  });
  timers.forEach(clearTimeout);
  tree.kill();
  await drain(tree.outputs, closed);
  stopListening();
  if (failure) throw failure;
  return overLimit ? null : exit;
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
 * A process that we could not find may hold the pipe open. All that the command wrote is in the pipe by now, and an
 * immediate runs only after the pipe has been read once more, so hanging up loses nothing.
 */
async function drain(outputs: Readable[], closed: Promise<unknown>): Promise<void> {
  const timer = setTimeout(
    () => setImmediate(() => outputs.map((output) => output.destroy())),
    DRAIN_MS,
  );
  await closed;
  clearTimeout(timer);
}

function start(options: RunOptions): ProcessTree {
  try {
    return startTree(options.command, options.cwd, options.env ?? process.env, options.launcher);
  } catch (error) {
    throw error instanceof UsageError ? error : cannotStart(options, error);
  }
}

function cannotStart({ cwd }: RunOptions, error: unknown): UsageError {
  return new UsageError(
    `cannot start a shell in ${cwd} (${messageOf(error)}); check the folder and the command`,
  );
}

function watchLimits(options: RunOptions, tree: ProcessTree, onOver: () => void): NodeJS.Timeout[] {
  const { timeoutSeconds, memoryLimitMb } = options;
  const timers = [];
  if (timeoutSeconds)
    timers.push(setTimeout(onOver, Math.min(timeoutSeconds * 1000, MAX_TIMER_MS)));
  if (memoryLimitMb)
    timers.push(setInterval(() => tree.memoryMb() > memoryLimitMb && onOver(), MEMORY_POLL_MS));
  return timers;
}

const inFlight = new Set<(signal: NodeJS.Signals) => void>();

function tellAll(signal: NodeJS.Signals): void {
  for (const listener of inFlight) listener(signal);
}

/** All runs share one handler, since Node warns past ten. Returns the function that stops listening. */
function onSignal(listener: (signal: NodeJS.Signals) => void): () => void {
  if (inFlight.size === 0) for (const signal of SIGNALS) process.on(signal, tellAll);
  inFlight.add(listener);
  return () => {
    inFlight.delete(listener);
    if (inFlight.size === 0) for (const signal of SIGNALS) process.off(signal, tellAll);
  };
}
