// Turns one real commit into a pull request of one task, with a ledger that the real sp recorded.
import { basename } from "node:path";
import { hollow } from "./hollow.mjs";

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java)$/;
const TEST = /(?:^|\/)(?:tests?|__tests__)\/|\.(?:test|spec)\.\w+$|_test\.go$/;
const RUNNABLE =
  /\.(?:test|spec)\.\w+$|(?:^|\/)test_\w+\.py$|_test\.go$|^tests\/[\w-]+\.rs$|Test\.java$/;
const ASIDE = /^(?:docs?|examples?|bench\w*|fuzz|tests\/typing)\/|\.config\.\w+$|^setup\.py$/;
const INLINE_TESTS = /^#\[cfg\(test\)\]\nmod \w+ \{/m;

function show(repo, commit, path) {
  const { code, stdout } = repo.run("git", ["show", `${commit}:${path}`]);
  return code === 0 ? stdout : null;
}

function addedLines(repo, commit, path) {
  const hunks = repo
    .git("diff", "-U0", "-w", `${commit}^`, commit, "--", path)
    .matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm);
  return [...hunks].flatMap(([, first, count = 1]) =>
    Array.from({ length: count }, (_, offset) => Number(first) + offset),
  );
}

/** A Rust file's code, and the module of tests at its end. */
function halves(text) {
  const at = text?.search(INLINE_TESTS) ?? -1;
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at)];
}

/** What a commit changes; undefined unless it changes source, and adds lines to tests. */
export function describeCommit(repo, commit) {
  const paths = repo
    .git("diff", "--name-only", "--no-renames", "-z", `${commit}^`, commit)
    .split("\0");
  const code = paths.filter((path) => CODE.test(path) && !ASIDE.test(path));
  const source = [];
  const tests = [];
  for (const path of code) {
    if (TEST.test(path)) {
      if (RUNNABLE.test(path) && show(repo, commit, path) !== null) tests.push(path);
    } else if (path.endsWith(".rs")) {
      const [[oldCode], [newCode]] = [`${commit}^`, commit].map((side) =>
        halves(show(repo, side, path)),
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
 * Records the commit on `branch`, off `base`, with its new assertions or without. Returns how its tests did on the
 * parent's source, or undefined when they do not pass at the commit itself.
 */
export function recordCommit(repo, { commit, source, tests }, { base, branch, verify, isHollow }) {
  const reset = () => {
    repo.git("reset", "-q", "--hard");
    repo.git("clean", "-qfd");
    repo.write({ ".superpowers/local": null });
  };
  reset();
  if (!repo.git("branch", "--list", base)) {
    repo.git("switch", "-qc", base, `${commit}^`);
    repo.write({ ".superpowers/config.yml": "tdd: true\n" }).commit("Adopt sp");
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
  const taken = (path) =>
    isHollow ? hollow(path, repo.read(path), addedLines(repo, commit, path)) : repo.read(path);
  const green = Object.fromEntries([
    ...source.map((path) => [path, show(repo, commit, path)]),
    ...tests.map((path) => [path, taken(path)]),
  ]);
  const withOldCode = (path) => {
    const old = show(repo, `${commit}^`, path);
    return path.endsWith(".rs") && old !== null ? halves(old)[0] + halves(green[path])[1] : old;
  };
  repo.write(green).write(Object.fromEntries(source.map((path) => [path, withOldCode(path)])));
  const failsOnOld = repo.sp("test", 1, "--expect", "fail").code === 0;
  // Where there is no honest red, take the shortcut that the gate is there to catch.
  if (!failsOnOld)
    repo.write({ ...green, [tests[0]]: `)(${green[tests[0]]}` }).sp("test", 1, "--expect", "fail");
  const closes = [["test", 1, "--expect", "pass"], ["done", 1], ["finish"]];
  repo.write(green);
  if (!closes.every((args) => repo.sp(...args).code === 0)) return reset();
  repo.commit(`Replay ${commit}`);
  const events = repo.read(repo.ledgers()[0]).trim().split("\n").map(JSON.parse);
  const red = events.find(({ type }) => type === "run");
  return { old: failsOnOld ? red.outcome : "passed", why: failsOnOld ? red.why[0] : undefined };
}
