// Every command starts here, so this file only looks, and loads the rest when it finds something.

import { existsSync, lstatSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LOCAL } from "../../fs/layout.ts";
import { hasEnded, ownerName } from "../../fs/owner.ts";

/** Copying a large tree can hold up a heartbeat for this long. */
export const SILENCE_MS = 60_000;

/** Names the in-place gate that started a command, so that tests may themselves run `sp`. */
export const GATE_VARIABLE = "SP_IN_PLACE_GATE";

/** Contains the scratch folder of each of this user's running proofs. */
export function scratchParent(): string {
  return join(tmpdir(), `sp-gate-${process.getuid?.() ?? "user"}`);
}

/** Whether a path is a real folder of this user's. Undefined if there is nothing there. */
export function isPrivateFolder(path: string): boolean | undefined {
  const stat = existsSync(path) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stat) return undefined;
  return stat.isDirectory() && stat.uid === (process.getuid?.() ?? stat.uid);
}

/** Exists for as long as `sp gate --in-place` has files to put back in this project. */
export function swapFolder(root: string): string {
  return join(root, LOCAL, "swap");
}

export function swapLock(root: string): string {
  return join(root, LOCAL, "swap-lock");
}

/** Cleans up after a proof that was killed. It refuses to go on while one is swapping files. */
export async function cleanUpLeftovers(
  root: string | undefined,
  warn: (message: string) => void,
): Promise<void> {
  const stale = staleScratch();
  const hasSwap = root !== undefined && existsSync(swapFolder(root));
  if (stale.length === 0 && !hasSwap) return;
  const { recoverCheckout, removeStaleScratch } = await import("./recovery.ts");
  removeStaleScratch(stale);
  const parent = process.env[GATE_VARIABLE];
  if (hasSwap && !(parent && existsSync(join(swapLock(root), parent)))) recoverCheckout(root, warn);
}

/** The scratch folders whose proofs have ended. */
function staleScratch(): string[] {
  const parent = scratchParent();
  if (!isPrivateFolder(parent)) return [];
  try {
    const folders = readdirSync(parent).map((name) => join(parent, name));
    // Removing a scratch folder, even one that does not exist, also removes an empty parent.
    if (folders.length === 0) return [join(parent, ownerName())];
    return folders.filter((folder) => hasEnded(folder, SILENCE_MS));
  } catch {
    return []; // Another process has just removed it.
  }
}
