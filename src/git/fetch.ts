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

/** Fetches from origin, and unshallows the clone. Returns git's error, or null on success. */
export function fetchWhole(repo: Repo, refspecs: string[], credential?: Credential): string | null {
  const env = {
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: "60",
    ...(credential && credentialEnv(credential)),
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

/** Passes the token in the environment, so that it is in no file and no process listing. */
function credentialEnv({ server, token }: Credential): Record<string, string> {
  const login = Buffer.from(`x-access-token:${token}`).toString("base64");
  const header = `AUTHORIZATION: basic ${login}`;
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  // The empty value drops a header that the checkout kept: GitHub refuses a request with two.
  const entries = ["", header].flatMap((value, index) => [
    [`GIT_CONFIG_KEY_${first + index}`, `http.${server}/.extraheader`],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(first + 2) };
}
