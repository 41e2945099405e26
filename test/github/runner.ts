// Starts the Action's bundle and reads its output, as GitHub's runner does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "yaml";
import { DIST, ENV, scratchFolder } from "../../examples/scenario.mjs";
import { TOKEN } from "./fake-github.ts";

export const ACTION = parse(readFileSync(join(DIST, "../action.yml"), "utf8"));
const FILES = ["OUTPUT", "ENV", "PATH", "STATE", "STEP_SUMMARY", "EVENT_PATH"];

/** The pull request from a scenario's branch to `main`. */
export function pullOf(scenario, head = "work", base = "main") {
  const [headSha, baseSha] = scenario.git("rev-parse", head, base).split("\n");
  return {
    number: 7,
    user: { login: "author" },
    head: { ref: "work", sha: headSha },
    base: { ref: "main", sha: baseSha },
  };
}

/** Without `github`, the job has no token. SP_TEST_NODE can name another Node to run it with. */
export async function runAction(
  scenario,
  { github, inputs, event = "pull_request", payload, env, home = join(DIST, "..") } = {},
) {
  const temp = scratchFolder();
  const files = Object.fromEntries(FILES.map((name) => [`GITHUB_${name}`, join(temp, name)]));
  for (const file of Object.values(files)) writeFileSync(file, "");
  const sent = payload ?? { pull_request: github?.pull ?? pullOf(scenario) };
  writeFileSync(files.GITHUB_EVENT_PATH, typeof sent === "string" ? sent : JSON.stringify(sent));
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [
    name,
    input.default ?? "",
  ]);
  const given = { ...Object.fromEntries(defaults), "github-token": github ? TOKEN : "", ...inputs };
  const child = spawn(
    process.env.SP_TEST_NODE ?? process.execPath,
    [join(home, parse(readFileSync(join(home, "action.yml"), "utf8")).runs.main)],
    {
      cwd: scenario.dir,
      env: {
        ...ENV,
        ...files,
        ...Object.fromEntries(
          Object.entries(given).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value]),
        ),
        CI: "true",
        GITHUB_ACTIONS: "true",
        GITHUB_EVENT_NAME: event,
        GITHUB_REPOSITORY: "acme/library",
        GITHUB_RUN_ID: "99",
        GITHUB_WORKSPACE: scenario.dir,
        RUNNER_TEMP: temp,
        ...github?.env,
        ...env,
      },
    },
  );
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  const written = [
    ...readFileSync(files.GITHUB_OUTPUT, "utf8").matchAll(/^(\w+)<<(\S+)\r?\n([\s\S]*?)\r?\n\2$/gm),
  ];
  const outputs = Object.fromEntries(written.map(([, name, , value]) => [name, value]));
  const verdict = outputs.json && JSON.parse(readFileSync(outputs.json, "utf8"));
  const commands = [...workflowCommands(stdout), ...workflowCommands(stderr)];
  const messagesOf = (name) =>
    commands.filter((command) => command.name === name).map(({ message }) => message);
  return {
    code,
    log: stdout + stderr,
    commands,
    errors: messagesOf("error"),
    warnings: messagesOf("warning"),
    outputs,
    verdict,
    blocks:
      verdict &&
      [
        ...new Set(
          verdict.findings.filter(({ level }) => level === "block").map(({ rule }) => rule),
        ),
      ].sort(),
    summary: readFileSync(files.GITHUB_STEP_SUMMARY, "utf8"),
  };
}

/** The workflow commands in a stream that the runner would carry out. */
function workflowCommands(stream) {
  const commands = [];
  let resume;
  for (const line of stream.split(/\r\n|[\r\n]/)) {
    const [, name, rest = "", message] =
      /^\s*::([\w-]+)(?: (.*?))?::(.*)/.exec(line) ??
      /##\[([\w-]+)(?: (.*?))?](.*)/.exec(line) ??
      [];
    if (name === undefined || (resume && name !== resume)) continue;
    if (resume || name === "stop-commands") resume = resume ? undefined : message;
    else
      commands.push({
        name,
        message: decode(message),
        ...Object.fromEntries(rest.split(",").map((pair) => pair.split("=").map(decode))),
      });
  }
  return commands;
}

function decode(value) {
  return value.replace(/%(25|0D|0A|3A|2C)/g, decodeURIComponent);
}
