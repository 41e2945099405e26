import { stripControlCodes } from "../runner/control-codes.ts";
import { pathShortener } from "./paths.ts";
import { isPlaceholder, redact, secretsOf } from "./secrets.ts";

/** Makes text fit for a committed file or a comment: no secret, no absolute path, no control character. */
export function scrub(text: string, root: string, env: NodeJS.ProcessEnv = process.env): string {
  const ownFolders = [env.HOME, env.TMPDIR, /^\/[^/]+/.exec(root)?.[0]];
  const shorten = pathShortener(
    root,
    ownFolders.flatMap((folder) => folder?.replace(/\/$/, "") || []),
  );
  return shorten(redact(stripControlCodes(text), secretsOf(env)));
}

/**
 * Like `scrub`, for the names of tests, which must read the same on every machine: "connects to postgres" stays
 * as it is where the password happens to be "postgres".
 */
export function nameScrubber(root: string, env: NodeJS.ProcessEnv): (name: string) => string {
  const secrets = secretsOf(env).filter((secret) => !isPlaceholder(secret));
  const shorten = pathShortener(root, []);
  return (name) => shorten(redact(stripControlCodes(name), secrets));
}

/** Whether text that has to be kept as it is, such as a command, would give a secret away. */
export function hasSecret(text: string, env: NodeJS.ProcessEnv = process.env): boolean {
  const secrets = secretsOf(env).filter((secret) => !isPlaceholder(secret));
  const plain = stripControlCodes(text);
  return redact(plain, secrets) !== plain;
}
