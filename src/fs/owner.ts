// A lock or a scratch folder is named after the process that owns it, so that another process can
// tell when it has been left behind.

import { statSync, utimesSync } from "node:fs";
import { uptime } from "node:os";
import { basename } from "node:path";
import { codeOf } from "../errors.ts";
import { PROCESS_TAG } from "./local.ts";

const HEARTBEAT_MS = 1000;
/** A process in another container cannot be seen, so it counts as ended after this much silence. */
const SILENCE_MS = 10_000;

export function ownerName(): string {
  return `${PROCESS_TAG}@${processNamespace()}`;
}

/** Whether the process that an entry is named after has ended. */
export function hasEnded(entry: string, silenceMs = SILENCE_MS): boolean {
  const name = basename(entry);
  if (!name.endsWith(`@${processNamespace()}`)) return ageOf(entry) > silenceMs;
  if (name === ownerName()) return false;
  const isFromBeforeBoot = ageOf(entry) > uptime() * 1000 + silenceMs;
  return !isRunning(Number.parseInt(name, 10)) || isFromBeforeBoot;
}

/** Keeps an entry recent for as long as this process needs it. Returns the function that stops. */
export function startHeartbeat(entry: string): () => void {
  const timer = setInterval(() => {
    if (statSync(entry, { throwIfNoEntry: false })) utimesSync(entry, new Date(), new Date());
  }, HEARTBEAT_MS).unref();
  return () => clearInterval(timer);
}

export function ageOf(entry: string): number {
  return Date.now() - (statSync(entry, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

/** Tells apart the containers that share a folder, each of which numbers its own processes. */
function processNamespace(): number {
  return statSync("/proc/self/ns/pid", { throwIfNoEntry: false })?.ino ?? 0;
}

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
