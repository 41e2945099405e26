import { join } from "node:path";
import { LOCAL } from "../../fs/layout.ts";
import { replaceLocalFile } from "../../fs/local.ts";
import { peekText } from "../../fs/read.ts";

/** Records the work that each branch of this worktree was last on, in "<branch> <work>" lines. */
const BINDINGS = "branches";

export const bindingsFile = (root: string): string => join(root, LOCAL, BINDINGS);

/** The id of each branch's work. */
export function readBindings(root: string): Map<string, string> {
  const lines = [...(peekText(bindingsFile(root)) ?? "").matchAll(/^(\S+) (.+)$/gm)];
  return new Map(lines.map(([, branch = "", id = ""]) => [branch, id]));
}

/** Binds a work to a branch, and unbinds its former branch. Call it with the lock held. */
export function bind(root: string, branch: string, id: string, formerBranch?: string): void {
  const bindings = readBindings(root);
  if (bindings.get(branch) === id) return;
  if (formerBranch !== undefined) bindings.delete(formerBranch);
  bindings.set(branch, id);
  replaceLocalFile(root, BINDINGS, [...bindings].map((pair) => `${pair.join(" ")}\n`).join(""));
}
