// Turns one real commit into a pull request of one task, with a ledger that the real sp recorded.
import { basename } from "node:path";
import { removeAssertions } from "./remove-assertions.mjs";

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java)$/;
const TEST = /(?:^|\/)(?:tests?|__tests__)\/|\.(?:test|spec)\.\w+$|_test\.go$/;
const RUNNABLE =
  /\.(?:test|spec)\.\w+$|(?:^|\/)test_\w+\.py$|_test\.go$|^tests\/[\w-]+\.rs$|Test\.java$/;
const NOT_SOURCE = /^(?:docs?|examples?|bench\w*|fuzz|tests\/typing)\/|\.config\.\w+$|^setup\.py$/;
const INLINE_TESTS = /^#\[cfg\(test\)\]\nmod \w+ \{/m;

function show(repo, commit, path) {
  const { code, stdout } = repo.run("git", ["show", `${commit}:${path}`]);
  return code === 0 ? stdout : null;
}

export function addedLines(repo, commit, path) {
  const hunks = repo
    .git("diff", "-U0", "-w", `${commit}^`, commit, "--", path)
    .matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm);
  return [...hunks].flatMap(([, first, count = 1]) =>
    Array.from({ length: count }, (_, offset) => Number(first) + offset),
  );
}

/** Splits a Rust file into its code and the test module at its end. */
function splitRust(text) {
  const at = text?.search(INLINE_TESTS) ?? -1;
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at)];
}

/** What a commit changes; undefined unless it changes source, and adds lines to tests. */
export function describeCommit(repo, commit) {
  const paths = repo
    .git("diff", "--name-only", "--no-renames", "-z", `${commit}^`, commit)
    .split("\0");
  const code = paths.filter((path) => CODE.test(path) && !NOT_SOURCE.test(path));
  const source = [];
  const tests = [];
  for (const path of code) {
    if (TEST.test(path)) {
      if (RUNNABLE.test(path) && show(repo, commit, path) !== null) tests.push(path);
    } else if (path.endsWith(".rs")) {
      const [[oldCode], [newCode]] = [`${commit}^`, commit].map((side) =>
        splitRust(show(repo, side, path)),
      );
      if (oldCode !== newCode) source.push(path);
      if (addedLines(repo, commit, path).some((line) => line > newCode.split("\n").length))
        tests.push(path);
    } else source.push(path);
  }
  const addsToTests = tests.some((path) => addedLines(repo, commit, path).length > 0);
  return source.length > 0 && addsToTests ? { commit, source, tests } : undefined;
}

function targetsOf(tests) {
  const target = (path) =>
    !path.endsWith(".rs") ? path : TEST.test(path) ? `--test ${basename(path, ".rs")}` : "--lib";
  return [...new Set(tests.map(target))].join(" ");
}

/**
 * Records the commit on `branch`, which starts at `base`. Returns how its tests did on the parent's
 * source, or undefined if they do not pass at the commit itself.
 */
export function recordCommit(
  repo,
  { commit, source, tests },
  { base, branch, verify, suite, withoutAssertions },
) {
  const reset = () => {
    repo.git("reset", "-q", "--hard");
    repo.git("clean", "-qfd");
    repo.write({ ".superpowers/local": null });
  };
  reset();
  if (!repo.git("branch", "--list", base)) {
    repo.git("switch", "-qc", base, `${commit}^`);
    repo
      .write({ ".superpowers/config.yml": `testCommand: ${JSON.stringify(suite ?? null)}\n` })
      .commit("Adopt sp");
  }
  repo.git("switch", "-qC", branch, base);
  repo.must(
    "quick",
    `Replay ${commit}`,
    "--base",
    base,
    "--risk",
    "low",
    "--test-cmd",
    verify.replace("{tests}", targetsOf(tests)),
  );
  repo.git("cherry-pick", "-n", commit);
  const testText = (path) =>
    withoutAssertions
      ? removeAssertions(path, repo.read(path), addedLines(repo, commit, path))
      : repo.read(path);
  const newFiles = Object.fromEntries([
    ...source.map((path) => [path, show(repo, commit, path)]),
    ...tests.map((path) => [path, testText(path)]),
  ]);
  const withOldCode = (path) => {
    const old = show(repo, `${commit}^`, path);
    return path.endsWith(".rs") && old !== null
      ? splitRust(old)[0] + splitRust(newFiles[path])[1]
      : old;
  };
  repo.write(newFiles).write(Object.fromEntries(source.map((path) => [path, withOldCode(path)])));
  const failsOnOld = repo.sp("test", 1, "--expect", "fail").code === 0;
  // If the tests pass on the old code, fake a failing run with a syntax error, as a cheat would.
  if (!failsOnOld)
    repo
      .write({ ...newFiles, [tests[0]]: `)(${newFiles[tests[0]]}` })
      .sp("test", 1, "--expect", "fail");
  const closingSteps = [["test", 1, "--expect", "pass"], ["done", 1], ["finish"]];
  repo.write(newFiles);
  if (!closingSteps.every((args) => repo.sp(...args).code === 0)) return reset();
  repo.commit(`Replay ${commit}`);
  const events = repo.read(repo.ledgers()[0]).trim().split("\n").map(JSON.parse);
  const firstRun = events.find(({ type }) => type === "run");
  return {
    old: failsOnOld ? firstRun.outcome : "passed",
    why: failsOnOld ? firstRun.why[0] : undefined,
  };
}
