// `sp finish` runs the full suite, and `sp gate` usually follows within minutes, on the same files.
// The first keeps its passing run in the local folder for the second. A ledger's word is never
// taken for it, and CI reuses nothing.

import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { join } from "node:path";
import { LEDGERS, LOCAL } from "../fs/layout.ts";
import { replaceLocalFile } from "../fs/local.ts";
import { peekText } from "../fs/read.ts";
import { stampOf } from "../fs/stamp.ts";
import { tracksFilesIn } from "../git/inspect.ts";
import type { Repo } from "../git/repo.ts";
import { listContent } from "../git/scratch.ts";
import type { Config } from "../model/config.ts";
import type { CommandResult } from "../model/run.ts";
import { isCi } from "../proof/request.ts";
import { readIgnoredFiles } from "../proof/sandbox/ignored-files.ts";
import { WATCHED } from "../proof/test-runner.ts";
import type { Project } from "../workspace/project.ts";
import type { RunVisibly } from "../workspace/steps/run-test.ts";
import type { Range } from "./facts.ts";

const FILE = "cache/suite-run";
const MAX_AGE_MS = 30 * 60_000;
/** Variables that a shell changes by itself. */
const VOLATILE = /^(?:_|SHLVL|PWD|OLDPWD|COLUMNS|LINES)$/;

interface RecentRun {
  command: string;
  at: number;
  /** A hash of everything that is known to decide the result. */
  inputs: string;
  result: CommandResult;
}

/** Keeps a run that passes at the first try and changes no file. Any other run forgets the last. */
export function rememberingRunner({ root, repo, config }: Project, run: RunVisibly): RunVisibly {
  let isFirst = true;
  return async (command, options) => {
    const isEligible = isFirst && canReuse(config);
    isFirst = false;
    replaceLocalFile(root, FILE, "");
    if (!isEligible) return run(command, options);
    const before = contentOf(repo, root, null);
    const result = await run(command, {
      ...options,
      watchFor: [...WATCHED, ...(options.watchFor ?? [])],
    });
    if (
      result.exit === 0 &&
      result.reading.outcome === "passed" &&
      contentOf(repo, root, null) === before
    ) {
      const recent: RecentRun = {
        command,
        at: Date.now(),
        inputs: inputsOf(repo, root, before),
        result,
      };
      replaceLocalFile(root, FILE, JSON.stringify(recent));
    }
    return result;
  };
}

/** The remembered run by its command, if it was made on exactly this commit's files. */
export function recentRuns(
  { root, repo, commit }: Range,
  config: Config,
): Map<string, CommandResult> {
  const recent = canReuse(config) ? readRecentRun(root) : undefined;
  const age = Date.now() - (recent?.at ?? 0);
  if (!recent || !(age >= 0 && age < MAX_AGE_MS)) return new Map();
  // A branch could commit such a file, for a reviewer's gate to find.
  const isSame =
    !tracksFilesIn(repo, LOCAL) &&
    inputsOf(repo, root, contentOf(repo, root, commit)) === recent.inputs;
  return new Map(isSame ? [[recent.command, recent.result]] : []);
}

/** `sp finish` does not run `gate.build`, so its tests may have seen an older build. */
function canReuse({ gate }: Config): boolean {
  return gate.build === null && !isCi(process.env);
}

function readRecentRun(root: string): RecentRun | undefined {
  try {
    return JSON.parse(peekText(join(root, LOCAL, FILE)) ?? "");
  } catch {
    return undefined;
  }
}

/** Every file of the repository but the ledgers, which change when the run is recorded. */
function contentOf(repo: Repo, root: string, commit: string | null): string {
  return listContent(repo, root, commit)
    .filter((entry) => !entry.includes(`\t${repo.prefix}${LEDGERS}/`))
    .join("\0");
}

function inputsOf(repo: Repo, root: string, content: string): string {
  const { files, packages, environments } = readIgnoredFiles(repo);
  const ignored = [...[...files.values()].flat(), ...packages, ...environments];
  const stamps = ignored.map((path) => [path, stampOf(join(repo.top, path))]);
  const env = Object.entries(process.env)
    .filter(([name]) => !VOLATILE.test(name))
    .sort();
  const inputs = [process.env.SP_BUILD, hostname(), root, content, stamps, env];
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
}
