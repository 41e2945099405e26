import type { Trial } from "../gate/plan.ts";
import { preferSource } from "../languages/installed.ts";
import { readOldCode } from "./old-code.ts";
import type { Seen, TrialResult } from "./results.ts";
import { garbageIn, type Lab } from "./sandbox/pool.ts";
import { isFile, type Versions } from "./versions.ts";

/** Runs what a task's proof needs once its Verify has run on the new and on the old code. */
export async function runTrial(
  lab: Lab,
  versions: Versions,
  trial: Trial,
  control: Seen,
  old: Seen,
): Promise<TrialResult> {
  const result: TrialResult = {
    work: trial.work,
    id: trial.id,
    mutants: [],
    isInert: false,
    runsOtherCode: false,
  };
  const { shows } = readOldCode(trial, control, old);
  if (shows === "failure") return result;
  const paths = trial.source.map(({ path }) => path);
  // A task that says it turned a red to green, with nothing but a comment, has fixed nothing.
  const isExcused = async () =>
    shows === "nothing" || !trial.claimsRed || (await versions.changeInlineTests(paths));
  if ((await versions.areInert(paths)) && (await isExcused())) return { ...result, isInert: true };
  const mutants =
    shows === "nothing"
      ? await (await import("./mutate.ts")).tryMutants(lab, versions, trial, control, old)
      : [];
  const isBlamed =
    shows === "pass" || (mutants.length > 0 && mutants.every(({ fate }) => fate === "survived"));
  return {
    ...result,
    mutants,
    runsOtherCode: isBlamed && (await runsOtherCode(lab, versions, trial)),
  };
}

/**
 * Tests that pass with garbage for source either check nothing of it, or run a copy of it. If they do the second,
 * they stop passing once the copies are out of the way.
 */
async function runsOtherCode(
  lab: Lab,
  versions: Versions,
  { id, command, source, own }: Trial,
): Promise<boolean> {
  // A submodule stays at its new commit throughout.
  if (source.some(({ path }) => !versions.get(path))) return true;
  const paths = source
    .map(({ path }) => path)
    .filter((path) => isFile(versions.get(path)?.after ?? null));
  const hidden = lab.stage.standIns(paths);
  const env = preferSource(lab.place.env, lab.place.root, paths);
  if (paths.length === 0 || (hidden.length === 0 && Object.keys(env).length === 0)) return false;
  const swap = garbageIn(paths);
  const spoilt = await lab.run(
    { swap },
    { command, label: `Task ${id}, with garbage for its source` },
  );
  if (spoilt.outcome !== "passed" || spoilt.inBuild) return false;
  const alone = await lab.run(
    { swap, hidden, env },
    { command, label: `Task ${id}, with no build output either` },
  );
  return (
    alone.outcome !== "passed" &&
    !(own.length > 0 && own.every((name) => alone.passed.includes(name)))
  );
}
