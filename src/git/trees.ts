// Questions about the files of one commit, whatever is checked out.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readObjects } from "./objects.ts";
import type { Repo } from "./repo.ts";
import { askGit, git } from "./run.ts";

const LINK = "120000";

/** The project's symbolic links, each with its target as it is written. */
export function linksAt(repo: Repo, commit: string): [path: string, target: string][] {
  const listed = git(repo, ["ls-tree", "-r", "-z", commit, "--", repo.prefix || "."]);
  const links = [...listed.matchAll(new RegExp(`(?<![^\\0])${LINK} blob (\\w+)\\t([^\\0]+)`, "g"))];
  const targets = readObjects(
    repo,
    links.map(([, blob = ""]) => blob),
  );
  return links.map(([, , path = ""], at) => [path.slice(repo.prefix.length), `${targets[at]}`]);
}

/** The lines of the text files in a folder that match an extended regular expression. */
export function grepAt(repo: Repo, commit: string, pattern: string, folder = "") {
  const options = [
    "-I",
    "-z",
    "-E",
    "--no-color",
    "--no-line-number",
    "--no-column",
    "-e",
    pattern,
  ];
  const found = askGit(repo, ["grep", ...options, commit, "--", repo.prefix + folder || "."]) ?? "";
  const start = commit.length + 1 + repo.prefix.length;
  return [...found.matchAll(/([^\0]+)\0(.*)\n?/g)].map(([, name = "", line = ""]) => ({
    path: name.slice(start),
    line,
  }));
}

/** Those of the project's paths for which a commit's own `.gitattributes` set an attribute. */
export function withAttribute(repo: Repo, commit: string, name: string, paths: string[]): string[] {
  const folder = mkdtempSync(join(tmpdir(), "sp-attributes-"));
  try {
    const scratch = { ...repo, env: { ...repo.env, GIT_INDEX_FILE: join(folder, "index") } };
    const settings = ["core.attributesFile=", "core.splitIndex=false", "core.fsmonitor=false"];
    const plainly = settings.flatMap((setting) => ["-c", setting]);
    git(scratch, [...plainly, "read-tree", commit]);
    const asked = paths.map((path) => `${repo.prefix}${path}\0`).join("");
    const answers = git(
      scratch,
      [...plainly, "check-attr", "--cached", "-z", "--stdin", name],
      asked,
    );
    const fields = answers.split("\0");
    return paths.filter((_, index) => /^(?:set|true)$/.test(fields[3 * index + 2] ?? ""));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The files below one of the project's folders, each with its blob. */
export function filesAt(
  repo: Repo,
  commit: string,
  folder: string,
): { path: string; blob: string }[] {
  const listed = git(repo, ["ls-tree", "-r", "-z", commit, "--", `${repo.prefix}${folder}/`]);
  return [...listed.matchAll(/(?<![^\0])\d+ blob (\w+)\t([^\0]+)/g)].map(
    ([, blob = "", path = ""]) => ({
      path: path.slice(repo.prefix.length),
      blob,
    }),
  );
}

/** The names directly inside one of the project's folders. */
export function namesAt(repo: Repo, commit: string, folder: string): string[] {
  const listed = askGit(repo, [
    "ls-tree",
    "--name-only",
    "-z",
    "--full-tree",
    `${commit}:${repo.prefix}${folder}`,
  ]);
  return (listed ?? "").split("\0").filter(Boolean).sort();
}
