import { UsageError } from "../errors.ts";
import type { Repo } from "../git/repo.ts";
import { askGit } from "../git/run.ts";
import type { Access } from "./api.ts";

/** How to reach a clone's repository on GitHub from a terminal or another CI. */
export function accessFrom(repo: Repo, env: NodeJS.ProcessEnv): Access {
  const token = env.GH_TOKEN || env.GITHUB_TOKEN;
  if (!token)
    throw new UsageError(
      "--pr needs a token in GH_TOKEN or GITHUB_TOKEN; with gh, set it to `gh auth token`",
    );
  // In a fork's clone the pull request belongs to upstream.
  const remote =
    askGit(repo, ["remote", "get-url", "upstream"]) ??
    askGit(repo, ["remote", "get-url", "origin"]) ??
    "";
  const [, host, path] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+)?[:/](.+?)(?:\.git)?\/?$/.exec(remote) ?? [];
  const [, owner, name] = /^([\w.-]+)\/([\w.-]+)$/.exec(env.GITHUB_REPOSITORY || path || "") ?? [];
  if (!owner || !name)
    throw new UsageError(
      "no remote names a repository on GitHub; set GITHUB_REPOSITORY to owner/name",
    );
  // A token goes only to a server that the user has named, never to whichever host a remote has.
  if (!env.GITHUB_API_URL && host && !/(^|\.)github\.com$/.test(host)) {
    throw new UsageError(
      `the remote is on ${host}; set GITHUB_API_URL to its API, such as https://${host}/api/v3`,
    );
  }
  return { token, url: env.GITHUB_API_URL || "https://api.github.com", owner, repo: name };
}
