import {
  chmodSync,
  chownSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { localFolder, PROCESS_TAG } from "./local.ts";
import { resolveInside } from "./real-path.ts";

/**
 * Creates or replaces one of the user's files. `path` is absolute or relative to `root`.
 *
 * The write is atomic, and an existing file keeps its mode. A link is written through if it stays
 * inside the project's git worktree, and refused if it leads out. The draft is in the local folder,
 * so a kill leaves nothing behind that could be committed.
 */
export function replaceFile(root: string, path: string, content: string | Buffer): void {
  const file = resolveInside(root, path);
  const existing = statSync(file, { throwIfNoEntry: false });
  const draft = join(localFolder(root), `draft.${PROCESS_TAG}`);
  try {
    writeFileSync(draft, content, { flush: true });
    if (existing) {
      // Under sudo or in a container, the file would otherwise become root's.
      if (process.getuid?.() === 0 && existing.uid !== 0) {
        chownSync(draft, existing.uid, existing.gid);
      }
      if (statSync(draft).mode !== existing.mode) chmodSync(draft, existing.mode);
    }
    mkdirSync(dirname(file), { recursive: true });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
