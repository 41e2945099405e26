// What a branch's history says about the changes that were merged into it.

import type { Repo } from "./repo.ts";
import { askGit, git } from "./run.ts";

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

/** For each file below a folder, the newest first-parent commit that changed it, newest first. */
export function lastMerges(
  repo: Repo,
  tip: string,
  folder: string,
): Map<string, { commit: string; date: string }> {
  const output = git(repo, [
    ...["-c", "log.showSignature=false", "-c", "log.follow=false", "-c", "log.showRoot=true"],
    ...["log", "--first-parent", "-m", "--no-renames", "--name-only", "-z"],
    ...["--format=%x01%H %cI%x02", tip, "--", `${repo.prefix}${folder}`],
  ]);
  const merges = new Map<string, { commit: string; date: string }>();
  for (const entry of output.split("\x01").slice(1)) {
    const [head = "", files = ""] = entry.split("\x02");
    const [commit = "", date = ""] = head.split(" ");
    for (const name of files.replace(/^\0\n?/, "").split("\0")) {
      const path = name.slice(repo.prefix.length);
      if (!merges.has(path)) merges.set(path, { commit, date });
    }
  }
  return merges;
}

/** Where a line comes from: the commit that wrote it, and its file and number there. */
export interface LineOrigin {
  /** Null if the line is not committed. */
  commit: string | null;
  path: string;
  line: number;
  title: string;
  /** When the commit was written, in milliseconds. */
  time: number;
}

/**
 * The origin of one line of a file in the working tree, or of all. Empty if git has no such file.
 */
export function blame(repo: Repo, path: string, line?: number): LineOrigin[] {
  const range = line === undefined ? [] : ["-L", `${line},${line}`];
  const options = ["--line-porcelain", "-w", "--no-textconv", ...range];
  const output = askGit(repo, [
    "-c",
    "core.quotePath=false",
    "blame",
    ...options,
    "--",
    repo.prefix + path,
  ]);
  const entry = /^(\w{40,}) (\d+) .*?^author-time (\d+).*?^summary (.*?)$.*?^filename (.*?)$/gms;
  return [...(output ?? "").matchAll(entry)].map(
    ([, commit = "", at, time, title = "", name = ""]) => ({
      commit: /^0+$/.test(commit) ? null : commit,
      // Git quotes only a name that has a quote, a backslash or a control character.
      path: name.startsWith('"') ? path : name.slice(repo.prefix.length),
      line: Number(at),
      title,
      time: Number(time) * 1000,
    }),
  );
}
