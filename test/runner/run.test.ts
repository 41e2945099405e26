import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { beforeAll, describe, expect, it } from "vitest";
import { UsageError } from "../../src/errors.ts";
import { runCommand } from "../../src/runner/run.ts";
import { shellLine } from "../../src/runner/shell.ts";

const scratch = () => mkdtempSync(join(process.env.SP_TEST_TMP, "run-"));
const run = (command, options) => runCommand({ command, cwd: process.env.SP_TEST_TMP, ...options });
const node = (script) => shellLine([process.execPath, "-e", script]);

/** A zombie has ended, though in a container nobody may ever collect it. */
function isRunning(pid) {
  try {
    if (process.platform === "linux")
      return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

const expectEnded = (pid) => expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false);

it("reads a real run of node:test, also when sp itself runs under it", async () => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "a.test.js"),
    'require("node:test")("adds", () => require("node:assert").equal(1, 2));',
  );
  const { exit, reading } = await run("node --test", {
    cwd,
    env: { ...process.env, NODE_TEST_CONTEXT: "child-v8" },
  });
  expect(exit).toBe(1);
  expect(reading).toMatchObject({
    outcome: "failed",
    unredacted: { failed: [{ name: "adds", cause: "assertion" }] },
  });
});

it("passes several words to the program unchanged, and one word to the shell", async () => {
  const words = ["it's", "a  b", "$HOME", "", "*", "é;"];
  const { tail } = await run(
    shellLine(["node", "-p", "JSON.stringify(process.argv.slice(1))", ...words]),
  );
  expect(JSON.parse(tail[0])).toEqual(words);
  expect(shellLine(["npm", "test", "--", "src/a.js"])).toBe("npm test -- src/a.js");
  expect(shellLine(["a && b"])).toBe("a && b");
});

it("refuses a shell or a folder that is not there", async () => {
  await expect(run("true", { env: { SP_SHELL: "/no/shell" } })).rejects.toThrow(
    /SP_SHELL is "\/no\/shell"/,
  );
  await expect(run("true", { cwd: join(scratch(), "gone") })).rejects.toThrow(UsageError);
});

describe.skipIf(process.platform === "win32")("a command", () => {
  it.each([
    ["true", 0, "passed"],
    ["cat", 0, "passed"],
    ["exit 3", 3, "unknown"],
    ["kill -9 $$", 137, "unknown"],
    ["no-such-program", 127, "not-runnable"],
    ["echo 'unclosed", 2, "not-runnable"],
    ["sleep 0 & wait", 0, "passed"],
  ])("`%s` exits %i and is %s", async (command, exit, outcome) => {
    expect(await run(command)).toMatchObject({ exit, reading: { outcome } });
  });

  it("runs in SP_SHELL", async () => {
    const shell = join(scratch(), "shell");
    writeFileSync(shell, '#!/bin/sh\necho "asked: $2"\n', { mode: 0o755 });
    expect((await run("x y", { env: { SP_SHELL: shell } })).tail).toEqual(["asked: x y"]);
  });

  it("is started by the launcher, if there is one", async () => {
    const { tail } = await run("echo $MODE", { launcher: ["env", "MODE=confined"] });
    expect(tail).toEqual(["confined"]);
  });

  it("is refused when the system cannot pass it to a shell", async () => {
    for (const command of ["echo \0", `echo ${"x".repeat(3e6)}`]) {
      await expect(run(command)).rejects.toMatchObject({ code: "cannot-start-shell" });
    }
  });

  it("keeps the order of its two outputs, and may open them by name", async () => {
    const { tail } = await run("echo 0; echo 1; echo 2 >&2; echo 3 >/dev/stderr; printf 4", {
      tailLines: 4,
    });
    expect(tail).toEqual(["1", "2", "3", "4"]);
  });

  it("has its output passed on while it still runs", async () => {
    const cwd = scratch();
    const onOutput = () => writeFileSync(join(cwd, "heard"), "");
    expect(
      (await run("echo hello; until [ -e heard ]; do sleep 0.01; done", { cwd, onOutput })).exit,
    ).toBe(0);
  });

  it("is searched for texts across colour codes", async () => {
    const { found } = await run("printf 'caf\\033[1mé a+b'", { watchFor: ["café a+b", "tea"] });
    expect(found).toEqual(["café a+b"]);
  });

  it("is still read when its log cannot be written", async () => {
    expect((await run("echo hello", { logFile: scratch() })).tail).toEqual(["hello"]);
  });

  it("has its children killed when it exits", async () => {
    const { exit, tail } = await run("sleep 600 & echo $!");
    expect(exit).toBe(0);
    await expectEnded(tail[0]);
  });

  it("is ended with its children at the time limit", async () => {
    const { exit, tail, reading } = await run("trap '' TERM; sleep 600 & echo $!; wait", {
      timeoutSeconds: 0.5,
    });
    expect([exit, reading.outcome]).toEqual([null, "timed-out"]);
    await expectEnded(tail[0]);
  });

  it("is ended at the memory limit", async () => {
    const hog = node("const all = Buffer.alloc(2e8, 1); setInterval(() => all, 1000)");
    expect((await run(hog, { memoryLimitMb: 150 })).reading.outcome).toBe("timed-out");
  });

  const leaveChild = (options) =>
    node(`const options = { detached: true, stdio: "inherit", ${options} };
      const child = require("child_process").spawn("/bin/sleep", ["600"], options);
      child.unref(); console.log("x".repeat(300000) + "\\n" + child.pid)`);

  it.runIf(process.platform === "linux")("has a child in a new session killed", async () => {
    await expectEnded((await run(leaveChild(""))).tail[1]);
  });

  it("returns all its output even if an untraceable child keeps the pipe open", async () => {
    const { exit, tail } = await run(leaveChild("env: {}"));
    expect([exit, tail.length]).toEqual([0, 2]);
    process.kill(Number(tail[1]));
  });

  it("can be one of many at once", async () => {
    const numbers = Array.from({ length: 12 }, (_, n) => String(n));
    const runs = await Promise.all(numbers.map((n) => run(`sleep 0.0${n}; echo ${n}`)));
    expect(runs.flatMap(({ tail }) => tail)).toEqual(numbers);
  });
});

describe.skipIf(process.platform === "win32")("the process that runs a command", () => {
  let script;
  beforeAll(async () => {
    const dir = scratch();
    const input = fileURLToPath(new URL("../../src/runner/run.ts", import.meta.url));
    await build({
      input,
      platform: "node",
      output: { dir, format: "cjs", entryFileNames: "run.cjs", chunkFileNames: "[name].cjs" },
    });
    script = (body) => [
      "-e",
      `const { runCommand } = require(${JSON.stringify(join(dir, "run.cjs"))}); ${body}`,
    ];
  });

  it.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
    ["SIGHUP", 129],
    ["SIGKILL", null],
  ])("leaves nothing running after %s, and exits %s", async (signal, exit) => {
    const parent = spawn(
      process.execPath,
      script(`const onOutput = (chunk) => process.stdout.write(chunk);
        runCommand({ command: "sleep 600 & echo $!; wait", cwd: ".", onOutput })
        .catch((error) => process.exit(error.exitCode))`),
    );
    const [pid] = await once(parent.stdout, "data");
    parent.kill(signal);
    expect((await once(parent, "exit"))[0]).toBe(exit);
    await expectEnded(Number(pid));
  });

  it.each([
    [
      "lines",
      "yes 'a line of about the length that a noisy test might print, over and over again'",
    ],
    ["one line", "cat /dev/zero"],
  ])("uses under 150 MB for a gigabyte of %s", (_, source) => {
    const logFile = join(scratch(), "log");
    const options = {
      command: `${source} | head -c 1073741824; echo; echo needle`,
      cwd: ".",
      watchFor: ["needle"],
      logFile,
    };
    const report =
      "(ran) => console.log(JSON.stringify({ ...ran, kb: process.resourceUsage().maxRSS }))";
    const ran = JSON.parse(
      execFileSync(
        process.execPath,
        script(`runCommand(${JSON.stringify(options)}).then(${report})`),
      ),
    );
    expect(ran).toMatchObject({ exit: 0, found: ["needle"], reading: { outcome: "passed" } });
    expect(ran.tail.at(-1)).toBe("needle");
    expect(ran.kb).toBeLessThan(150 * 1024);
    expect(statSync(logFile).size).toBeLessThan(17 * 2 ** 20);
  });
});
