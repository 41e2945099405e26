import { UsageError } from "../errors.ts";
import { remoteUrl } from "../git/inspect.ts";
import type { Repo } from "../git/repo.ts";
import type { ApiAccess } from "./api.ts";

/** Matches `https://host/path.git` and `git@host:path.git`, and captures the host and the path. */
const REMOTE_URL = /^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+)?[:/](.+?)(?:\.git)?\/?$/;

/** Works out how to reach a clone's repository on GitHub from a terminal or another CI system. */
export function accessFrom(repo: Repo, env: NodeJS.ProcessEnv): ApiAccess {
  const token = env.GH_TOKEN || env.GITHUB_TOKEN;
  if (!token) {
    throw new UsageError(
      "no-github-token",
      "--pr needs a token in GH_TOKEN or GITHUB_TOKEN",
      "set one, for example to the output of `gh auth token`",
    );
  }
  // In a clone of a fork, the pull request belongs to upstream.
  const remote = remoteUrl(repo, "upstream") ?? remoteUrl(repo, "origin") ?? "";
  const [, host, path] = REMOTE_URL.exec(remote) ?? [];
  const [, owner, name] = /^([\w.-]+)\/([\w.-]+)$/.exec(env.GITHUB_REPOSITORY || path || "") ?? [];
  if (!owner || !name) {
    throw new UsageError(
      "no-github-repository",
      "no remote names a repository on GitHub",
      "set GITHUB_REPOSITORY to owner/name",
    );
  }
  // The token goes only to a server that the user has named, never to whatever host a remote has.
  if (!env.GITHUB_API_URL && host && !/(^|\.)github\.com$/.test(host)) {
    throw new UsageError(
      "unknown-github-host",
      `the remote is on ${host}`,
      `set GITHUB_API_URL to its API, such as https://${host}/api/v3`,
    );
  }
  return { token, url: env.GITHUB_API_URL || "https://api.github.com", owner, repo: name };
}
