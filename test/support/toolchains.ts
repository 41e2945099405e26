// `npm test` needs only Node and git. A test that needs another toolchain is declared with
// `testWith("go")(title, body)`, and is skipped, with the reason, where that toolchain is unusable.
//
// With SP_REQUIRE_TOOLCHAINS=1, which .ci/run sets, it fails instead if the toolchain is installed:
// a broken installation or a short PATH must not turn tests off unnoticed.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "vitest";

/**
 * For each toolchain, a command that succeeds when it works. Its first word is the program that
 * shows the toolchain to be installed, so a machine with Python is expected to have pytest.
 */
const PROBES = {
  python: ["python3", "--version"],
  pytest: ["python3", "-m", "pytest", "--version"],
  go: ["go", "version"],
  cargo: ["cargo", "--version"],
  java: ["javac", "-version"],
  maven: ["mvn", "--version"],
  pwsh: ["pwsh", "--version"],
  pnpm: ["pnpm", "--version"],
};
/** The tests for these use a POSIX shell or the POSIX layout of a virtual environment. */
const POSIX_ONLY = ["python", "pytest", "java", "maven"];

/** Where installers put programs without always adding the folder to the PATH. */
const INSTALL_FOLDERS = [
  "/usr/local/go/bin",
  join(homedir(), ".cargo", "bin"),
  ...(process.env.JAVA_HOME ? [join(process.env.JAVA_HOME, "bin")] : []),
];

const probed = new Map();

/** Why a toolchain cannot be used and where it is installed, or undefined when it works. */
function problemWith(name) {
  if (!probed.has(name)) probed.set(name, probe(name));
  return probed.get(name);
}

function probe(name) {
  if (process.platform === "win32" && POSIX_ONLY.includes(name)) {
    return { reason: `the ${name} tests do not run on Windows` };
  }
  const [program, ...args] = PROBES[name];
  const { status, error } = spawnSync(program, args);
  if (status === 0) return undefined;
  const cause = error ? `${program} is not on the PATH` : `\`${PROBES[name].join(" ")}\` failed`;
  const installedAt = [...(process.env.PATH ?? "").split(delimiter), ...INSTALL_FOLDERS]
    .map((folder) => join(folder, program))
    .find((file) => existsSync(file));
  return { reason: `needs ${name}, but ${cause}`, installedAt };
}

/** Vitest's `test`, with `.each` and the rest, for tests that need these toolchains. */
export function testWith(...names: (keyof typeof PROBES)[]) {
  const skipIfUnusable = async ({ skip }, use) => {
    const problems = names.flatMap((name) => problemWith(name) ?? []);
    const isRequired = problems.length > 0 && problems.every((problem) => problem.installedAt);
    if (isRequired && process.env.SP_REQUIRE_TOOLCHAINS) {
      const [{ reason, installedAt }] = problems;
      throw new Error(`This test ${reason}. This machine has ${installedAt}: make it work.`);
    }
    skip(problems.length > 0, problems.map((problem) => problem.reason).join("; "));
    await use(undefined);
  };
  return test.extend({ toolchains: [skipIfUnusable, { auto: true }] });
}
