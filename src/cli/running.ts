import { rmSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { moveEntry, within } from "../fs/entries.ts";
import { LOCAL } from "../fs/layout.ts";
import { localFolder } from "../fs/local.ts";
import { listStrays } from "../git/checkout.ts";
import { runCommand } from "../runner/run.ts";
import { WatchModeDetector } from "../runner/watch-mode.ts";
import { escapeControls, listOf } from "../text.ts";
import type { Project } from "../workspace/project.ts";
import type { RunVisibly } from "../workspace/steps/run-test.ts";
import type { Flags } from "./call.ts";
import { relay, warn } from "./output.ts";

const RUN_ONCE = "use a command that runs the tests once, such as `vitest run`, with no `--watch`";

/** Runs commands in the project's root, and shows their output on stderr. */
export function terminalRunner(project: Project, { tail, timeout }: Flags): RunVisibly {
  const { root, config } = project;
  return async (command, { log, watchFor }) => {
    const logs = localFolder(root, "logs");
    warn(escapeControls(`running \`${command}\` in ${root}`));
    let endsWithNewline = true;
    const stopper = new AbortController();
    const detector = new WatchModeDetector(command, (isSure) => {
      const problem = `\`${command}\` is in watch mode and would never end, so sp stopped it`;
      if (isSure) stopper.abort(new Refusal("watch-mode", problem, RUN_ONCE));
      else warn(`the command has gone quiet. If it is in watch mode, stop it and ${RUN_ONCE}`);
    });
    const ran = await runCommand({
      command,
      cwd: root,
      timeoutSeconds: timeout,
      watchFor,
      testReports: config.testReports,
      signal: stopper.signal,
      logFile: join(logs, `${log}.log`),
      tailLines: tail,
      onOutput: (chunk) => {
        detector.write(chunk);
        if (tail !== undefined) return;
        relay("stderr", chunk);
        endsWithNewline = chunk.at(-1) === 0x0a;
      },
    }).finally(() => detector.stop());
    if (tail !== undefined) relay("stderr", ran.tail.map((line) => `${line}\n`).join(""));
    if (!endsWithNewline) relay("stderr", "\n");
    if (ran.reportFiles.length > 0) putReportsAway(project, ran.reportFiles);
    else if (config.testReports.length > 0 && ran.exit === 0 && ran.reading.runners.length === 0) {
      const globs = escapeControls(listOf(config.testReports));
      warn(`the command wrote no JUnit XML at ${globs}, so only its exit code was read`);
    }
    return ran;
  };
}

/** A report that git does not ignore would count as a change to the project, and be committed. */
function putReportsAway({ root, repo }: Project, files: string[]): void {
  const written = new Set(files.map((file) => within(repo.top, file)));
  const { added, edited } = listStrays(repo);
  const named = (paths: string[]) => escapeControls(listOf(paths));
  const moved = added.filter((path) => written.has(path));
  for (const path of moved) {
    const saved = join(localFolder(root, "reports"), path);
    rmSync(saved, { recursive: true, force: true });
    moveEntry(join(repo.top, path), saved);
  }
  if (moved.length > 0) {
    warn(`moved ${named(moved)} to ${LOCAL}/reports/; git-ignore reports to leave them in place`);
  }
  const tracked = edited.filter((path) => written.has(path));
  if (tracked.length > 0) {
    warn(`each run changes ${named(tracked)}; untrack reports with \`git rm --cached\``);
  }
}
