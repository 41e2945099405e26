import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { UsageError } from "../../errors.ts";
import { removeTree, statOf } from "../../fs/entries.ts";
import { localFolder } from "../../fs/local.ts";
import { tryLock, unlock } from "../../fs/lock.ts";
import { hasEnded, ownerName, startHeartbeat } from "../../fs/owner.ts";
import { openRepo } from "../../git/repo.ts";
import { CheckoutChanges } from "./checkout-changes.ts";
import { scratchParent, swapFolder } from "./leftovers.ts";
import { afterKill, removeScratch } from "./scratch.ts";

/** Copying a large tree can hold up a heartbeat for this long. */
const SILENCE_MS = 60_000;

export function removeStaleScratch(): void {
  try {
    const folders = readdirSync(scratchParent()).map((name) => join(scratchParent(), name));
    for (const folder of folders.filter((one) => hasEnded(one, SILENCE_MS))) removeScratch(folder);
    if (folders.length === 0) removeScratch(join(scratchParent(), ownerName()));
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
  const lock = join(localFolder(root), "swap-lock");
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
  const changes = CheckoutChanges.resume(openRepo(root), root, folder, warn);
  if (changes) {
    warn("an earlier `sp gate --in-place` was killed here; putting its files back");
    changes.recover(statOf(killMark(changes.owner))?.mtimeMs);
  }
  removeTree(folder);
  localFolder(root, basename(folder));
  const stopHeartbeat = startHeartbeat(join(lock, ownerName()));
  const cancel = afterKill(': > "$0"', killMark(ownerName()));
  return () => {
    stopHeartbeat();
    cancel();
    removeTree(folder);
    unlock(lock);
  };
}
