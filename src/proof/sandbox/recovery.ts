import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { UsageError } from "../../errors.ts";
import { removeTree, statOf } from "../../fs/entries.ts";
import { localFolder } from "../../fs/local.ts";
import { tryLock, unlock } from "../../fs/lock.ts";
import { hasEnded, ownerName, startHeartbeat } from "../../fs/owner.ts";
import { openRepo } from "../../git/repo.ts";
import { CheckoutChanges } from "./checkout-changes.ts";
import { SILENCE_MS, swapFolder, swapLock } from "./leftovers.ts";
import { afterKill, removeScratch } from "./scratch.ts";
import { readRecord, recordFile } from "./undo-record.ts";

export function removeStaleScratch(folders: string[]): void {
  try {
    for (const folder of folders) removeScratch(folder);
  } catch {
    // Another process is removing the same folders. The next command looks again.
  }
}

export function recoverCheckout(root: string, warn: (message: string) => void): void {
  lockCheckout(root, warn)();
}

/**
 * Takes the right to swap files in a checkout, and first puts back what a killed gate left there.
 * Returns the function to call once the checkout is in order again.
 */
export function lockCheckout(root: string, warn: (message: string) => void): () => void {
  localFolder(root);
  const lock = swapLock(root);
  const folder = swapFolder(root);
  // This file's time is the moment of the kill. Whatever changed after that, the user changed.
  const killMark = (owner: string) => join(folder, `killed.${basename(owner)}`);
  if (!tryLock(lock, (owner) => existsSync(killMark(owner)) || hasEnded(owner, SILENCE_MS))) {
    throw new UsageError(
      "checkout-in-use",
      "`sp gate --in-place` is running here, and has swapped files in this checkout",
      "wait until it ends",
    );
  }
  const stopHeartbeat = startHeartbeat(join(lock, ownerName()));
  const cancel = afterKill(': > "$0"', killMark(ownerName()));
  const record = readRecord(folder);
  if (record) {
    warn("an earlier `sp gate --in-place` was killed here; putting its files back");
    // After a power cut there is no mark, and the time of the last step has to do.
    const lastSign = statOf(killMark(record.owner)) ?? statOf(recordFile(folder));
    new CheckoutChanges(openRepo(root), root, warn, record).recover(lastSign?.mtimeMs ?? 0);
  }
  removeTree(folder);
  shieldFromGitClean(localFolder(root, basename(folder)));
  return () => {
    stopHeartbeat();
    cancel();
    removeTree(folder);
    unlock(lock);
  };
}

/** `git clean -fdx` spares a folder that looks like a repository, and so the originals in it. */
function shieldFromGitClean(folder: string): void {
  for (const name of ["objects", "refs"])
    mkdirSync(join(folder, ".git", name), { recursive: true });
  writeFileSync(join(folder, ".git/HEAD"), "ref: refs/heads/main\n");
}
