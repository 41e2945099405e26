import { HOME } from "../fs/layout.ts";
import { peekTextAt } from "../git/objects.ts";
import type { Project } from "./project.ts";

/**
 * Warns if the base branch has a copy of the Action that does not know a field of the ledger, and
 * so would block the pull request. A copy that knows the field has its name in its code.
 */
export function warnOfOldAction(
  { repo, warn }: Project,
  base: string,
  field: string,
  what: string,
): void {
  const code = peekTextAt(repo, base, `${HOME}/action/dist/action.cjs`);
  if (code === undefined || code.includes(field)) return;
  warn(
    `the base branch's copy of the Action is too old for ${what}, and would block the pull ` +
      "request. Run `sp init --github` on another branch, and merge that first",
  );
}
