// Every command starts here, so this file only looks, and loads the rest when it finds something.

import { existsSync, lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LOCAL } from "../../fs/layout.ts";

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
  const hasScratch = isPrivateFolder(scratchParent());
  const hasSwap = root !== undefined && existsSync(swapFolder(root));
  if (!hasScratch && !hasSwap) return;
  const { recoverCheckout, removeStaleScratch } = await import("./recovery.ts");
  if (hasScratch) removeStaleScratch();
  const parent = process.env[GATE_VARIABLE];
  if (hasSwap && !(parent && existsSync(join(swapLock(root), parent)))) recoverCheckout(root, warn);
}
