import { spawn } from "node:child_process";
import { mkdirSync, realpathSync, rmdirSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import { codeOf, messageOf, UsageError } from "../../errors.ts";
import { removeTree } from "../../fs/entries.ts";
import { ownerName, startHeartbeat } from "../../fs/owner.ts";
import { isPrivateFolder, scratchParent } from "./leftovers.ts";

export interface Scratch {
  folder: string;
  remove(): void;
}

/** A private temporary folder. It may get a copy of `.env`, so it goes even if we are killed. */
export function createScratch(): Scratch {
  const folder = makeFolder();
  // TMPDIR may be inside the checkout.
  writeFileSync(join(folder, ".gitignore"), "*\n");
  const stopHeartbeat = startHeartbeat(folder);
  const cancel = afterKill('chmod -R u+rwX "$0"; rm -rf "$0"; rmdir "${0%/*}"', folder);
  return {
    folder,
    remove() {
      stopHeartbeat();
      removeScratch(folder);
      cancel();
    },
  };
}

export function removeScratch(folder: string): void {
  removeTree(folder);
  try {
    rmdirSync(dirname(folder));
  } catch {
    // Another sp is using it.
  }
}

function makeFolder(): string {
  const parent = scratchParent();
  const unusable = (why: string) =>
    new UsageError(
      "no-temporary-folder",
      `sp cannot use the temporary folder ${dirname(parent)}: ${why}`,
      "set TMPDIR to a folder that you can write to",
    );
  for (;;) {
    try {
      mkdirSync(parent, { mode: 0o700 });
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw unusable(messageOf(error));
    }
    if (isPrivateFolder(parent) === false) throw unusable(`${parent} is not yours`);
    try {
      mkdirSync(join(parent, ownerName()), { mode: 0o700 });
      return realpathSync(join(parent, ownerName()));
    } catch (error) {
      // Another sp may have just removed the parent, as it was empty.
      if (codeOf(error) !== "ENOENT") throw unusable(messageOf(error));
    }
  }
}

/**
 * Has a shell run `script`, with `path` as $0, the moment that this process dies. The shell waits
 * for its input to close. Returns the function that calls it off.
 */
export function afterKill(script: string, path: string): () => void {
  if (process.platform === "win32") return () => {};
  const watcher = spawn("/bin/sh", ["-c", `read _; ${script}`, path], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {}).unref();
  (watcher.stdin as Socket).unref();
  return () => {
    watcher.kill("SIGKILL");
    watcher.stdin.destroy();
  };
}
