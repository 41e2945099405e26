import { Credentials } from "../redaction/credentials.ts";

/**
 * The gate's own credentials, the Action's inputs, and the files through which a step steers the
 * runner.
 */
const OWN_SETTING = /^(INPUT_|ACTIONS_|SP_ROBOREV_|(GH|GITHUB)_(\w+_)?TOKEN$)/i;
const RUNNER_FILE = /^GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY|EVENT_PATH)$/i;
const WITHHELD = new RegExp(`${OWN_SETTING.source}|${RUNNER_FILE.source}`, "i");
const CREDENTIAL = /(TOKEN|KEY)$/i;

function credentials(env: NodeJS.ProcessEnv): Credentials {
  const held = Object.entries(env).filter(([name]) => WITHHELD.test(name) && CREDENTIAL.test(name));
  return new Credentials(held);
}

/**
 * The environment of a pull request's commands. A credential is withheld under any other name too.
 */
export function commandEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const secrets = credentials(env);
  const isKept = ([name, value = ""]: [string, string | undefined]) =>
    !WITHHELD.test(name) && !secrets.areIn(value);
  return Object.fromEntries(Object.entries(env).filter(isKept));
}

/**
 * A copy of plain data with no credential in its strings. A ledger or another job's results may
 * contain anything.
 */
export function withoutSecrets<Data>(data: Data, env: NodeJS.ProcessEnv): Data {
  const secrets = credentials(env);
  return JSON.parse(JSON.stringify(data), (_, value) =>
    typeof value === "string" ? secrets.mask(value) : value,
  );
}
