import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import type { Repo } from "./repo.ts";
import { git } from "./run.ts";

export interface Credential {
  /** The token is sent to this server and no other. */
  server: string;
  token: string;
}

export function isShallow(repo: Repo): boolean {
  return existsSync(join(repo.commonDir, "shallow"));
}

/** Fetches from origin, with all history if the clone is shallow. Returns git's complaint, or null when it worked. */
export function fetchWhole(repo: Repo, refspecs: string[], credential?: Credential): string | null {
  const env = {
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: "60",
    ...(credential && authorised(credential)),
  };
  const options = [
    "--quiet",
    "--no-tags",
    "--no-recurse-submodules",
    ...(isShallow(repo) ? ["--unshallow"] : []),
  ];
  try {
    git({ ...repo, env }, ["fetch", ...options, "--end-of-options", "origin", ...refspecs]);
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** Through the environment, so that the token is in no file and no list of processes. */
function authorised({ server, token }: Credential): Record<string, string> {
  const header = `AUTHORIZATION: basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  // The empty value drops a header that the checkout kept: GitHub refuses a request with two.
  const entries = ["", header].flatMap((value, index) => [
    [`GIT_CONFIG_KEY_${first + index}`, `http.${server}/.extraheader`],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(first + 2) };
}
