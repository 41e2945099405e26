import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf, UsageError } from "../errors.ts";
import { localFolder, PROCESS_TAG } from "./local.ts";

// The lock is a folder that holds one entry, named after its owner. It is taken by renaming a full folder into place,
// which fails while another is there, and broken by removing that one owner's entry. So two processes that both find a
// dead owner cannot remove each other's lock, as they could with a lock file. Lock libraries go by age alone, and
// would make the next command wait after every kill.

const WAIT_MS = 20_000;
const STALE_MS = 30_000;
/** For an owner in another sandbox, whose process cannot be seen from here. */
const UNSEEN_STALE_MS = 10_000;

export async function withLock<Result>(
  root: string,
  action: () => Promise<Result>,
): Promise<Result> {
  const lock = join(localFolder(root), "lock");
  const deadline = Date.now() + WAIT_MS;
  let owner = tryLock(lock);
  while (!owner) {
    breakIfStale(lock);
    if (Date.now() > deadline)
      throw new UsageError(`another sp has held ${lock} for 20 seconds; try again`);
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 40));
    owner = tryLock(lock);
  }
  try {
    return await action();
  } finally {
    release(lock, owner);
  }
}

function tryLock(lock: string): string | undefined {
  const owner = `${PROCESS_TAG}@${processSpace()}`;
  const draft = `${lock}.${owner}`;
  mkdirSync(join(draft, owner), { recursive: true });
  try {
    renameSync(draft, lock);
    return owner;
  } catch (error) {
    release(draft, owner);
    if (["ENOTEMPTY", "EEXIST", "EPERM"].includes(codeOf(error) ?? "")) return undefined;
    // A file in the lock's place is not a lock.
    if (codeOf(error) !== "ENOTDIR") throw error;
    rmSync(lock, { force: true });
    return undefined;
  }
}

function release(lock: string, owner?: string): void {
  try {
    if (owner) rmdirSync(join(lock, owner));
    rmdirSync(lock);
  } catch {
    // Someone else has broken the lock, or taken it since.
  }
}

/** Tells apart the sandboxes that share a folder and each number their own processes. */
function processSpace(): number {
  return statSync("/proc/self/ns/pid", { throwIfNoEntry: false })?.ino ?? 0;
}

function breakIfStale(lock: string): void {
  try {
    for (const owner of readdirSync(lock)) {
      const age = Date.now() - statSync(join(lock, owner)).mtimeMs;
      const isSeen = owner.endsWith(`@${processSpace()}`);
      if (isSeen ? age < STALE_MS && isAlive(Number.parseInt(owner, 10)) : age < UNSEEN_STALE_MS)
        return;
      rmSync(join(lock, owner), { recursive: true, force: true });
    }
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
  release(lock);
}

function isAlive(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
