import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const [REVIEWER, FAKE] = ["reviewer.mjs", "fake-daemon.mjs"].map((name) =>
  fileURLToPath(new URL(name, import.meta.url)),
);

/**
 * Makes a folder for the PATH, with `roborev`, which is the fake daemon if there is no binary.
 * roborev falls back to any agent on its PATH, so the only one there is the scripted reviewer.
 */
export function installRoborev(binary, bin, scripts) {
  mkdirSync(bin, { recursive: true });
  for (const name of ["git", "sh"]) {
    const path = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
    symlinkSync(path, join(bin, name));
  }
  const script = (name, args) =>
    writeFileSync(join(bin, name), `#!/bin/sh\nexec "${process.execPath}" ${args}\n`, {
      mode: 0o755,
    });
  script("droid", `"${REVIEWER}" "${scripts}"`);
  if (binary) symlinkSync(binary, join(bin, "roborev"));
  else script("roborev", `"${FAKE}" "$ROBOREV_DATA_DIR" 0.55 "${scripts}"`);
  return bin;
}

/**
 * Runs the roborev daemon with its own home folder. No other roborev command is run, because those
 * can restart unrelated daemons.
 */
export async function startRealDaemon(
  binary,
  dataDir,
  { config = "", address = "127.0.0.1:0" } = {},
) {
  const bin = installRoborev(binary, join(dataDir, "bin"), dataDir);
  writeFileSync(join(dataDir, "config.toml"), `default_agent = "droid"\n${config}`);
  const env = {
    HOME: dataDir,
    PATH: bin,
    ROBOREV_DATA_DIR: dataDir,
    ROBOREV_TELEMETRY_ENABLED: "0",
  };
  const child = spawn(binary, ["daemon", "run", "--addr", address], {
    cwd: dataDir,
    env,
    stdio: "ignore",
  });
  const exited = once(child, "exit");
  const stop = () => child.kill("SIGKILL") && exited;
  for (let waited = 0; waited < 60_000 && child.exitCode === null; waited += 50) {
    await sleep(50);
    const file = readdirSync(dataDir, { recursive: true }).find((name) =>
      name.endsWith(`daemon.${child.pid}.json`),
    );
    const runtime = file && JSON.parse(readFileSync(join(dataDir, file), "utf8"));
    if (runtime)
      return { dataDir, url: `http://${runtime.addr ?? runtime.address}`, stop, pid: child.pid };
  }
  await stop();
  throw new Error(`${binary} did not start a daemon`);
}
