import { join } from "node:path";
import { readText, replaceFile } from "../../fs/files.ts";
import { LOCAL } from "../../fs/layout.ts";

/** Which work each branch of this worktree was last on: one "branch work" line for each. */
export const BINDINGS = `${LOCAL}/branches`;

export function readBindings(root: string): Map<string, string> {
  const lines = [...(readText(join(root, BINDINGS)) ?? "").matchAll(/^(\S+) (.+)$/gm)];
  return new Map(lines.map(([, branch = "", id = ""]) => [branch, id]));
}

/** Call with the lock held. `from` is a branch that the work leaves. */
export function bind(root: string, branch: string, id: string, from?: string): void {
  const bindings = readBindings(root);
  if (bindings.get(branch) === id) return;
  if (from !== undefined) bindings.delete(from);
  bindings.set(branch, id);
  replaceFile(root, BINDINGS, [...bindings].map((pair) => `${pair.join(" ")}\n`).join(""));
}
