import { HOME } from "../fs/layout.ts";
import { blobsAt } from "../git/objects.ts";
import type { Project } from "./project.ts";

/** Only release 0.1.0 keeps the Action here, and it does not know the newer kinds of plan. */
const FIRST_ACTION = `${HOME}/action/dist/action.cjs`;

/** Warns if the base branch has a copy of the Action that would block the pull request. */
export function warnOfOldAction({ repo, warn }: Project, base: string, what: string): void {
  if (!blobsAt(repo, base, [FIRST_ACTION])[0]) return;
  warn(
    `the base branch's copy of the Action is too old for ${what}, and would block the pull ` +
      "request. Run `sp init --github` on another branch, and merge that first",
  );
}
