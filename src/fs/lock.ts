// A lock is a folder that contains one entry, named after its owner. It is taken by renaming a full
// folder into place, which fails while another is there, and broken by removing that owner's entry.
// So two processes that both find a dead owner cannot remove each other's lock, as they could with
// a lock file. Lock libraries go by age alone, and would make the next command wait after a kill.

import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf, UsageError } from "../errors.ts";
import { localFolder } from "./local.ts";
import { ageOf, hasEnded, ownerName } from "./owner.ts";

const WAIT_MS = 20_000;
/** Writing to the ledger never takes this long, so such an owner is stuck. */
const STUCK_MS = 30_000;

/** Runs `action` while no other `sp` writes to this project's ledger. */
export async function withLock<Result>(
  root: string,
  action: () => Promise<Result>,
): Promise<Result> {
  const lock = join(localFolder(root), "lock");
  const deadline = Date.now() + WAIT_MS;
  while (!tryLock(lock, (owner) => hasEnded(owner) || ageOf(owner) > STUCK_MS)) {
    if (Date.now() > deadline) {
      throw new UsageError("locked", `another sp has held ${lock} for 20 seconds`, "try again");
    }
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 40));
  }
  try {
    return await action();
  } finally {
    unlock(lock);
  }
}

/** Takes a lock that is free, or whose owner's entry `isStale` rejects. It does not wait. */
export function tryLock(lock: string, isStale: (owner: string) => boolean): boolean {
  return take(lock) || (breakIfStale(lock, isStale) && take(lock));
}

export function unlock(lock: string): void {
  try {
    rmdirSync(join(lock, ownerName()));
    rmdirSync(lock);
  } catch {
    // Someone else has broken the lock, or taken it since.
  }
}

function take(lock: string): boolean {
  const draft = `${lock}.${ownerName()}`;
  mkdirSync(join(draft, ownerName()), { recursive: true });
  try {
    renameSync(draft, lock);
    return true;
  } catch (error) {
    unlock(draft);
    // A file in the lock's place is not a lock.
    if (codeOf(error) === "ENOTDIR") rmSync(lock, { force: true });
    else if (!["ENOTEMPTY", "EEXIST", "EPERM", "ENOENT"].includes(codeOf(error) ?? "")) throw error;
    return false;
  }
}

function breakIfStale(lock: string, isStale: (owner: string) => boolean): boolean {
  try {
    for (const owner of readdirSync(lock).map((name) => join(lock, name))) {
      if (!isStale(owner)) return false;
      rmSync(owner, { recursive: true, force: true });
    }
    rmdirSync(lock);
  } catch (error) {
    if (!["ENOENT", "ENOTEMPTY", "EEXIST"].includes(codeOf(error) ?? "")) throw error;
  }
  return true;
}
