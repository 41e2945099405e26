// What a branch's history says about the changes that were merged into it.

import type { Repo } from "./repo.ts";
import { git } from "./run.ts";

/** A commit on a branch's first-parent line: a merge, a squash, or one commit of a rebase. */
export interface MergedChange {
  commit: string;
  parent: string;
  title: string;
  /** The project's files that it changes. */
  paths: string[];
}

/** The newest changes up to `tip`, newest first. With `touching`, only those to that file. */
export function mergedChanges(repo: Repo, tip: string, most: number, touching?: string[]) {
  const output = git(repo, [
    ...["-c", "log.showSignature=false", "-c", "log.follow=false", "-c", "log.showRoot=false"],
    ...["log", "--first-parent", "-m", "--full-diff", "--no-renames", "--name-only", "-z"],
    ...["--min-parents=1", `--max-count=${most}`, "--format=%x01%H %P%x02%s%x02%b%x02", tip, "--"],
    ...(touching ?? (repo.prefix ? [""] : [])).map((path) => repo.prefix + path),
  ]);
  return output
    .split("\x01")
    .slice(1)
    .map((entry): MergedChange => {
      const [ids = "", subject = "", body = "", files = ""] = entry.split("\x02");
      const [commit = "", parent = ""] = ids.split(" ");
      const paths = files
        .replace(/^\0\n?/, "")
        .split("\0")
        .filter((path) => path !== "" && path.startsWith(repo.prefix))
        .map((path) => path.slice(repo.prefix.length));
      // GitHub puts a pull request's title in the body of its merge commit.
      const [, number] = /^Merge pull request (#\d+)/.exec(subject) ?? [];
      const [line] = body.split("\n", 1);
      return { commit, parent, title: number && line ? `${line} (${number})` : subject, paths };
    });
}

/** The messages of the commits in `base..head`. */
export function commitMessages(repo: Repo, base: string, head: string): string[] {
  const options = ["--no-commit-header", "--format=%B%x00"];
  return git(repo, ["rev-list", ...options, head, `^${base}`, "--"]).split("\0");
}
