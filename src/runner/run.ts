import { messageOf, UsageError } from "../errors.ts";
import { readExit } from "./exit.ts";
import { exitCodeFor, Interrupted } from "./interrupted.ts";
import { openLog } from "./log-file.ts";
import type { Output } from "./output.ts";
import { type ProcessTree, startTree } from "./process-tree.ts";
import type { Ran, RunOptions } from "./reading.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const MEMORY_POLL_MS = 200;
const DRAIN_MS = 100;
/** Node takes a longer delay than this for 1 ms. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs a shell line to its end, leaves none of its processes behind, and reads what it printed. */
export async function runCommand(options: RunOptions): Promise<Ran> {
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
    const read = (await (await output)?.end(exit)) ?? { found: [], tail, reading: readExit(exit) };
    tail = read.tail;
    return { exit, ms, ...read };
  } finally {
    log?.close(tail);
  }
}

/** Resolves to the exit code, or to null when a limit ended the command. */
function supervise(options: RunOptions, onChunk: (chunk: Buffer) => void): Promise<number | null> {
  const tree = start(options);
  const { shell } = tree;
  return new Promise((resolve, reject) => {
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
    shell.on("error", (error) => abort(cannotStart(options, error)));
    const streams = [shell.stdout, shell.stderr];
    for (const stream of streams) {
      stream?.on("data", (chunk: Buffer) => {
        try {
          onChunk(chunk);
        } catch (error) {
          abort(error);
        }
      });
    }
    shell.on("exit", () => {
      timers.forEach(clearTimeout);
      tree.kill();
      // Something that we could not find may hold the pipe. All that the command wrote is in the pipe by now,
      // and an immediate runs only after the pipe has been read once more.
      const hangUp = () => streams.map((stream) => stream.destroy());
      timers.push(setTimeout(() => setImmediate(hangUp), DRAIN_MS));
    });
    shell.on("close", (code, signal) => {
      timers.forEach(clearTimeout);
      stopListening();
      if (failure) reject(failure);
      else if (overLimit) resolve(null);
      else resolve(signal ? exitCodeFor(signal) : code);
    });
  });
}

function start(options: RunOptions): ProcessTree {
  try {
    return startTree(options.command, options.cwd, options.env ?? process.env);
  } catch (error) {
    throw error instanceof UsageError ? error : cannotStart(options, error);
  }
}

function cannotStart({ cwd }: RunOptions, error: unknown): UsageError {
  return new UsageError(`cannot start a shell in ${cwd} (${messageOf(error)}); check the folder and the command`);
}

function watchLimits(options: RunOptions, tree: ProcessTree, onOver: () => void): NodeJS.Timeout[] {
  const { timeoutSeconds, memoryLimitMb } = options;
  const timers = [];
  if (timeoutSeconds) timers.push(setTimeout(onOver, Math.min(timeoutSeconds * 1000, MAX_TIMER_MS)));
  if (memoryLimitMb) timers.push(setInterval(() => tree.memoryMb() > memoryLimitMb && onOver(), MEMORY_POLL_MS));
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
