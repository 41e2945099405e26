import type { Repo } from "../../git/repo.ts";

/** Where the gate runs commands and swaps files: a copy, or the checkout itself. */
export interface Place {
  repo: Repo;
  /** The project's root there. */
  root: string;
  env: NodeJS.ProcessEnv;
  /** Untracked files, from the top, that were there before any command ran. */
  untracked: Set<string>;
  /** A path that these lines of output name, and that the user has and the copy lacks. */
  lacks: (lines: string[]) => string | undefined;
  /** Called once all is as it was found. */
  leave: () => void;
}
