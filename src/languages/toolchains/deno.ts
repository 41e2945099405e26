import { type ProjectFiles, REPORT_FILE, type Toolchain } from "../toolchain.ts";

const setupDeno = {
  name: "denoland/setup-deno",
  commit: "667a34cdef165d8d2b2e98dde39547c9daac7282",
  version: "v2.0.4",
};

function taskNamed({ read }: ProjectFiles, name: string): string | undefined {
  const settings = read("deno.json") + read("deno.jsonc");
  const value = settings.slice(settings.indexOf('"tasks"')).split(`"${name}":`)[1] ?? "";
  return /^\s*(?:\{[^}]*"command":\s*)?"((?:[^"\\]|\\.)*)"/.exec(value)?.[1];
}

export const deno: Toolchain = {
  name: "Deno",
  manifest: /^deno\.jsonc?$/,
  programs: /^deno$/,
  runsTests: /^deno (?:task )?test\b/,
  setUpBy: /deno/,
  actions: [setupDeno],
  testCommand(project) {
    if (taskNamed(project, "test")) return "deno task test";
    // A Node package may have a deno.json only to be published.
    return /"test"\s*:/.test(project.read("package.json")) ? undefined : "deno test --allow-all";
  },
  reports(project, suite) {
    const task = /^deno task (\S+)$/.exec(suite)?.[1];
    const command = task ? (taskNamed(project, task) ?? "") : suite;
    const glob = /--junit-path[= ](?:\.\/)?([\w./-]+)/.exec(command)?.[1];
    if (glob) return { glob };
    // A flag after a task's name goes to the end of its command.
    return /(?:^|&& )deno test\b(?!.* -- )[^&|;]*$/.test(command)
      ? { flag: `--junit-path=${REPORT_FILE}`, glob: REPORT_FILE }
      : undefined;
  },
  setupSteps: () => [{ action: setupDeno, inputs: { "deno-version": "v2.x" } }],
};
