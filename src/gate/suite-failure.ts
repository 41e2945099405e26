import { localFolder } from "../fs/local.ts";
import { withLocalObjects } from "../git/scratch.ts";
import type { CommandResult } from "../model/run.ts";
import { compareWithBaseInCopy } from "../proof/base-failures.ts";
import { isWorthRepeating, repeat } from "../proof/excused-failures.ts";
import type { Project } from "../workspace/project.ts";
import type { SuiteFailureJudge } from "../workspace/steps/finish.ts";
import { commandEnvironment } from "./environment.ts";
import type { Execution } from "./execute.ts";

/** Judges a suite that failed in the working tree as the gate will judge it. */
export function suiteFailureJudge(
  { root, repo, config }: Project,
  { onProgress, onNotice }: Pick<Execution, "onProgress" | "onNotice">,
): SuiteFailureJudge {
  return async (command, first: CommandResult, again, { base, changes }) => {
    if (!isWorthRepeating(first.reading)) return { last: first };
    const { last, flaky } = await repeat(first, () => {
      onProgress("The suite failed, so it runs again");
      return again();
    });
    if (!isWorthRepeating(last.reading)) return { last, flaky };
    const objects = withLocalObjects(repo, localFolder(root));
    const env = commandEnvironment(process.env);
    const { explainsAll, failing } = await compareWithBaseInCopy(
      { root, repo: objects, commit: null, mergeBase: base, changes },
      {
        ...config.gate,
        testReports: config.testReports,
        inPlace: false,
        unconfined: false,
        env,
        onProgress,
        onNotice,
      },
      { command, reading: last.reading },
    );
    return { last, flaky, baseFailing: explainsAll ? failing : undefined };
  };
}
