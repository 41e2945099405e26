import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "smol-toml";
import { codeOf, messageOf } from "../../errors.ts";
import { LEDGERS } from "../../fs/layout.ts";
import { peekText } from "../../fs/read.ts";
import { Daemon } from "../daemon/client.ts";
import { Unavailable } from "../daemon/http.ts";

const START_MS = 60_000;
const STOP_MS = 3000;
const POLL_MS = 50;

/** Starts a daemon on loopback that has no history and no user's settings, and stops it after. */
export async function withThrowawayDaemon<Result>(
  dataDir: string,
  env: NodeJS.ProcessEnv,
  use: (daemon: Daemon) => Promise<Result>,
): Promise<Result> {
  mkdirSync(dataDir, { recursive: true });
  const settings = {
    exclude_patterns: [`**/${LEDGERS}`],
    // roborev removes this variable from Claude Code's environment, and passes on the setting.
    ...(env.ANTHROPIC_API_KEY && { anthropic_api_key: env.ANTHROPIC_API_KEY }),
  };
  writeFileSync(join(dataDir, "config.toml"), stringify(settings), { mode: 0o600 });
  const logFile = join(dataDir, "output.log");
  const log = openSync(logFile, "w");
  const child = spawn("roborev", ["daemon", "run", "--addr", "127.0.0.1:0"], {
    cwd: dataDir,
    env: { ...env, ROBOREV_DATA_DIR: dataDir, ROBOREV_TELEMETRY_ENABLED: "0" },
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  let ending: string | undefined;
  const ended = new Promise<void>((resolve) => {
    const end = (why: string) => {
      ending = why;
      resolve();
    };
    child.on("error", (error) =>
      end(codeOf(error) === "ENOENT" ? "it is not installed" : messageOf(error)),
    );
    child.on("exit", () => end(peekText(logFile)?.trim().split("\n").at(-1) || "it exited"));
  });
  try {
    return await use(await waitForStart(dataDir, () => ending));
  } finally {
    // When it is asked to stop, the daemon also stops its agent.
    child.kill();
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_MS);
    await ended;
    clearTimeout(timer);
  }
}

async function waitForStart(dataDir: string, ending: () => string | undefined): Promise<Daemon> {
  for (const deadline = Date.now() + START_MS; ; await sleep(POLL_MS)) {
    try {
      return await Daemon.open({ dataDir });
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      const why = ending() ?? (Date.now() > deadline ? "it did not answer in time" : undefined);
      if (why) throw new Unavailable("roborev-not-running", `roborev did not start: ${why}`, "");
    }
  }
}
